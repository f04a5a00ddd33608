//! A private copy lives in one world.

use super::*;

fn party<const N: usize>(game: &mut Game, members: [(&str, &str); N]) -> [Player; N] {
    let players = members.map(|(world, name)| game.at(world).join_as_delver(name));
    game.form_party(&players);
    players
}

#[track_caller]
fn assert_together(game: &mut Game, players: &[Player]) -> &'static str {
    game.advance(seconds(5.0));
    let places: Vec<_> = players.iter().map(|&it| (game.world_of(it), game.copy_of(it))).collect();
    assert!(places[0].1.is_some() && places.iter().all(|it| *it == places[0]), "{places:?}");
    places[0].0.unwrap()
}

#[test]
fn two_members_who_enter_in_one_step_from_two_worlds_meet_and_pay_nothing() {
    let mut game = two_worlds(&[]);
    let players = party(&mut game, [("east", "ada"), ("west", "bob")]);
    let before = players.map(|it| game.get::<Sheet>(it).items);
    players.iter().for_each(|&it| game.say(it, "enter undercroft_gate"));
    for player in players {
        assert_eq!(game.expect(player, "teleported")["route"], "gate");
    }
    let world = assert_together(&mut game, &players);
    assert!(
        players.iter().all(|&it| !game.events(it).contains(&"teleported")),
        "each has moved once"
    );
    assert_eq!(players.map(|it| game.get::<Sheet>(it).items), before);
    let other = if world == "east" { "west" } else { "east" };
    assert_eq!(game.refusal(players[0], &format!("world {other}"))["reason"], "restricted_zone");
}

#[test]
fn a_return_to_a_copy_whose_world_dies_on_the_way_is_repaid_and_the_next_try_brings_the_copy_over()
{
    let mut game = two_worlds(&["return.cooldown=0s"]);
    let [ada] = party(&mut game, [("east", "ada")]);
    let copy = game.go_down(ada);
    game.slay_warden(&[ada]);
    game.travel(ada, "cast tidewatch");
    let runes = game.count(ada, "law_rune");
    game.begin(ada, "back");
    game.kill_world("east", true);
    game.expect(ada, "teleport_cancelled");
    assert_in(&mut game, ada, "west", TIDEWATCH);
    assert_eq!(game.count(ada, "law_rune"), runes);

    game.advance(LEASE + seconds(2.0));
    game.travel(ada, "back");
    assert_eq!(
        (assert_together(&mut game, &[ada]), game.copy_of(ada), game.wardens(ada)),
        ("west", Some(copy), 2)
    );
    assert_eq!(game.count(ada, "law_rune"), runes - 1);
}

#[test]
fn one_who_logs_in_to_another_world_than_the_copys_is_carried_to_the_party() {
    let mut game = two_worlds(&[]);
    let players @ [_, bob] = party(&mut game, [("east", "ada"), ("east", "bob")]);
    players.iter().for_each(|&it| _ = game.go_down(it));
    let spot = game.place_of(bob);
    game.log_out(bob);
    game.advance(seconds(2.0));
    game.at("west").rejoin(bob);
    assert_eq!(assert_together(&mut game, &players), "east");
    assert!(game.place_of(bob).distance(spot) < 0.1);
}

#[test]
fn one_for_whom_the_copys_world_has_no_room_wakes_at_the_exit() {
    let mut game = two_worlds(&["max_players=2"]);
    let players @ [_, bob] = party(&mut game, [("east", "ada"), ("east", "bob")]);
    players.iter().for_each(|&it| _ = game.go_down(it));
    game.log_out(bob);
    game.advance(seconds(2.0));
    game.at("east").join("cy");
    game.at("west").connect(bob, None);
    assert!(words(game.expect(bob, "notice")).contains("cannot take you now"));
    game.expect(bob, "teleported");
    assert_in(&mut game, bob, "west", arrival_of("undercroft_stair"));
}

#[test]
fn a_drain_moves_a_copy_and_all_in_it_to_one_world() {
    let mut game = Game::realm(&["east", "north", "west"], &[], 1);
    let players = party(&mut game, ["ada", "bob", "cy", "dee"].map(|name| ("east", name)));
    let copy = players.map(|it| game.go_down(it))[0];
    game.slay_warden(&players);
    let rewards = players.map(|it| game.count(it, WARDENS_DROP));
    game.op("damage bob 1");
    game.op("drain");
    game.advance(seconds(3.0));
    assert_eq!(
        players.map(|it| game.world_of(it)),
        [Some("east"); 4],
        "all wait for the one who fights"
    );
    game.until("the exit", |game| game.host("east").app.is_none());
    assert_together(&mut game, &players);
    assert_eq!((game.copy_of(players[0]), game.wardens(players[0])), (Some(copy), 2));
    assert_eq!(players.map(|it| game.count(it, WARDENS_DROP)), rewards);
}

#[test]
fn a_leader_in_another_world_resets_a_copy_only_once_it_is_empty() {
    let mut game = two_worlds(&[]);
    let [ada, bob] = party(&mut game, [("west", "ada"), ("east", "bob")]);
    let copy = game.go_down(bob);
    game.advance(seconds(1.0));
    assert!(game.notice(ada, "reset undercroft").contains("while anyone is in it"));
    game.travel(bob, "enter undercroft_exit");
    game.advance(seconds(1.0));
    assert!(game.notice(ada, "reset undercroft").contains("has been reset"));
    game.advance(seconds(1.0));
    assert_ne!(game.go_down(bob), copy);
}

#[test]
fn when_the_last_two_members_leave_in_one_step_one_of_them_keeps_the_copy() {
    for worlds in [["east", "west"], ["east", "east"]] {
        let mut game = two_worlds(&[]);
        let players @ [ada, _] = party(&mut game, [(worlds[0], "ada"), (worlds[1], "bob")]);
        let copy = game.go_down(ada);
        game.slay_warden(&[ada]);
        players.iter().for_each(|&it| game.say(it, "leave"));
        game.advance(seconds(2.0));
        let rows = game.database().parties.since(default());
        let documents = || rows.iter().filter_map(|row| row.party.as_ref());
        assert!(documents().all(|it| it.members.len() == 1));
        let kept = documents().flat_map(|it| &it.copies).map(|it| (it.id, it.fallen.len()));
        assert_eq!(Vec::from_iter(kept), [(copy, 1)], "{worlds:?}");
    }
}

#[test]
fn a_copy_whose_world_stays_down_ends_in_its_time() {
    let mut game = two_worlds(&["copies.linger=20s"]);
    let [ada] = party(&mut game, [("east", "ada")]);
    game.go_down(ada);
    game.advance(seconds(1.0));
    game.kill_world("east", false);
    game.log_out(ada);
    game.advance(LEASE + seconds(42.0));
    game.at("west").rejoin(ada);
    assert_in(&mut game, ada, "west", arrival_of("undercroft_stair"));
}

#[test]
fn one_who_is_turned_back_into_a_copy_that_has_been_reset_meanwhile_is_taken_out_at_once() {
    let mut game = two_worlds(&["visit.cast=0s"]);
    let [ada, bob] = party(&mut game, [("east", "ada"), ("east", "bob")]);
    let cy = game.at("west").join("cy");
    game.go_down(bob);
    game.host("west").is_walled_off = true;
    game.offer(bob, "visit", cy);
    game.say(cy, "accept bob");
    game.until("the move", |game| game.character(bob).is_none());
    game.advance(seconds(0.5));
    assert!(game.notice(ada, "reset undercroft").contains("reset"));

    game.until("the return", |game| game.character(bob).is_some());
    game.advance(seconds(0.5));
    assert_in(&mut game, bob, "east", arrival_of("undercroft_stair"));
}

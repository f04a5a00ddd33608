//! Private copies: a party always meets, its progress is kept, nobody wakes in the wrong place, and a reward comes once.

use std::{fs, path::Path, sync::atomic::Ordering};

use farstep_server::game::{
    play::{
        copies::rewards::record_fall,
        parties::{Parties, Post},
    },
    store::Archive,
};
use farstep_shared::teleport::{CopyId, Space};

use super::*;

fn party<const N: usize>(game: &mut Game, names: [&str; N]) -> [Player; N] {
    let players = names.map(|name| game.join_as_delver(name));
    game.form_party(&players);
    players
}

fn step_out(game: &mut Game, player: Player) {
    game.place(player, arrival_of("undercroft_stair"));
    game.advance(seconds(0.5));
}

fn log_out(game: &mut Game, player: Player) {
    game.log_out(player);
    game.until("the character's leaving", |game| game.character(player).is_none());
}

/// Returns the notices that come with it.
fn log_in(game: &mut Game, player: Player) -> String {
    game.forget_events(player);
    game.connect(player, None);
    game.advance(seconds(2.0));
    game.forget_events(player).iter().filter_map(|it| it["message"].as_str()).collect()
}

#[track_caller]
fn assert_outside(game: &mut Game, player: Player) {
    assert_eq!(game.space_of(player), "island");
    assert!(game.place_of(player).distance(arrival_of("undercroft_stair")) < 1.5);
}

fn players_in_sight(game: &mut Game, player: Player) -> usize {
    game.advance(seconds(1.0));
    in_sight(game, player, |it, _| matches!(it, Identity::Player(_))).len()
}

#[test]
fn members_who_enter_in_one_step_meet_and_a_stranger_sees_none_of_them() {
    let mut game = Game::new();
    let [ada, bob] = party(&mut game, ["ada", "bob"]);
    let cy = game.join_as_delver("cy");
    [ada, bob].iter().for_each(|&it| game.say(it, "enter undercroft_gate"));
    for player in [ada, bob] {
        game.expect(player, "teleported");
        game.settle(player);
    }
    assert!(game.copy_of(ada).is_some() && game.copy_of(ada) == game.copy_of(bob));
    assert_eq!(players_in_sight(&mut game, cy), 1, "through the gate");
    assert_ne!(Some(game.go_down(cy)), game.copy_of(ada));
    assert_eq!([ada, cy].map(|it| players_in_sight(&mut game, it)), [2, 1]);
}

#[test]
fn one_who_joins_from_inside_a_copy_of_their_own_is_in_the_partys_at_the_first_try() {
    let mut game = Game::new();
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_as_delver(name));
    let [theirs, own] = [ada, bob].map(|it| game.go_down(it));
    assert_ne!(theirs, own);
    game.form_party(&[ada, bob]);
    game.travel(bob, "enter undercroft_exit");
    assert_eq!((game.go_down(bob), game.copy_of(ada)), (theirs, Some(theirs)));
}

#[test]
fn a_party_with_no_copy_takes_its_guests() {
    let mut game = Game::new();
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_as_delver(name));
    let own = game.go_down(bob);
    game.form_party(&[ada, bob]);
    assert_eq!(game.go_down(ada), own);
}

#[test]
fn a_copy_and_its_fallen_outlast_a_death_a_new_leader_a_rename_and_a_restart() {
    let mut game = Game::new();
    let [ada, _] = party(&mut game, ["ada", "bob"]);
    let copy = game.go_down(ada);
    game.slay_warden(&[ada]);
    let mishaps: [fn(&mut Game, Player); 4] = [
        |game, ada| {
            game.op("kill ada");
            game.expect(ada, "teleported");
        },
        |game, ada| _ = game.notice(ada, "promote bob"),
        |game, _| _ = game.op("rename bob Rob"),
        |game, ada| {
            game.restart();
            game.rejoin(ada);
        },
    ];
    for mishap in mishaps {
        game.forget_events(ada);
        mishap(&mut game, ada);
        game.settle(ada);
        step_out(&mut game, ada);
        assert_eq!((game.go_down(ada), game.wardens(ada)), (copy, 2));
    }
    game.advance(seconds(20.0));
    assert_eq!(game.wardens(ada), 2, "it does not come back");
    assert_eq!(game.op("status Rob")["party"]["leader"], "Rob");
}

#[test]
fn one_who_loses_the_connection_inside_wakes_at_the_same_spot_in_the_partys_copy() {
    let mut game = Game::new();
    let [ada, bob] = party(&mut game, ["ada", "bob"]);
    let copy = game.go_down(ada);
    game.place_in(bob, "undercroft", Vec2::new(13.0, 33.0));
    game.disconnect(bob);
    game.until("the character's leaving", |game| game.character(bob).is_none());
    assert_eq!(log_in(&mut game, bob), "");
    assert_eq!((game.copy_of(bob), game.place_of(bob)), (Some(copy), Vec2::new(13.0, 33.0)));
}

#[test]
fn a_crash_in_any_step_after_a_fall_leaves_one_reward_each_or_the_monster_standing() {
    let mut kept = Vec::new();
    for steps in 0..6 {
        let mut game = Game::new();
        let players @ [ada, bob] = party(&mut game, ["ada", "bob"]);
        let copy = game.go_down(ada);
        let before = players.map(|it| game.count(it, WARDENS_DROP));
        game.strike_warden_down(&players);
        game.advance(steps * STEP);
        for _ in 0..2 {
            game.crash();
            players.iter().for_each(|&it| _ = log_in(&mut game, it));
        }
        let fallen = 3 - game.wardens(ada) as u32;
        assert_eq!([game.copy_of(ada), game.copy_of(bob)], [Some(copy); 2]);
        assert_eq!(
            players.map(|it| game.count(it, WARDENS_DROP)),
            before.map(|it| it + fallen),
            "{steps}"
        );
        kept.push(fallen);
    }
    assert_eq!(kept[2..], [1; 4]);
}

#[test]
fn a_share_that_a_crash_took_from_the_save_outlasts_the_copy_and_the_party_and_comes_once() {
    let mut game = Game::new();
    let players @ [ada, bob] = party(&mut game, ["ada", "bob"]);
    game.go_down(ada);
    let before = game.get::<Sheet>(bob);
    let owed = |game: &mut Game| {
        let rows = game.disk.parties(default()).unwrap();
        rows.into_iter().filter_map(|row| row.party).flat_map(|party| party.owed).count()
    };
    game.strike_warden_down(&players);
    game.until("the fall's save", |game| owed(game) == 2);
    game.crash();
    game.disk.edit("bob", |record| *record.sheet = before.clone());

    log_in(&mut game, ada);
    step_out(&mut game, ada);
    assert!(game.notice(ada, "reset undercroft").contains("has been reset"));
    game.notice(ada, "dismiss bob");
    assert_eq!(owed(&mut game), 1);
    for _ in 0..2 {
        log_in(&mut game, bob);
        assert_eq!(game.count(bob, WARDENS_DROP), before.count(WARDENS_DROP) + 1);
        assert_eq!(owed(&mut game), 0);
        game.restart();
    }
}

#[test]
fn one_who_logs_in_to_a_copy_that_was_reset_is_at_the_exit() {
    let mut game = Game::new();
    let [ada, bob] = party(&mut game, ["ada", "bob"]);
    assert!(game.notice(ada, "reset undercroft").ends_with("nothing to reset."));
    let copy = game.go_down(bob);
    game.slay_warden(&[bob]);
    for (player, line, answer) in [
        (ada, "reset undercroft", "The Undercroft cannot be reset while anyone is in it."),
        (bob, "reset undercroft", "Only the party's leader can do that."),
        (ada, "reset inn", "The Wayfarer's Inn is shared by everyone, and cannot be reset."),
        (ada, "reset attic", "There is no space called attic."),
    ] {
        game.forget_events(player);
        assert_eq!(game.notice(player, line), answer);
    }
    log_out(&mut game, bob);
    assert!(game.notice(ada, "reset undercroft").contains("has been reset"));
    assert!(log_in(&mut game, bob).contains("has ended, or been reset"));
    assert_outside(&mut game, bob);
    assert!(game.go_down(bob) != copy && game.wardens(bob) == 3);
}

#[test]
fn a_copy_ends_when_it_has_been_empty_for_its_time_and_no_sooner() {
    let mut game = Game::with(&["copies.linger=20s"]);
    let ada = game.join_as_delver("ada");
    let copy = game.go_down(ada);
    game.advance(seconds(25.0));
    log_out(&mut game, ada);
    game.advance(seconds(19.0));
    log_in(&mut game, ada);
    assert_eq!(game.copy_of(ada), Some(copy));
    log_out(&mut game, ada);
    game.advance(seconds(21.0));
    assert!(log_in(&mut game, ada).contains("has ended"));
    assert_outside(&mut game, ada);
    assert_ne!(game.go_down(ada), copy);
}

#[test]
fn one_who_leaves_the_party_inside_is_taken_out_after_a_minute_whatever_their_logouts() {
    let mut game = Game::new();
    let [ada, bob, cy] = party(&mut game, ["ada", "bob", "cy"]);
    let copy = [ada, bob, cy].map(|it| game.go_down(it))[0];
    game.notice(bob, "leave");
    let (left, warning) = game.expect_at(bob, "notice");
    assert!(warning["message"].as_str().unwrap().contains("no longer yours"));
    game.advance(seconds(20.0));
    log_out(&mut game, bob);
    game.advance(seconds(20.0));
    log_in(&mut game, bob);
    assert_eq!(game.copy_of(bob), Some(copy));
    let stay = game.expect_at(bob, "teleported").0 - left;
    assert!((seconds(59.9)..seconds(60.5)).contains(&stay), "{stay:?}");
    assert_outside(&mut game, bob);

    log_out(&mut game, cy);
    game.notice(ada, "dismiss cy");
    assert!(log_in(&mut game, cy).contains("no longer yours"));
    assert_outside(&mut game, cy);
    assert_eq!(game.copy_of(ada), Some(copy), "the last member keeps it");
}

#[test]
fn a_summons_brings_a_member_and_neither_a_stranger_nor_one_who_lacks_the_quest() {
    let mut game = Game::new();
    let [ada, bob, stranger] = ["ada", "bob", "cy"].map(|name| game.join_as_delver(name));
    let novice = game.join("dee");
    game.form_party(&[ada, bob, novice]);
    let copy = game.go_down(ada);
    for (player, reason) in [(stranger, "no_entry"), (novice, "requirements")] {
        let runes = game.count(player, "law_rune");
        game.offer(ada, "summon", player);
        assert_eq!(game.refusal(player, "accept ada")["reason"], reason);
        assert_eq!(game.count(player, "law_rune"), runes);
    }
    game.place(bob, GROVE);
    game.offer(ada, "summon", bob);
    game.travel(bob, "accept ada");
    assert_eq!(game.copy_of(bob), Some(copy));
}

#[test]
fn no_mark_is_set_in_a_copy_and_a_return_leads_only_into_ones_own() {
    let mut game = Game::with(&["return.cooldown=0s"]);
    let [ada, bob] = party(&mut game, ["ada", "bob"]);
    let copy = [ada, bob].map(|it| game.go_down(it))[0];
    assert!(game.notice(ada, "mark here").contains("The Undercroft"));
    [ada, bob].iter().for_each(|&it| game.travel(it, "cast tidewatch"));
    game.notice(bob, "leave");
    assert_eq!(game.refusal(bob, "back")["reason"], "no_entry");
    game.travel(ada, "back");
    assert_eq!(game.copy_of(ada), Some(copy));
}

#[test]
fn one_copy_too_many_is_refused_and_a_party_that_has_one_still_gets_in() {
    let mut game = Game::with(&["copies.most=2"]);
    let [ada, bob] = party(&mut game, ["ada", "bob"]);
    let copy = game.go_down(ada);
    let rivals = ["cy", "dee"].map(|name| game.join_as_delver(name));
    rivals.iter().for_each(|&it| game.say(it, "enter undercroft_gate"));
    game.expect(rivals[0], "teleported");
    assert_eq!(game.expect(rivals[1], "teleport_refused")["reason"], "no_copy");
    assert_eq!(game.go_down(bob), copy);
}

#[test]
fn a_fresh_copy_is_at_most_a_step_farther_than_a_place_on_the_island() {
    let mut game = Game::new();
    let ada = game.join_as_delver("ada");
    let mut time = |from: &str, gate: &str| {
        game.place(ada, arrival_of(from));
        game.advance(seconds(2.0));
        let start = game.now();
        game.travel(ada, &format!("enter {gate}"));
        game.now() - start
    };
    let (shared, private) =
        (time("inn_porch", "inn_door"), time("undercroft_stair", "undercroft_gate"));
    assert!(private <= shared + STEP, "{private:?} against {shared:?}");
}

#[test]
fn no_copy_is_opened_while_saving_fails() {
    let mut game = Game::new();
    let ada = game.join_as_delver("ada");
    game.disk.set_full(true);
    game.op("give ada law_rune 1");
    game.advance(seconds(2.0));
    assert_eq!(game.refusal(ada, "enter undercroft_gate")["reason"], "no_copy");
    game.disk.set_full(false);
    game.advance(seconds(3.0));
    game.go_down(ada);
}

#[test]
fn content_that_makes_a_space_private_or_shared_strands_nobody() {
    let (mut game, write) = Game::editable(&["copies.grace=5s"]);
    let ada = game.join_as_delver("ada");
    game.go_down(ada);
    let private = include_str!("../../../../../assets/spaces/undercroft.toml");
    write("spaces/undercroft.toml", &private.replace("copies = \"party\"", ""));
    let monsters = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/monsters");
    for file in fs::read_dir(monsters).unwrap().map(Result::unwrap) {
        let monster = fs::read_to_string(file.path()).unwrap().replace("once = true", "");
        write(&format!("monsters/{}", file.file_name().display()), &monster);
    }
    game.op("reload");
    game.expect(ada, "teleported");
    assert_eq!(game.get::<Space>(ada), Space::new("undercroft"));
    game.settle(ada);

    write("spaces/undercroft.toml", private);
    game.op("reload");
    game.expect(ada, "teleported");
    assert_outside(&mut game, ada);
}

#[test]
fn a_warden_that_a_former_member_slays_rewards_the_members_beside_it() {
    let mut game = Game::new();
    let players @ [ada, bob] = party(&mut game, ["ada", "bob"]);
    let before = players.map(|it| (game.go_down(it), game.count(it, WARDENS_DROP)).1);
    game.notice(ada, "leave");
    game.slay_warden(&players);
    assert_eq!([ada, bob].map(|it| game.count(it, WARDENS_DROP)), [before[0], before[1] + 1]);
}

#[test]
fn a_machine_that_has_slept_with_a_player_inside_keeps_the_copy_through_a_restart() {
    let mut game = Game::new();
    let ada = game.join_as_delver("ada");
    let copy = game.go_down(ada);
    game.clock.fetch_add(3_600_000, Ordering::Relaxed);
    log_out(&mut game, ada);
    game.advance(seconds(1.0));
    game.restart();
    log_in(&mut game, ada);
    assert_eq!(game.copy_of(ada), Some(copy));
}

#[test]
fn an_operator_sends_a_player_into_a_copy_that_is_new() {
    let mut game = Game::new();
    let ada = game.join_as_delver("ada");
    game.op("send ada cistern");
    game.settle(ada);
    assert!(game.copy_of(ada).is_some() && game.place_of(ada) == arrival_of("cistern"));
}

#[test]
fn a_warden_rewards_every_member_in_the_copy_and_none_outside() {
    let mut game = Game::new();
    let players @ [ada, bob, cy] = party(&mut game, ["ada", "bob", "cy"]);
    let before = players.map(|it| game.count(it, WARDENS_DROP));
    game.go_down(ada);
    game.place_in(bob, "undercroft", arrival_of("cell"));
    game.slay_warden(&[ada]);
    let after = [ada, bob, cy].map(|it| game.count(it, WARDENS_DROP));
    assert_eq!(after, [before[0] + 1, before[1] + 1, before[2]]);
}

/// As a world that has been cut off does, long after the fall.
fn record_a_wardens_fall(game: &mut Game, copy: CopyId, sharer: &str) {
    let post = Post { kind: "crypt_warden".into(), number: 0 };
    record_fall(game.server(), copy, post, vec![sharer.parse().unwrap()]);
}

#[test]
fn a_fall_that_is_saved_after_anothers_or_twice_rewards_each_member_once() {
    let mut game = Game::new();
    let players @ [ada, _] = party(&mut game, ["ada", "bob"]);
    let copy = game.go_down(ada);
    let purses = ["bob", "ada", "bob", "ada"].map(|sharer| {
        record_a_wardens_fall(&mut game, copy, sharer);
        game.advance(seconds(1.0));
        players.map(|it| game.count(it, WARDENS_DROP))
    });
    assert!(purses[1][0] > purses[0][0], "{purses:?}");
    assert_eq!(purses[3], [purses[1][0], purses[0][1]]);
    assert_eq!(game.server().resource::<Parties>().copy(copy).unwrap().1.fallen.len(), 1);
}

#[test]
fn a_fall_that_is_saved_after_a_rename_founds_no_second_document() {
    let mut game = Game::new();
    let [ada, _] = party(&mut game, ["ada", "bob"]);
    let copy = game.go_down(ada);
    game.op("rename bob Rob");
    record_a_wardens_fall(&mut game, copy, "bob");
    game.advance(2 * STEP);
    let rows = game.disk.parties(default()).unwrap();
    assert_eq!(rows.iter().filter(|row| row.party.is_some()).count(), 1);
}

#[test]
fn one_who_enters_about_the_step_of_a_reset_is_in_the_partys_copy() {
    for steps_between in 0..3 {
        let mut game = Game::new();
        let [ada, bob] = party(&mut game, ["ada", "bob"]);
        game.go_down(bob);
        step_out(&mut game, bob);
        game.say(ada, "reset undercroft");
        game.advance(STEP * steps_between);
        game.travel(bob, "enter undercroft_gate");
        assert_eq!(Some(game.go_down(ada)), game.copy_of(bob), "{steps_between}");
    }
}

#[test]
fn a_forced_move_inside_a_copy_that_has_ended_does_not_reopen_it() {
    let mut game = Game::new();
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_as_delver(name));
    let [ended, _] = [ada, bob].map(|it| game.go_down(it));
    game.form_party(&[bob, ada]);
    game.notice(ada, "leave");
    game.place_in(ada, "undercroft", arrival_of("cell"));
    game.advance(seconds(1.0));
    assert!(game.server().resource::<Parties>().copy(ended).is_none());
}

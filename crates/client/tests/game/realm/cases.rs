//! Faults that players meet between other games' servers, each with its right result here.

use farstep_server::game::realm::database::Reply;
use farstep_shared::{
    game::{protocol::orders::Order, world::Intent},
    teleport::protocol::TeleportClientMessage,
};

use super::*;

#[test]
fn a_stale_save_from_the_origin_is_turned_down() {
    let mut game = two_worlds(&[]);
    let ada = join(&mut game, "east", "ada");
    game.host("east").wiring.faults().holds_next_save = true;
    game.op("give ada sun_sigil 1");
    game.advance(seconds(1.0));
    game.travel(ada, "cast tidewatch");
    game.at("west").op("give ada sun_sigil 5");
    game.advance(2 * STEP);

    let (_, stale) = game.host("east").wiring.faults().late.remove(0);
    assert!(matches!(game.database().apply(&stale), Reply::Lost(lost) if lost.len() == 1));
    let record = game.database().saved("ada").record.clone().unwrap();
    assert_eq!((record.sheet.count("sun_sigil"), record.stance.position.xz()), (6, TIDEWATCH));
}

#[test]
fn runes_and_experience_add_up_when_paying_and_crossing_share_a_step() {
    let mut game =
        two_worlds(&["spell.flight=0s", "transition.fade_out=0s", "transition.fade_in=0s"]);
    let ada = join(&mut game, "east", "ada");
    let before = game.get::<Sheet>(ada);
    for _ in 0..20 {
        game.travel(ada, "cast tidewatch");
        game.travel(ada, "cast elderwood");
    }
    assert_in(&mut game, ada, "east", ELDERWOOD);
    let after = game.get::<Sheet>(ada);
    let spent = ["law", "air", "earth", "fire"]
        .map(|it| format!("{it}_rune"))
        .map(|it| before.count(&it) - after.count(&it));
    assert_eq!(
        (spent, after.skills["magic"].0 - before.skills["magic"].0),
        ([40, 120, 20, 20], 20 * (35 + 41))
    );
    assert_eq!(game.journal.iter().filter(|(_, line)| line["outcome"] == "crossed").count(), 40);
}

#[test]
fn a_gift_to_one_who_is_logging_in_elsewhere_is_never_lost() {
    let mut game = two_worlds(&[]);
    let ada = game.join("ada");
    for (head_start, gifts) in (0..8).zip(1..) {
        game.log_out(ada);
        game.advance(seconds(0.5));
        game.forget_events(ada);
        let mut reply = (head_start < 4).then(|| game.at("east").submit("give ada sun_sigil 1"));
        game.advance(STEP * 3_u32.saturating_sub(head_start));
        game.at("west").connect(ada, None);
        game.advance(STEP * head_start.saturating_sub(4));
        let reply = reply.take().unwrap_or_else(|| game.at("east").submit("give ada sun_sigil 1"));
        game.expect(ada, "joined");
        game.advance(seconds(1.0));
        assert!(reply.try_recv().unwrap().ok);
        assert_eq!(game.count(ada, "sun_sigil"), gifts);
    }
}

#[test]
fn a_wrong_key_disturbs_nobody_in_another_world() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", GROVE);
    let epoch = game.database().saved("ada").version.epoch;
    let thief = game.client_with("ada", "thief", REALM_CONTENT.clone());
    game.at("west").connect(thief, None);
    assert!(words(game.expect(thief, "disconnected")).contains("another key"));
    assert_in(&mut game, ada, "east", GROVE);
    assert_eq!((game.events(ada).len(), game.database().saved("ada").version.epoch), (0, epoch));
}

#[test]
fn a_dead_worlds_character_is_free_within_the_lease_and_a_little_more() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", GROVE);
    game.op("give ada sun_sigil 3");
    game.advance(2 * STEP);
    game.log_out(ada);
    game.kill_world("east", true);
    let killed = game.now();
    game.step();
    game.at("west").connect(ada, None);
    assert!(words(game.expect(ada, "notice")).contains("east has your character"));
    game.until("the claim", |game| game.world_of(ada).is_some());
    assert!(
        (LEASE - seconds(0.5)..LEASE + seconds(1.5)).contains(&(game.now() - killed)),
        "{:?}",
        game.now() - killed
    );
    game.expect(ada, "joined");
    assert_in(&mut game, ada, "west", GROVE);
    assert_eq!(game.count(ada, "sun_sigil"), 3);
}

#[test]
fn a_ticket_that_is_never_shown_locks_nobody_out_and_holds_no_seat() {
    for origin_dies in [false, true] {
        let mut game = two_worlds(&["max_players=1"]);
        game.host("west").is_walled_off = true;
        let ada = join(&mut game, "east", "ada");
        set_out(&mut game, ada);
        game.advance(4 * STEP);
        assert!(
            game.database().saved("ada").ticket.is_some()
                && game.database().reservations().count() == 1
        );
        game.log_out(ada);
        game.advance(2 * STEP);
        if origin_dies {
            game.kill_world("east", false);
        }
        game.advance(seconds(if origin_dies { 16.0 } else { 5.0 }));
        assert_eq!(game.database().reservations().count(), 0);
        game.at("west").rejoin(ada);
        assert_in(&mut game, ada, "west", TIDEWATCH);
    }
}

#[test]
fn a_death_in_the_step_of_the_crossing_is_one_respawn_in_the_origin() {
    let mut game = two_worlds(&[]);
    let ada = join(&mut game, "east", "ada");
    game.begin(ada, "cast tidewatch");
    game.advance(ticks(3) - STEP);
    game.op("kill ada");
    game.expect(ada, "teleported");
    assert_in(&mut game, ada, "east", SHRINE);
    assert_eq!(
        (game.outcomes("spell"), game.outcomes("respawn")),
        (vec!["cancelled"], vec!["arrived"])
    );
    assert_eq!(game.database().reservations().count(), 0);
}

#[test]
fn three_worlds_asked_for_in_one_step_are_one_crossing() {
    let mut game = Game::realm(&["east", "north", "south", "west"], &[], 1);
    let ada = game.join_at("ada", GROVE);
    ["south", "west", "north"].iter().for_each(|world| game.say(ada, &format!("world {world}")));
    game.advance(seconds(1.0));
    assert_eq!(game.events(ada), ["teleport_started", "teleport_refused", "teleport_refused"]);
    assert_eq!(game.database().reservations().count(), 1);
    assert_in(&mut game, ada, "south", GROVE);
}

#[test]
fn a_world_that_is_down_or_full_is_refused_unpaid_and_leaves_nothing_behind() {
    let mut game = two_worlds(&["max_players=2"]);
    let [ada, bob] = ["ada", "bob"].map(|name| join(&mut game, "east", name));
    game.at("west").join("cy");
    let sheet = game.get::<Sheet>(bob);
    let refused = |game: &mut Game, reason: &str| {
        assert_eq!(game.expect(bob, "teleport_refused")["reason"], reason);
        game.advance(3 * STEP);
        assert!(is_calm(&game.view(bob)) && game.get::<Sheet>(bob) == sheet);
        assert!(game.database().reservations().all(|seat| seat.name.as_str() != "bob"));
    };
    // The last place, asked for twice in one step.
    [ada, bob].into_iter().for_each(|player| game.say(player, "cast tidewatch"));
    refused(&mut game, "world_full");
    let dee = game.client("dee");
    game.connect(dee, None);
    assert!(
        words(game.expect(dee, "disconnected")).contains("full"),
        "a login does not take a seat that is held"
    );
    assert_in(&mut game, ada, "west", TIDEWATCH);

    game.kill_world("west", true);
    game.advance(seconds(3.0));
    game.say(bob, "cast tidewatch");
    refused(&mut game, "world_unavailable");
}

#[test]
fn a_crossing_back_lands_at_its_destination_and_never_moves_in_the_origin() {
    let mut game = two_worlds(&[]);
    let [ada, bob] = ["ada", "bob"].map(|name| join(&mut game, "east", name));
    game.place(bob, TIDEWATCH + 5.0);
    game.place(ada, GROVE);
    game.say(ada, "cast tidewatch");
    game.until("the other world", |game| {
        assert!(
            game.view(bob)["nearby"]["ada"].is_null(),
            "she appeared at the origin's Tidewatch"
        );
        game.events(ada).contains(&"released")
    });
    game.travel(ada, "cast elderwood");
    assert_in(&mut game, ada, "east", ELDERWOOD);
}

#[test]
fn no_walk_from_before_or_during_a_crossing_acts_in_the_target() {
    for delay in [0.0, 0.15] {
        let mut game = two_worlds(&[]);
        let ada = join(&mut game, "east", "ada");
        game.weather(ada).delay = seconds(delay);
        game.say(ada, "walk 60 60");
        game.begin(ada, "cast tidewatch");
        // As from a client that ignores its lock, on whichever connection it has, until it sees the move.
        game.until("the cut", |game| {
            let has_cut = game.events(ada).contains(&"teleported");
            if !has_cut {
                let stamp = crate::client::RealClient::stamp(game.world(ada));
                game.world(ada).write_message(TeleportClientMessage::order(
                    stamp,
                    &Order::Walk(vec![TIDEWATCH + 9.0]),
                ));
            }
            has_cut
        });
        game.advance(seconds(2.0));
        assert_in(&mut game, ada, "west", TIDEWATCH);
        assert_eq!(game.get::<Intent>(ada), Intent::Stand);
    }
}

#[test]
fn homes_cooldown_runs_on_in_another_world_whatever_the_worlds_clocks_say() {
    let mut game = two_worlds(&["home.cast=1s"]);
    let ada = game.join("ada");
    game.say(ada, "home");
    let (moved, _) = game.expect_at(ada, "teleported");
    game.settle(ada);
    game.travel(ada, "world west");
    game.log_out(ada);
    game.advance(seconds(5.0));
    game.rejoin(ada);
    let left = game.refusal(ada, "home")["remaining_ms"].as_u64().unwrap();
    let expected = seconds(30.0) - (game.now() - moved);
    assert!(Duration::from_millis(left).abs_diff(expected) <= 4 * STEP, "{left} and {expected:?}");
}

#[test]
fn nobody_bounces_between_two_worlds_that_drain_at_once() {
    for names in [&["east", "west", "north"][..], &["east", "west"]] {
        let mut game = Game::realm(names, &[], 1);
        let players =
            [("east", "ada"), ("west", "bob")].map(|(world, name)| game.at(world).join(name));
        ["east", "west"].iter().for_each(|world| game.terminate_world(world));
        game.until("both to stop", |game| game.hosts()[..2].iter().all(|host| host.app.is_none()));
        game.advance(seconds(1.0));
        for player in players {
            let moves =
                game.events(player).into_iter().filter(|event| *event == "teleported").count();
            match names.get(2) {
                Some(&north) => assert_eq!((moves, game.world_of(player)), (1, Some(north))),
                None => assert!(words(game.expect(player, "disconnected")).contains("is saved")),
            }
        }
    }
}

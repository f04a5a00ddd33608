use std::sync::atomic::Ordering;

use bevy::prelude::*;
use farstep_client::teleport::TeleportStatus;
use farstep_shared::teleport::{Phase, Teleporting};

use crate::harness::*;

fn quick() -> Game {
    Game::with(&["home.cast=2s"])
}

#[test]
fn the_move_lands_ten_seconds_after_the_request_to_the_step() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);

    game.begin(ada, "home");
    game.advance(seconds(10.0) - STEP);
    assert_eq!((game.phase(ada), game.place_of(ada)), (Some(Phase::Casting), TIDEWATCH));
    game.step();
    assert_eq!(game.place_of(ada), HOME);
    let moved = game.now();

    game.settle(ada);
    assert_eq!(
        game.events(ada),
        ["teleport_started", "covered", "teleported", "revealed", "released"]
    );
    assert_eq!(game.expect_at(ada, "covered").0, moved, "the fade ends as the move falls due");
    let (at, revealed) = game.expect_at(ada, "revealed");
    assert_eq!(revealed["missing_cells"], 0);
    assert!(at <= moved + 2 * STEP, "a warm destination costs no wait");
    game.assert_at(ada, HOME);
}

#[test]
fn the_cooldown_runs_thirty_seconds_from_the_move() {
    let mut game = quick();
    let ada = game.join_at("ada", TIDEWATCH);
    game.begin(ada, "home");
    game.advance(seconds(2.0 + 18.0) - 2 * STEP);

    let refusal = game.refusal(ada, "home");
    assert_eq!(refusal["reason"], "cooldown");
    assert_eq!(refusal["remaining_ms"], 12_000);
    assert_eq!(refusal["message"], "Home teleport is on cooldown. 12s remaining.");
    assert_eq!(game.view(ada)["cooldown_ms"], 12_000);

    game.advance(seconds(12.0) - 3 * STEP);
    assert_eq!(game.refusal(ada, "home")["remaining_ms"], 50);
    game.begin(ada, "home");
    assert_eq!(game.phase(ada), Some(Phase::Casting));
}

#[test]
fn every_interruption_ends_the_cast_with_no_cooldown_and_no_trace() {
    let interruptions: [(&str, fn(&mut Game, Player)); 6] = [
        ("moved", |game, ada| game.say(ada, "walk 699 522")),
        ("cancelled", |game, ada| game.say(ada, "stop")),
        ("cancelled", |game, _| _ = game.op("cancel ada")),
        ("in_combat", |game, _| _ = game.op("damage ada 1")),
        ("teleblocked", |game, _| _ = game.op("teleblock ada 1s")),
        ("dead", |game, _| _ = game.op("kill ada")),
    ];
    for (reason, interrupt) in interruptions {
        let mut game = quick();
        let (ada, bob) = (game.join_at("ada", TIDEWATCH), game.join_at("bob", TIDEWATCH));
        game.begin(ada, "home");
        game.advance(seconds(1.75));
        assert_eq!(game.view(bob)["portals"], 1);
        assert!(game.view(ada)["cover"].as_f64() > Some(0.0));

        interrupt(&mut game, ada);

        assert_eq!(game.expect(ada, "teleport_cancelled")["reason"], reason);
        game.settle(ada);
        game.advance(ticks(1));
        assert_eq!(game.outcomes("home"), ["cancelled"]);
        assert_eq!(game.view(ada)["cooldown_ms"], 0);
        for watcher in [ada, bob] {
            let view = game.view(watcher);
            assert_eq!(
                (&view["portals"], &view["warm_points"]),
                (&0.into(), &1.into()),
                "{reason}"
            );
            assert!(
                view["nearby_poses"].as_object().unwrap().values().all(|pose| pose == "idle"),
                "{view}"
            );
        }
    }
}

#[test]
fn refusals_come_in_their_order_and_change_nothing() {
    let mut game = quick();
    let ada = game.join_at("ada", TIDEWATCH);
    game.begin(ada, "home");
    let busy = game.refusal(ada, "home");
    assert_eq!(
        (&busy["reason"], &busy["message"]),
        (&"busy".into(), &"You are already teleporting.".into())
    );
    assert_eq!(busy["remaining_ms"], 0);
    game.settle(ada);
    game.assert_at(ada, HOME);

    game.place(ada, HOLLOW);
    game.advance(seconds(24.0));
    game.op("teleblock ada 1m 13s");
    game.op("damage ada 1");
    assert_eq!(game.refusal(ada, "home")["reason"], "cooldown");
    game.advance(seconds(5.0));
    assert_eq!(game.refusal(ada, "home")["message"], "You can't teleport while in combat.");
    game.advance(seconds(3.0));
    let blocked = game.refusal(ada, "home");
    assert_eq!(blocked["message"], "A spell is blocking your teleports. 1m 5s remaining.");
    assert_eq!(blocked["remaining_ms"], 64_650);
    game.op("teleblock ada 0s");
    assert_eq!(game.refusal(ada, "home")["message"], "You can't teleport from The Hollow.");
    game.assert_at(ada, HOLLOW);

    game.op("kill ada");
    assert_eq!(game.refusal(ada, "home")["message"], "You can't teleport while dead.");
}

#[test]
fn bar_and_portal_show_on_the_frame_of_the_click_and_go_on_a_refusal() {
    let mut game = Game::new();
    let ada = game.join_at("ada", HOLLOW);
    game.weather(ada).delay = seconds(0.3);

    game.say(ada, "home");
    game.step();
    assert_eq!(game.view(ada)["portals"], 1);
    assert!(game.world(ada).resource::<TeleportStatus>().cast().is_some());

    game.expect(ada, "teleport_refused");
    assert_eq!(game.view(ada)["portals"], 0);
    assert!(game.world(ada).resource::<TeleportStatus>().cast().is_none());
}

#[test]
fn the_cast_bar_only_ever_fills() {
    let mut game = quick();
    let ada = game.join_at("ada", TIDEWATCH);
    game.weather(ada).delay = seconds(0.15);
    game.say(ada, "home");
    game.step();

    let mut shown = Vec::new();
    while let Some((_, progress)) = game.world(ada).resource::<TeleportStatus>().cast() {
        shown.push(progress);
        game.step();
    }

    assert!(shown.is_sorted() && shown[0] == 0.0 && shown[shown.len() - 1] > 0.97, "{shown:?}");
}

#[test]
fn a_watcher_who_walks_up_mid_cast_sees_the_portal_but_not_where_it_leads() {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", TIDEWATCH), game.join("bob"));
    game.begin(ada, "home");
    assert_eq!(game.view(bob)["portals"], 0);

    game.place(bob, TIDEWATCH + 5.0);
    assert_eq!(game.view(bob)["portals"], 1);
    assert_eq!(game.view(bob)["nearby_poses"]["ada"], "cast");

    let bobs = game.world(bob);
    assert_eq!(bobs.query::<&Teleporting>().iter(bobs).count(), 1);
    assert_eq!(bobs.query::<&farstep_shared::teleport::Journey>().iter(bobs).count(), 0);
    assert_eq!(bobs.query::<&farstep_shared::game::sheet::Sheet>().iter(bobs).count(), 1);
    game.until("ada to go", |game| {
        let seen = game.view(bob)["nearby"]["ada"].clone();
        assert!(seen.is_null() || point(&seen) == TIDEWATCH);
        seen.is_null()
    });
}

#[test]
fn one_portal_ending_leaves_the_other() {
    let mut game = Game::new();
    let (ada, bob) = (game.join("ada"), game.join("bob"));
    game.begin(ada, "home");
    game.begin(bob, "home");
    game.advance(ticks(1));
    assert_eq!(game.view(ada)["portals"], 2);

    game.say(bob, "stop");
    game.advance(ticks(1));

    assert_eq!([ada, bob].map(|player| game.view(player)["portals"].clone()), [1, 1]);
}

#[test]
fn logging_out_drops_the_cast_with_no_cooldown() {
    let mut game = quick();
    let ada = game.join_at("ada", TIDEWATCH);
    game.begin(ada, "home");

    game.log_out(ada);
    game.advance(seconds(3.0));

    game.rejoin(ada);
    game.assert_at(ada, TIDEWATCH);
    assert_eq!(game.view(ada)["cooldown_ms"], 0);
}

#[test]
fn the_cooldown_runs_on_offline_and_across_a_restart() {
    let mut game = quick();
    let ada = game.join_at("ada", TIDEWATCH);
    game.begin(ada, "home");
    game.advance(seconds(2.0));
    let ends = game.now() + seconds(30.0);

    game.log_out(ada);
    game.advance(seconds(5.0));
    game.restart();
    game.advance(seconds(5.0));
    game.rejoin(ada);

    let remaining = game.refusal(ada, "home")["remaining_ms"].as_u64().unwrap();
    assert!(remaining.abs_diff((ends - game.now()).as_millis() as u64) <= 50, "{remaining}");
    assert_eq!(game.view(ada)["cooldown_ms"], remaining);
}

#[test]
fn a_clock_set_back_a_day_never_lengthens_the_cooldown() {
    let mut game = quick();
    let ada = game.join_at("ada", TIDEWATCH);
    game.begin(ada, "home");
    game.advance(seconds(12.0));
    game.log_out(ada);
    game.advance(ticks(1));

    game.clock.fetch_sub(24 * 3_600_000, Ordering::Relaxed);
    game.restart();
    game.rejoin(ada);

    let remaining = game.refusal(ada, "home")["remaining_ms"].as_u64().unwrap();
    assert!((18_000..=20_000).contains(&remaining), "{remaining}");
    assert_eq!(game.view(ada)["cooldown_ms"], remaining);
}

#[test]
fn a_cast_that_is_stopped_in_its_first_step_has_still_stopped_the_walk() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    game.say(ada, "walk -125 90");
    game.advance(ticks(1));

    game.world(ada).trigger(farstep_shared::teleport::TeleportRequest::Home);
    game.world(ada).trigger(farstep_client::teleport::StopCast);
    game.expect(ada, "teleport_cancelled");

    let stopped_at = game.place_of(ada);
    game.advance(seconds(2.0));
    game.assert_at(ada, stopped_at);
}

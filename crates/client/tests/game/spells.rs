//! Paid means delivered. Each story is told once for every step of the flight.

use bevy::prelude::*;
use farstep_shared::{game::sheet::Sheet, teleport::Phase};

use crate::harness::*;

const FLIGHT_STEPS: u32 = 36;

/// Ada casts from Elderwood to Tidewatch, once for each step of the flight. `mishap` must take
/// effect in the server's next step, the last of which is the very step of the move.
fn at_every_step(mishap: impl Fn(&mut Game, Player, Player), outcome: Vec2) {
    let mut game = Game::with(&["death.pose=300ms", "transition.min_black=100ms"]);
    let (ada, watcher) = (game.join("ada"), game.join_at("watcher", ELDERWOOD + 4.0));
    game.op("give ada law_rune 80");
    game.op("give ada air_rune 200");
    game.op("give ada fire_rune 80");
    for step in 0..FLIGHT_STEPS {
        game.place(ada, ELDERWOOD);
        let before = game.get::<Sheet>(ada);
        game.begin(ada, "cast tidewatch");
        game.advance(step * STEP);
        assert_eq!(game.phase(ada), Some(Phase::Departing));

        mishap(&mut game, ada, watcher);

        game.settle(ada);
        // Long enough for an arrival that had only been put off.
        game.advance((FLIGHT_STEPS - step) * STEP);
        assert_eq!(game.place_of(ada), outcome, "at step {step}");
        game.assert_at(ada, outcome);
        let after = game.get::<Sheet>(ada);
        let spent = ["law_rune", "air_rune", "fire_rune"]
            .map(|rune| before.count(rune) - after.count(rune));
        assert_eq!(spent, [1, 3, 1], "at step {step}");
        assert_eq!(after.skills["magic"].0 - before.skills["magic"].0, 35);
    }
}

fn come_back(game: &mut Game, ada: Player) {
    game.until("ada to leave the world", |game| game.character(ada).is_none());
    game.rejoin(ada);
}

#[test]
fn a_lost_connection_mid_flight_still_arrives() {
    at_every_step(
        |game, ada, _| {
            game.disconnect(ada);
            come_back(game, ada);
        },
        TIDEWATCH,
    );
}

#[test]
fn logging_out_mid_flight_still_arrives() {
    at_every_step(
        |game, ada, _| {
            game.log_out(ada);
            come_back(game, ada);
        },
        TIDEWATCH,
    );
}

fn assert_seen_standing(game: &mut Game, ada: Player, watcher: Player, reason: &str) {
    assert_eq!(game.expect(ada, "teleport_cancelled")["reason"], reason);
    game.advance(3 * STEP);
    let view = game.view(watcher);
    assert_eq!(
        (point(&view["nearby"]["ada"]), &view["nearby_poses"]["ada"]),
        (ELDERWOOD, &"idle".into())
    );
}

#[test]
fn a_teleblock_mid_flight_stays_at_the_origin_with_no_refund() {
    at_every_step(
        |game, ada, watcher| {
            game.op("teleblock ada 100ms");
            assert_seen_standing(game, ada, watcher, "teleblocked");
        },
        ELDERWOOD,
    );
}

#[test]
fn an_operators_cancel_stays_at_the_origin_with_no_refund() {
    at_every_step(
        |game, ada, watcher| {
            game.op("cancel ada");
            assert_seen_standing(game, ada, watcher, "cancelled");
        },
        ELDERWOOD,
    );
}

#[test]
fn a_killing_blow_mid_flight_ends_at_the_shrine() {
    at_every_step(|game, _, _| _ = game.op("damage ada 100"), SHRINE);
}

#[test]
fn an_order_to_walk_mid_flight_is_ignored() {
    at_every_step(|game, ada, _| game.force_walk(ada, ELDERWOOD + 3.0), TIDEWATCH);
}

#[test]
fn a_server_that_stops_mid_flight_has_delivered() {
    at_every_step(
        |game, ada, _| {
            game.restart();
            game.rejoin(ada);
        },
        TIDEWATCH,
    );
}

#[test]
fn the_vanish_holds_its_last_pose_and_plays_backwards_from_the_reveal() {
    use farstep_client::teleport::{LocalTraveller, Presence};
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.set_cell_time(ada, seconds(3.0));
    let vanished = |game: &mut Game| {
        let world = game.world(ada);
        world.query_filtered::<&Presence, With<LocalTraveller>>().single(world).unwrap().vanished()
    };

    game.begin(ada, "cast tidewatch");
    game.advance(ticks(2));
    assert!((0.8..1.0).contains(&vanished(&mut game)));
    game.advance(seconds(0.2));
    game.until("the reveal", |game| {
        assert_eq!(vanished(game), 1.0);
        game.events(ada).contains(&"revealed")
    });

    game.advance(seconds(0.45));
    assert!((0.4..0.6).contains(&vanished(&mut game)));
    assert_eq!(game.view(ada)["pose"], "arrive");
}

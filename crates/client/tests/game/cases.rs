//! Faults that players meet in other games' teleports, each with its right result here.

use std::sync::atomic::Ordering;

use bevy::prelude::*;
use farstep_client::game::{player::Command, streaming::Cells};
use farstep_shared::{
    game::{
        character::{Health, Identity},
        net::Afflictions,
        orders::Order,
        sheet::Sheet,
    },
    teleport::{Destination, Phase, TeleportRequest},
};

use crate::{
    combat::{WISPS, WOLVES, in_sight, is_live_monster, is_loot},
    harness::*,
};

const QUICK: [&str; 4] =
    ["home.cast=1s", "home.cooldown=0s", "transition.min_black=300ms", "death.pose=300ms"];

/// Each route, started from Tidewatch.
const ROUTES: [fn(&mut Game, Player); 4] = [
    |game, ada| game.begin(ada, "home"),
    |game, ada| game.begin(ada, "cast elderwood"),
    |game, ada| game.begin(ada, "travel tidewatch_tree elderwood"),
    |game, _| _ = game.op("kill ada"),
];

fn rich(game: &mut Game, name: &str, place: Vec2) -> Player {
    let player = game.join_at(name, place);
    for rune in ["law", "air", "earth", "fire"] {
        game.op(&format!("give {name} {rune}_rune 5000"));
    }
    player
}

#[test]
fn ground_arriving_on_slow_cells_holds_the_height_and_the_black() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.set_cell_time(ada, seconds(3.0));
    game.begin(ada, "cast elderwood");
    let started = game.now();
    game.expect(ada, "teleported");

    game.until("the reveal", |game| {
        assert_eq!(
            (game.view(ada)["position"][1].as_f64(), game.get::<Transform>(ada).translation.y),
            (Some(13.0), 13.0)
        );
        game.view(ada)["cover"] != 1.0
    });

    assert_eq!(game.expect_at(ada, "revealed").0 - started, seconds(3.0));
}

#[test]
fn ground_no_velocity_or_fall_carries_from_frostpeak_to_tidewatch() {
    let mut game = Game::new();
    let ada = game.join_at("ada", FROSTPEAK);
    game.world(ada).trigger(Command(Order::Steer(Vec2::Y)));
    game.advance(ticks(1));

    game.begin(ada, "cast tidewatch");
    game.settle(ada);
    game.advance(seconds(2.0));

    game.assert_at(ada, TIDEWATCH);
    assert_eq!(game.get::<Health>(ada), Health::PLAYER);
}

#[test]
fn ground_a_blocked_arrival_point_gives_a_free_spot_on_the_same_side_of_the_wall() {
    let mut game = Game::new();
    let (ada, _bob) = (game.join("ada"), game.join_at("bob", TIDEWATCH));
    game.place(ada, TIDEWATCH);
    game.assert_at(ada, TIDEWATCH);

    // The wall at The Hollow's gate is a metre thick, along z = -622.
    for (inside, side) in [(-621.7, 1.0), (-622.3, -1.0)] {
        game.place(ada, Vec2::new(15.0, inside));
        let landed = game.place_of(ada);
        assert!(
            landed.distance(Vec2::new(15.0, inside)) < 1.0 && (landed.y + 622.0) * side > 0.85,
            "{landed}"
        );
    }
}

#[test]
fn stale_input_walk_orders_up_to_and_across_the_move_leave_the_character_at_the_destination() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    game.weather(ada).delay = seconds(0.2);
    for step in 0..12 {
        game.world(ada).trigger(Command(Order::Walk(vec![SHRINE + 3.0 * Vec2::X])));
        if step == 6 {
            game.submit("place ada 700 520");
        }
        game.step();
    }

    game.settle(ada);
    game.advance(seconds(1.0));
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn stale_input_a_connection_dropped_before_ready_ends_at_the_destination_and_able_to_walk() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.begin(ada, "travel tidewatch_tree elderwood");
    game.disconnect(ada);
    game.advance(ticks(1));

    game.rejoin(ada);

    game.assert_at(ada, ELDERWOOD);
    game.say(ada, "walk -657 561");
    game.advance(seconds(2.0));
    game.assert_at(ada, Vec2::new(-657.0, 561.0));
}

#[test]
fn presentation_a_thirty_metre_teleport_is_never_seen_between_its_ends_or_back_at_the_origin() {
    let origin = Vec2::new(0.0, 30.0);
    for forced in [false, true] {
        let mut game = Game::with(&QUICK);
        let (ada, bob) = (game.join_at("ada", origin), game.join("bob"));
        *game.weather(bob) =
            Weather { delay: seconds(0.1), jitter: seconds(0.2), loss: 0.2, ..default() };
        if forced {
            _ = game.submit("place ada 0 0")
        } else {
            game.say(ada, "home")
        }

        let mut seen = Vec::new();
        for _ in 0..80 {
            game.step();
            let view = game.view(bob);
            seen.push((
                point(&view["nearby"]["ada"]),
                view["nearby_poses"]["ada"].as_str().unwrap().to_owned(),
            ));
        }

        seen.dedup();
        seen.retain(|(_, pose)| pose != "cast");
        let expected = [(origin, "idle"), (origin, "vanish"), (HOME, "arrive"), (HOME, "idle")];
        assert_eq!(seen, expected.map(|(place, pose)| (place, pose.to_owned())));
    }
}

#[test]
fn presentation_watchers_at_both_ends_are_right_within_a_tick() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    let (behind, ahead) =
        (game.join_at("behind", TIDEWATCH - 2.0), game.join_at("ahead", ELDERWOOD + 2.0));
    game.begin(ada, "cast elderwood");
    game.until("the move", |game| game.place_of(ada) == ELDERWOOD);

    game.advance(ticks(1));

    assert!(game.view(behind)["nearby"]["ada"].is_null());
    assert_eq!(point(&game.view(ahead)["nearby"]["ada"]), ELDERWOOD);
}

#[test]
fn presentation_and_death_dying_at_each_step_of_each_route_gives_one_respawn_and_a_clear_screen() {
    let mut game = Game::with(&QUICK);
    let ada = rich(&mut game, "ada", TIDEWATCH);
    for route in ROUTES {
        for step in 0.. {
            game.place(ada, TIDEWATCH);
            route(&mut game, ada);
            game.advance(step * STEP);
            // From the first step of the route to the last frame of its fade.
            if step > 0 && game.view(ada)["phase"] == "idle" {
                break;
            }
            let lying = game.place_of(ada);
            game.journal.clear();

            _ = game.operate("kill ada");

            game.until("the respawn", |game| {
                let alive = !game.get::<Health>(ada).is_dead();
                assert!(alive || game.place_of(ada) == lying, "the corpse moved");
                alive
            });
            game.settle(ada);
            game.advance(ticks(3));
            game.assert_at(ada, SHRINE);
            let arrivals = game.journal.iter().filter(|(_, event)| event["outcome"] == "arrived");
            assert_eq!(
                arrivals.map(|(_, event)| &event["route"]).collect::<Vec<_>>(),
                ["respawn"],
                "at step {step}"
            );
        }
    }
}

#[test]
fn presentation_no_ending_leaves_a_portal_or_a_pose_on_any_client() {
    let endings: [fn(&mut Game, Player); 8] = [
        |_, _| (),
        |game, ada| game.say(ada, "stop"),
        |game, _| _ = game.operate("cancel ada"),
        |game, _| _ = game.operate("teleblock ada 50ms"),
        |game, _| _ = game.operate("kill ada"),
        |game, _| _ = game.operate("place ada 698 518"),
        |game, ada| {
            game.op("kick ada");
            game.advance(ticks(1));
            game.rejoin(ada);
        },
        |game, ada| {
            game.disconnect(ada);
            game.advance(seconds(11.0));
            game.rejoin(ada);
        },
    ];
    let mut game = Game::with(&QUICK);
    let (ada, bob) = (rich(&mut game, "ada", TIDEWATCH), game.join_at("bob", TIDEWATCH - 2.0));
    for (route, ending) in
        ROUTES.into_iter().flat_map(|route| endings.map(|ending| (route, ending)))
    {
        game.place(ada, TIDEWATCH);
        route(&mut game, ada);
        game.advance(4 * STEP);

        ending(&mut game, ada);

        game.settle(ada);
        game.advance(ticks(2));
        for view in [game.view(ada), game.view(bob)] {
            let posed =
                view["nearby_poses"].as_object().unwrap().values().any(|pose| pose != "idle");
            assert!(
                view["portals"] == 0 && view["warm_points"] == 1 && is_calm(&view) && !posed,
                "{view}"
            );
        }
    }
}

#[test]
fn cooldown_survives_a_logout_and_a_restart_and_is_no_longer_than_before() {
    let mut game = Game::with(&["home.cast=1s"]);
    let ada = game.join_at("ada", SHRINE);
    game.begin(ada, "home");
    game.settle(ada);
    let mut before = 30_000;
    for interruption in [Game::log_out, |game: &mut Game, _| game.restart()] {
        interruption(&mut game, ada);
        game.advance(ticks(1));
        game.rejoin(ada);

        let remaining = game.refusal(ada, "home")["remaining_ms"].as_u64().unwrap();
        assert!((20_000..before).contains(&remaining));
        before = remaining;
    }
}

#[test]
fn cooldown_shown_and_enforced_agree_whatever_the_clocks_say() {
    let mut game = Game::with(&["home.cast=1s"]);
    let ada = game.join_at("ada", SHRINE);
    // A client reads no time of day, only its own running time, so that is what is put out.
    game.world(ada).resource_mut::<Time<Real>>().advance_by(seconds(27.0 * 60.0));
    game.begin(ada, "home");
    game.expect(ada, "teleported");

    for _ in 0..2 {
        game.clock.fetch_sub(24 * 3_600_000, Ordering::Relaxed);
        game.advance(seconds(1.0));
        let enforced = game.op("status ada")["cooldown_ms"].as_u64().unwrap();
        assert!((20_000..30_000).contains(&enforced) && game.view(ada)["cooldown_ms"] == enforced);
        game.restart();
        game.rejoin(ada);
    }
}

#[test]
fn cooldown_is_not_started_by_walking_out_of_a_cast() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    game.begin(ada, "home");

    game.say(ada, "walk -138 90");
    game.say(ada, "home");
    game.advance(ticks(1));

    assert_eq!(game.events(ada), ["teleport_started", "teleport_cancelled", "teleport_started"]);
    assert_eq!(game.phase(ada), Some(Phase::Casting));
}

#[test]
fn payment_every_refusal_is_shown_and_leaves_runes_and_experience_alone() {
    let mut game = Game::with(&["home.cast=1s"]);
    let ada = game.join_at("ada", SHRINE);
    game.op("take ada fire_rune 20");
    let sheet = game.get::<Sheet>(ada);
    let refused = |game: &mut Game, line: &str, reason: &str| {
        let refusal = game.refusal(ada, line);
        let log = &game.world(ada).resource::<farstep_client::game::MessageLog>().entries;
        assert_eq!(
            (&refusal["reason"], &refusal["message"]),
            (&reason.into(), &log.back().unwrap().1.as_str().into())
        );
        assert_eq!(game.get::<Sheet>(ada), sheet);
    };

    refused(&mut game, "cast nowhere", "unknown");
    refused(&mut game, "travel haven_tree tidewatch", "out_of_range");
    refused(&mut game, "cast emberfall", "requirements");
    refused(&mut game, "cast tidewatch", "cost");
    game.begin(ada, "home");
    refused(&mut game, "cast elderwood", "busy");
    game.settle(ada);
    refused(&mut game, "home", "cooldown");
    game.place(ada, HOLLOW);
    refused(&mut game, "cast elderwood", "restricted_zone");
    game.op("teleblock ada 9s");
    refused(&mut game, "cast elderwood", "teleblocked");
    game.op("damage ada 1");
    refused(&mut game, "travel haven_tree tidewatch", "in_combat");
    game.op("kill ada");
    refused(&mut game, "cast elderwood", "dead");
}

#[test]
fn payment_twenty_requests_in_one_step_are_one_charge_one_award_and_one_arrival() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    let before = game.get::<Sheet>(ada);

    (0..20).for_each(|_| game.world(ada).trigger(TeleportRequest::Spell("tidewatch".into())));
    game.advance(2 * STEP);
    game.settle(ada);

    let after = game.get::<Sheet>(ada);
    assert_eq!(
        (after.count("law_rune"), after.skills["magic"].0 - before.skills["magic"].0),
        (19, 35)
    );
    assert_eq!(game.outcomes("spell"), [&["refused"; 19][..], &["arrived"]].concat());
    assert_eq!(game.events(ada).iter().filter(|&&event| event == "teleport_refused").count(), 19);
}

#[test]
fn combat_no_blow_or_aggro_follows_an_escape_by_spell() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WOLVES);
    game.until("a bite", |game| game.get::<Health>(ada).current < 30);
    game.say(ada, "attack");

    // Elderwood is near enough for the wolves to have followed.
    game.begin(ada, "cast elderwood");
    game.until("the move", |game| game.place_of(ada) == ELDERWOOD);
    let (health, experience) = (game.get::<Health>(ada).current, game.get::<Sheet>(ada).skills);

    game.advance(seconds(6.0));
    assert!(game.get::<Health>(ada).current >= health && !game.get::<Afflictions>(ada).in_combat());
    assert_eq!(game.get::<Sheet>(ada).skills, experience);
    game.assert_at(ada, ELDERWOOD);
}

#[test]
fn combat_a_slow_client_is_unharmed_until_the_reveal_and_a_silent_one_gets_no_lasting_shield() {
    for silent in [false, true] {
        let mut game = Game::new();
        let ada = game.join("ada");
        game.set_cell_time(ada, seconds(if silent { 0.0 } else { 8.0 }));
        game.weather(ada).downlink_blocked = silent;
        game.op("place ada -735 545");
        let moved = game.now();

        game.until("the protection to end", |game| {
            assert_eq!(game.get::<Health>(ada), Health::PLAYER);
            game.phase(ada).is_none()
        });

        assert_eq!(game.now() - moved, if silent { seconds(11.0) } else { seconds(8.0) + STEP });
        game.until("a bite", |game| game.get::<Health>(ada).current < 30);
    }
}

#[test]
fn station_a_request_sent_after_being_moved_away_is_out_of_range() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.place(ada, SHRINE);
    assert_eq!(game.refusal(ada, "travel tidewatch_tree elderwood")["reason"], "out_of_range");
}

#[test]
fn streaming_two_hundred_teleports_cancels_and_logouts_leave_the_first_counts() {
    let mut game =
        Game::with(&["spell.flight=150ms", "transition.fade_out=50ms", "transition.fade_in=50ms"]);
    let ada = rich(&mut game, "ada", TIDEWATCH);
    let round = |game: &mut Game| {
        game.begin(ada, "cast elderwood");
        game.op("cancel ada");
        game.step();
        game.begin(ada, "cast elderwood");
        game.log_out(ada);
        game.advance(5 * STEP);
        game.rejoin(ada);
        game.op("place ada 700 520");
        game.expect(ada, "released");
    };
    let counts = |game: &mut Game| {
        game.settle(ada);
        let (view, server) =
            (game.view(ada), game.server().query::<()>().iter(game.stage.server.world()).count());
        let world = game.world(ada);
        // Monsters wander in and out of sight.
        let entities = world.query_filtered::<(), Without<Identity>>().iter(world).count();
        (
            view["warm_points"].clone(),
            view["cells_loaded"].clone(),
            entities,
            world.resource::<Assets<Destination>>().len(),
            server,
        )
    };
    round(&mut game);
    let first = counts(&mut game);

    (0..200).for_each(|_| round(&mut game));

    assert_eq!(counts(&mut game), first);
}

#[test]
fn streaming_no_cell_is_rebuilt_as_the_warm_point_hands_over_to_the_player() {
    let mut game = Game::with(&QUICK);
    let ada = rich(&mut game, "ada", TIDEWATCH);
    for route in ROUTES {
        game.place(ada, TIDEWATCH);
        route(&mut game, ada);
        let started = game.world(ada).resource::<Cells>().started;

        game.settle(ada);

        assert_eq!(game.world(ada).resource::<Cells>().started, started);
    }
}

#[test]
fn load_a_crowd_sent_to_one_place_is_revealed_in_bounded_time_beside_a_bystander() {
    let mut game = Game::with(&QUICK);
    let bystander = game.join_at("bystander", Vec2::new(0.0, 5.0));
    let crowd: Vec<_> = (0..40).map(|number| game.client(&format!("pilgrim{number}"))).collect();
    for players in crowd.chunks(20) {
        players.iter().for_each(|&player| _ = game.connect(player, None));
        players.iter().for_each(|&player| _ = game.expect(player, "joined"));
    }

    crowd.iter().for_each(|&player| game.say(player, "home"));
    game.say(bystander, "walk 0 14");
    let due = game.now() + seconds(1.0) + 4 * STEP;
    game.advance(seconds(2.0));

    assert!(crowd.iter().all(|&player| game.expect_at(player, "revealed").0 <= due));
    game.assert_at(bystander, Vec2::new(0.0, 14.0));
    assert!(
        (30..=32).contains(&game.view(bystander)["nearby"].as_object().unwrap().len()),
        "only the nearest are shown"
    );
}

#[test]
fn triggers_nothing_fires_on_the_line_across_the_hollow_or_across_loot() {
    let mut game = Game::with(&QUICK);
    let ada = game.join_at("ada", Vec2::new(0.0, -800.0));
    game.begin(ada, "home");
    game.settle(ada);
    game.assert_at(ada, HOME);
    assert_eq!((game.get::<Afflictions>(ada), game.outcomes("home")), (default(), vec!["arrived"]));

    let hunter = game.join_at("hunter", WISPS);
    let out_of_reach =
        |game: &mut Game| in_sight(game, hunter, is_loot).pop().map(|(_, pile)| pile.position.xz());
    while out_of_reach(&mut game).is_none() {
        assert!(
            game.now() < seconds(200.0) && !in_sight(&mut game, hunter, is_live_monster).is_empty()
        );
        game.say(hunter, "attack");
        game.advance(seconds(7.0));
    }
    let pile = out_of_reach(&mut game).unwrap();
    game.place(ada, pile * 1.2);
    let sheet = game.get::<Sheet>(ada);
    game.begin(ada, "home");
    game.settle(ada);

    assert_eq!((game.get::<Sheet>(ada), out_of_reach(&mut game)), (sheet, Some(pile)));
}

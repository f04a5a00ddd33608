use bevy_replicon::prelude::ToClients;
use farstep_shared::game::{character::Progress, protocol::snapshot::Walkers};

use super::*;

#[test]
fn a_thirty_metre_teleport_is_never_seen_between_its_ends_or_back_at_the_origin() {
    let origin = Vec2::new(0.0, 30.0);
    for forced in [false, true] {
        let mut game = Game::with(&QUICK);
        let (ada, bob) = (game.join_at("ada", origin), game.join("bob"));
        *game.weather(bob) =
            LinkConditions { delay: seconds(0.1), jitter: seconds(0.2), loss: 0.2, ..default() };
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
fn watchers_at_both_ends_are_right_within_a_tick() {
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
fn dying_at_each_step_of_each_route_gives_one_respawn_and_a_clear_screen() {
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
fn no_ending_leaves_a_portal_or_a_pose_on_any_client() {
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
fn a_watcher_who_hears_only_reliable_messages_sees_the_portal_of_one_who_walks_off_go() {
    // The walk begins on a step that has a snapshot, and on one that has none.
    for delay in 0..2 {
        let mut game = Game::new();
        let (ada, bob) = (game.join_at("ada", SHRINE), game.join_at("bob", SHRINE + 3.0));
        game.begin(ada, "home");
        game.until("the portal", |game| game.view(bob)["portals"] == 1);
        let lose_all = |mut walkers: ResMut<Messages<ToClients<Walkers>>>| walkers.clear();
        game.stage.server.add_systems(Update, lose_all);
        game.advance(delay * STEP);

        game.say(ada, "walk -140 130");
        game.advance(seconds(3.0));

        assert!(game.get::<Progress>(ada).walking);
        assert_eq!(game.view(bob)["portals"], 0);
    }
}

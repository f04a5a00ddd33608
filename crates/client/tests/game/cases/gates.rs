use farstep_client::teleport::Presence;

use super::*;

const RIDGE: Vec2 = Vec2::new(-800.0, -40.0);
/// Behind the gate on the ridge.
const BEHIND: Vec2 = Vec2::new(-800.0, -33.0);

fn steer(game: &mut Game, player: Player, way: Vec2) {
    game.world(player).trigger(GiveOrder(Order::Steer(way)));
}

fn sees(game: &mut Game, player: Player, name: &str) -> bool {
    !game.view(player)["nearby"][name].is_null()
}

#[test]
fn arriving_through_a_gate_or_logging_in_there_is_no_trip_back() {
    let mut game = Game::new();
    let ada = game.join_at("ada", arrival_of("haven_gate"));
    game.travel(ada, "enter haven_gate");
    game.advance(seconds(5.0));
    game.assert_at(ada, RIDGE);

    let in_the_opening = Vec2::new(-800.0, -37.1);
    game.place(ada, in_the_opening);
    game.log_out(ada);
    game.advance(seconds(1.0));
    game.rejoin(ada);
    game.advance(seconds(5.0));
    game.assert_at(ada, in_the_opening);
    assert_eq!(game.outcomes("gate"), ["arrived"]);
}

#[test]
fn steering_into_the_front_enters_but_a_path_through_it_or_steering_from_behind_does_not() {
    for delay in [0.0, 0.15].map(seconds) {
        let mut game = Game::new();
        let ada = game.join_at("ada", RIDGE);
        game.weather(ada).delay = delay;
        game.say(ada, "walk -800 -33");
        game.advance(seconds(2.0));
        game.assert_at(ada, BEHIND);
        steer(&mut game, ada, Vec2::NEG_Y);
        game.advance(seconds(1.2));
        assert!(game.outcomes("gate").is_empty());

        steer(&mut game, ada, Vec2::Y);
        game.expect(ada, "released");
        game.assert_at(ada, arrival_of("haven_gate"));
        assert_eq!(game.outcomes("gate"), ["arrived"]);
    }
}

#[test]
fn one_who_is_refused_is_told_once_and_walks_on() {
    let mut game = Game::new();
    let ada = game.join_at("ada", RIDGE);
    game.op("damage ada 1");
    steer(&mut game, ada, Vec2::Y * 0.3);
    game.advance(seconds(4.0));
    assert_eq!(game.outcomes("gate"), ["refused"]);
    assert_eq!(game.expect(ada, "teleport_refused")["reason"], "in_combat");
    assert!(game.place_of(ada).y > BEHIND.y - 0.5, "{}", game.place_of(ada));
}

#[test]
fn the_far_side_is_sent_only_to_those_in_front_of_the_nearest_gate() {
    let mut game = Game::new();
    game.join_at("bob", GROVE);
    game.join_at("cy", TIDEWATCH);
    let ada = game.join("ada");
    for (place, is_sent) in [(RIDGE, true), (BEHIND, false), (Vec2::new(-800.0, -100.0), false)] {
        game.place(ada, place);
        game.advance(seconds(1.0));
        assert_eq!(sees(&mut game, ada, "bob"), is_sent, "at {place}");
    }

    game.place(ada, RIDGE);
    game.say(ada, "walk -800 -43");
    game.advance(seconds(1.0));
    game.say(ada, "gate tidewatch");
    game.advance(seconds(0.3));
    assert_eq!(["bob", "cy"].map(|name| sees(&mut game, ada, name)), [false, true]);
    assert_eq!(point(&game.view(ada)["gates"]["opened/1"]), Vec2::new(-800.0, -46.0));
    game.advance(seconds(30.0));
    assert_eq!(["bob", "cy"].map(|name| sees(&mut game, ada, name)), [true, false]);
    assert_eq!(game.view(ada)["gates"].as_object().unwrap().len(), 1);
}

#[test]
fn watchers_on_both_sides_see_the_traveller_and_the_pup_step_through() {
    let mut game = Game::new();
    let ada = game.join_at("ada", RIDGE);
    let watchers = [game.join_at("bob", BEHIND), game.join_at("cy", Vec2::new(16.0, 27.0))];
    game.say(ada, "equip wolf_pup");
    game.advance(seconds(1.0));
    game.say(ada, "enter aurora_gate");
    let mut nearest = [[f32::MAX; 2]; 2];
    for _ in 0..40 {
        game.step();
        for ((watcher, gate), nearest) in
            watchers.into_iter().zip(["aurora_gate", "haven_gate"]).zip(&mut nearest)
        {
            let (gate, world) = (&CONTENT.catalogue.gates[gate], game.world(watcher));
            for (presence, at, is_ada) in
                world.query::<(&Presence, &Transform, Has<Identity>)>().iter(world)
            {
                let drawn = presence
                    .through_gate(at, Vec3::ZERO)
                    .map(|it| it.translation.distance(gate.at.position));
                nearest[usize::from(is_ada)] =
                    nearest[usize::from(is_ada)].min(drawn.unwrap_or(f32::MAX));
            }
        }
    }
    assert!(nearest.as_flattened().iter().all(|&metres| metres < 1.3), "{nearest:?}");
}

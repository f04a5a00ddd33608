//! Walks that end in an action, at any frame rate.

use bevy::prelude::*;
use farstep_client::{
    game::play::{
        approach::{Approach, MetGiver},
        log::MessageLog,
        player::GiveOrder,
    },
    teleport::OpenStationMenu,
};
use farstep_shared::{game::protocol::orders::Order, teleport::Gate};

use crate::harness::*;

/// Server steps to a frame: 20, 3 and 1 frames a second, and one in two seconds.
const PACES: [u32; 4] = [1, 7, 20, 40];

fn gate() -> Gate {
    CONTENT.catalogue.gates["haven_gate"].clone()
}

/// So far to the side of Haven's gate, and so far in front of it.
fn by_the_gate(aside: f32, ahead: f32) -> Vec2 {
    gate().entry().transform_point(Vec3::new(aside, 0.0, ahead)).xz()
}

/// Runs the game, with one frame of the player's in each `pace` steps. Returns each place that they passed.
fn play(game: &mut Game, player: Player, pace: u32, time: f32) -> Vec<Vec3> {
    let steps = (seconds(time).as_millis() / STEP.as_millis()) as u32;
    let trail = (1..=steps).map(|step| {
        game.weather(player).frozen = step % pace != 0;
        game.step();
        game.get::<Transform>(player).translation
    });
    let trail = trail.collect();
    game.weather(player).frozen = false;
    trail
}

#[derive(Resource, Default)]
struct Used(Vec<String>);

fn watch_what_is_used(world: &mut World) {
    world.init_resource::<Used>();
    world.add_observer(|it: On<OpenStationMenu>, mut used: ResMut<Used>| {
        used.0.push(it.0.to_string())
    });
    world.add_observer(|it: On<MetGiver>, mut used: ResMut<Used>| used.0.push(it.0.to_string()));
}

fn take_used(game: &mut Game, player: Player) -> Vec<String> {
    std::mem::take(&mut game.world(player).resource_mut::<Used>().0)
}

#[test]
fn a_gate_is_entered_from_any_side_at_any_frame_rate_and_never_through_its_back() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let starts = [(0.0, 14.0), (1.0, 2.0), (6.0, 0.0), (0.0, -2.0), (0.5, -6.0), (-5.0, -4.0)];
    for pace in PACES {
        for (aside, ahead) in starts {
            game.place(ada, by_the_gate(aside, ahead));
            game.world(ada).trigger(Approach::Gate(gate()));
            let trail = play(&mut game, ada, pace, 12.0);
            game.settle(ada);

            let story = format!("from {aside}, {ahead} at a frame in {pace} steps");
            assert!(!game.events(ada).contains(&"teleport_refused"), "{story}");
            assert!(game.place_of(ada).distance(arrival_of("aurora_ridge")) < 1.0, "{story}");
            let is_in_the_frame = |at: &Vec3| at.distance(gate().at.position) < 0.5;
            assert!(!trail.iter().any(is_in_the_frame), "{story}");
        }
    }
}

#[test]
fn steering_into_a_gate_enters_it_at_any_frame_rate() {
    let mut game = Game::new();
    let ada = game.join("ada");
    for pace in PACES {
        for ahead in [2.0, 3.0, 7.0, 10.0] {
            game.place(ada, by_the_gate(0.0, ahead));
            play(&mut game, ada, pace, 2.0);
            game.world(ada).trigger(GiveOrder(Order::Steer(gate().entry().forward().xz())));
            play(&mut game, ada, pace, 14.0);
            game.settle(ada);

            let story = format!("from {ahead} m at a frame in {pace} steps");
            assert!(!game.events(ada).contains(&"teleport_refused"), "{story}");
            assert!(game.place_of(ada).distance(arrival_of("aurora_ridge")) < 1.0, "{story}");
        }
    }
}

#[test]
fn a_station_and_a_giver_are_used_once_the_server_has_the_player_in_reach() {
    let mut game = Game::new();
    let ada = game.join("ada");
    watch_what_is_used(game.world(ada));
    game.weather(ada).delay = seconds(0.15);
    for pace in PACES {
        game.place(ada, HOME);
        game.world(ada).trigger(Approach::Giver("keepers_errand".into()));
        while game.world(ada).resource::<Used>().0.is_empty() {
            assert!(game.now() < seconds(200.0), "never met, at a frame in {pace} steps");
            play(&mut game, ada, pace, STEP.as_secs_f32() * pace as f32);
        }
        let keeper = CONTENT.catalogue.quests["keepers_errand"].giver_stands.position;
        assert!(game.place_of(ada).distance(keeper.xz()) < 4.0);

        game.world(ada).trigger(Approach::Station("haven_tree".into()));
        play(&mut game, ada, pace, 20.0);
        assert_eq!(take_used(&mut game, ada), ["keepers_errand", "haven_tree"]);
    }
}

#[test]
fn speaking_on_the_way_changes_nothing_but_another_walk_or_a_cast_calls_it_off() {
    let mut game = Game::new();
    let ada = game.join("ada");
    watch_what_is_used(game.world(ada));
    for (line, is_used) in [("say on my way", true), ("walk 22 16", false), ("home", false)] {
        game.place(ada, Vec2::new(5.0, 5.0));
        game.world(ada).trigger(Approach::Station("haven_tree".into()));
        game.advance(seconds(0.5));
        game.say(ada, line);
        game.advance(seconds(12.0));
        assert_eq!(!take_used(&mut game, ada).is_empty(), is_used, "{line}");
    }
    assert_eq!(game.outcomes("home"), ["arrived"]);
}

#[test]
fn a_player_who_cannot_get_there_is_told() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let mut in_the_pyramid = gate();
    in_the_pyramid.at.position = Vec3::new(0.0, 9.0, 850.0);
    game.place(ada, Vec2::new(0.0, 830.0));
    game.world(ada).trigger(Approach::Gate(in_the_pyramid));
    game.advance(seconds(15.0));

    let log = &game.world(ada).resource::<MessageLog>().entries;
    assert_eq!(log.iter().filter(|it| it.text == "You can't find a way there.").count(), 1);
    assert!(game.outcomes("gate").is_empty());
}

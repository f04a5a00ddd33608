//! A gate to another world passes the checks of any gate.

use std::time::Duration;

use bevy::prelude::*;
use farstep_client::{game::preferences::Quality, teleport::Transition};

use super::gates::{MOST_CHANGE, SIZE, THRESHOLD, Trip, compare_views, hold_still, stance};
use crate::{harness::*, latency::ROUND_TRIPS, theatre::Theatre};

/// Ada stands before Haven's gate in `east`. Beyond it are Cy in `west`, and Bob, in another spot, in `east`.
fn before_a_gate_to_the_west() -> Theatre {
    let game = Game::realm(&["east", "west"], &[], 1);
    let theatre = Theatre::of(game, REALM_CONTENT.clone(), SIZE, Quality::Low);
    hold_still(theatre, |theatre| {
        let spot = stance("aurora_gate").transform_point(Vec3::new(1.0, 0.0, -5.0));
        theatre.at("west").join_at("cy", spot.xz());
        theatre.at("east");
    })
}

#[test]
fn it_shows_what_a_camera_in_that_world_sees() {
    let mut theatre = before_a_gate_to_the_west();
    let ada = theatre.ada;
    let errors = compare_views(&mut theatre, ["haven_gate", "aurora_gate"], |theatre| {
        theatre.travel(ada, "enter haven_gate");
        theatre.advance(seconds(2.0));
    });
    println!("{errors:?}");
    assert!(errors.iter().all(|&error| error <= MOST_CHANGE), "{errors:?}");
}

#[test]
fn the_step_through_has_no_black_no_missing_cell_and_no_seam() {
    let mut theatre = before_a_gate_to_the_west();
    let (ada, trip) = (theatre.ada, Trip::film(&mut theatre, "haven_gate"));
    assert!(trip.at_the_swap <= MOST_CHANGE && trip.loaded_later < 0.005, "{trip:?}");
    assert_eq!((trip.black_frames, theatre.world_of(ada)), (0, Some("west")));
}

/// From contact to control. No frame on the way may be darkened at all.
fn glide_through(theatre: &mut Theatre, gate: &str) -> Duration {
    let ada = theatre.ada;
    theatre.forget_events(ada);
    theatre.say(ada, &format!("enter {gate}"));
    let contact = theatre.now() + STEP;
    theatre.until("control", |game| {
        assert_eq!(game.world(ada).resource::<Transition>().cover(), 0.0, "through {gate}");
        game.events(ada).contains(&"released")
    });
    assert_eq!(theatre.world_of(ada), Some("west"));
    theatre.now() - contact
}

#[test]
fn a_standing_or_an_opened_gate_takes_at_most_1200_ms_and_three_round_trips_with_no_fade() {
    let game = Game::realm(&["east", "west"], &["gate.lifetime=10s"], 1);
    let mut theatre = Theatre::of(game, REALM_CONTENT.clone(), SIZE / 3, Quality::Low);
    let ada = theatre.ada;
    theatre.draw(false);
    for rune in ["law", "air", "fire", "earth"] {
        theatre.op(&format!("give ada {rune}_rune 500"));
    }
    for (round_trip, number) in ROUND_TRIPS.into_iter().zip(1..) {
        theatre.weather(ada).delay = round_trip / 2;
        for gate in ["haven_gate".into(), format!("opened/{number}")] {
            if gate == "haven_gate" {
                theatre.place(ada, THRESHOLD);
            } else {
                theatre.say(ada, "gate tidewatch");
            }
            theatre.advance(seconds(6.0));
            let taken = glide_through(&mut theatre, &gate);
            println!("{gate}: {taken:?} at {round_trip:?}");
            assert!(taken <= seconds(1.2) + 3 * round_trip, "{gate}: {taken:?} at {round_trip:?}");
            theatre.travel(ada, "cast elderwood");
        }
    }
}

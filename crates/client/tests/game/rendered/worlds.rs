//! A gate to another world passes the checks of any gate.

use bevy::prelude::*;
use farstep_client::{game::preferences::Quality, teleport::LocalTraveller};

use super::gates::{MOST_CHANGE, SIZE, Trip, compare_views, hide_the_frames, hold_still, stance};
use crate::{harness::*, theatre::Theatre};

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
    theatre.draw(false);
    let ada = theatre.ada;
    theatre.say(ada, "unequip wolf_pup");
    theatre.advance(seconds(1.5));
    theatre.hide::<With<LocalTraveller>>();
    hide_the_frames(&mut theatre);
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

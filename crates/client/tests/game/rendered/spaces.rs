//! Gates from one space into another, and the camera indoors.

use bevy::prelude::*;
use farstep_client::{game::preferences::Quality, teleport::GateCamera};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        world::{CEILING, Ground},
    },
    teleport::Space,
};

use super::gates::{MOST_CHANGE, Trip, compare_views, held_still};
use crate::{harness::*, theatre::Theatre};

/// Ada stands before the inn's door. Cy is inside, at coordinates that are in Central Haven too.
fn on_the_porch(quality: Quality) -> Theatre {
    let mut theatre = held_still(quality, |_| ());
    theatre.draw(false);
    let (ada, cy) = (theatre.ada, theatre.join("cy"));
    theatre.place_in(cy, "inn", Vec2::new(16.0, 25.0));
    theatre.place(ada, arrival_of("inn_porch"));
    theatre.advance(seconds(2.0));
    theatre.draw(true);
    theatre
}

#[test]
fn a_door_shows_what_a_camera_in_the_other_space_sees() {
    for quality in [Quality::Low, Quality::High] {
        let mut theatre = on_the_porch(quality);
        let ada = theatre.ada;
        let errors = compare_views(&mut theatre, ["inn_door", "inn_exit"], |theatre| {
            theatre.place_in(ada, "inn", arrival_of("inn"))
        });
        println!("{quality:?}: {errors:?}");
        assert!(errors.iter().all(|&error| error <= MOST_CHANGE), "{errors:?} at {quality:?}");
    }
}

#[test]
fn a_trip_into_another_space_has_no_black_no_missing_cell_and_no_seam_either_way() {
    for quality in [Quality::Low, Quality::High] {
        let mut theatre = on_the_porch(quality);
        for gate in ["inn_door", "inn_exit"] {
            let trip = Trip::film(&mut theatre, gate);
            assert!(trip.at_the_swap <= MOST_CHANGE && trip.loaded_later < 0.005, "{trip:?}");
            assert_eq!(trip.black_frames, 0);
        }
    }
}

#[test]
fn indoors_the_camera_stays_in_the_room_and_in_sight_of_the_character() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    let corners = [("inn", [2.5, 32.0]), ("inn", [31.5, 5.0]), ("undercroft", [10.5, 27.0])];
    for (space, place) in corners {
        theatre.place_in(ada, space, place.into());
        for key in [KeyCode::ArrowLeft, KeyCode::ArrowUp, KeyCode::ArrowRight, KeyCode::ArrowDown]
            .repeat(2)
        {
            for _ in 0..12 {
                theatre.press(key, 4);
                let head = theatre.place_of(ada);
                let world = theatre.client();
                let eye = world
                    .query_filtered::<&Transform, With<GateCamera>>()
                    .single(world)
                    .unwrap()
                    .translation;
                let plan = world.resource::<Ground>().land.floor_plan().unwrap();
                assert!(
                    plan.first_wall(head, eye.xz()).is_none() && (1.0..CEILING).contains(&eye.y),
                    "{eye} from {head}"
                );
            }
        }
    }
}

#[test]
fn two_hundred_trips_between_spaces_leave_as_many_entities_and_assets_as_ten() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    // They wander in and out of sight.
    theatre.server().resource_mut::<Catalogue>().monsters.clear();
    theatre.place(ada, arrival_of("inn_porch"));
    let mut after = |trips: usize| {
        for gate in ["inn_door", "inn_exit"].into_iter().cycle().take(trips) {
            theatre.travel(ada, &format!("enter {gate}"));
        }
        theatre.advance(seconds(3.0));
        let placed = |world: &mut World| world.query::<&Space>().iter(world).count();
        let client = theatre.client();
        let meshes = client.query::<&Mesh3d>().iter(client).count();
        (placed(theatre.server()), placed(theatre.client()), meshes, theatre.count_assets())
    };
    assert_eq!(after(10), after(190));
}

//! The camera always keeps a usable view.

use bevy::prelude::*;
use farstep_client::{
    game::{preferences::Quality, view::ViewSystems},
    teleport::{GateCamera, LocalTraveller},
};

use super::gates::{THRESHOLD, hide_the_hud, stance};
use crate::{
    harness::*,
    theatre::{Theatre, differences},
};

const SIZE: UVec2 = UVec2::new(320, 180);

/// The share of the picture that these entities are seen in.
fn share_of(theatre: &mut Theatre, entities: &[Entity]) -> f32 {
    theatre.client().resource_mut::<Time<Virtual>>().pause();
    theatre.draw(true);
    let pictures = [Visibility::Hidden, Visibility::Inherited].map(|visibility| {
        for &entity in entities {
            theatre.client().entity_mut(entity).insert(visibility);
        }
        theatre.advance(2 * STEP);
        theatre.picture()
    });
    theatre.draw(false);
    theatre.client().resource_mut::<Time<Virtual>>().unpause();
    differences(&pictures[0], &pictures[1]).len() as f32 / SIZE.element_product() as f32
}

fn share_of_the_player(theatre: &mut Theatre) -> f32 {
    let world = theatre.client();
    let player = world.query_filtered::<Entity, With<LocalTraveller>>().single(world).unwrap();
    share_of(theatre, &[player])
}

/// Its arch, and its opening with its rim.
fn share_of_the_gate(theatre: &mut Theatre, gate: &str) -> f32 {
    let world = theatre.client();
    let mut models =
        world.query_filtered::<(Entity, &GlobalTransform, Option<&Name>), With<Mesh3d>>();
    let parts = models.iter(world).filter(|(_, at, name)| {
        at.translation().distance(stance(gate).translation) < 0.01
            && name.is_none_or(|name| name.as_str() != "Gate light")
    });
    let parts: Vec<_> = parts.map(|(entity, ..)| entity).collect();
    assert_eq!(parts.len(), 2);
    share_of(theatre, &parts)
}

/// About a quarter of a turn.
fn turn(theatre: &mut Theatre) {
    theatre.press(KeyCode::ArrowRight, 16);
    theatre.advance(seconds(0.3));
}

#[test]
fn the_view_is_open_after_a_gate_and_beside_anything_that_is_built() {
    let mut theatre = Theatre::new(&["transition.min_black=0s"], SIZE, Quality::Low);
    let ada = theatre.ada;
    theatre
        .client()
        .resource_mut::<Schedules>()
        .add_systems(Update, hide_the_hud.after(ViewSystems::Draw));
    theatre.draw(false);
    theatre.place(ada, THRESHOLD);
    theatre.advance(seconds(1.0));

    for (near, far) in [("haven_gate", "aurora_gate"), ("aurora_gate", "haven_gate")] {
        theatre.travel(ada, &format!("enter {near}"));
        let behind = share_of_the_gate(&mut theatre, far);
        (0..2).for_each(|_| turn(&mut theatre));
        let ahead = share_of_the_gate(&mut theatre, far);
        println!("{far}: {behind} of the view on arrival, and {ahead} when looked at");
        assert!(behind < 0.005 && ahead > 0.03);
    }

    let against_the_pyramid = Vec2::new(5.0, 837.4);
    let against_a_house = Vec2::new(20.4, 0.0);
    let under_a_terrace = FROSTPEAK + Vec2::new(14.6, -21.0);
    for place in [against_the_pyramid, against_a_house, under_a_terrace] {
        theatre.place(ada, place);
        for _ in 0..4 {
            turn(&mut theatre);
            let share = share_of_the_player(&mut theatre);
            let world = theatre.client();
            let eye = world.query_filtered::<&Transform, With<GateCamera>>().single(world).unwrap();
            println!("{place}: the player is {share} of the view from {}", eye.translation);
            assert!((0.004..0.04).contains(&share));
        }
    }
}

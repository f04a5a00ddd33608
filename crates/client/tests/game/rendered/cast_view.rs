//! The disc under a caster shows the destination, live: to the caster alone, and only once it is warm.

use std::time::Duration;

use bevy::prelude::*;
use farstep_client::game::{play::streaming::CellJobs, preferences::Quality};
use farstep_shared::game::character::Identity;

use crate::{harness::*, theatre::Theatre};

/// The player is in Elderwood, and a magenta wall stands round the hearth in Central Haven.
fn far_from_a_marked_home() -> (Theatre, Entity) {
    let mut theatre = Theatre::new(&["home.cast=20s"], UVec2::new(480, 270), Quality::Low);
    let ada = theatre.ada;
    theatre.draw(false);
    theatre.place(ada, ELDERWOOD);
    theatre.advance(seconds(15.0));
    let at = Transform::from_translation(CONTENT.catalogue.origins.home.position);
    let wall = build_a_wall(theatre.client(), at);
    (theatre, wall)
}

fn build_a_wall(world: &mut World, place: impl Bundle) -> Entity {
    let paint = StandardMaterial {
        base_color: Color::srgb(1.0, 0.0, 1.0),
        unlit: true,
        cull_mode: None,
        ..default()
    };
    let wall = (
        Mesh3d(world.add_asset(Cuboid::from_length(10.0))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(paint)),
        place,
    );
    world.spawn(wall).id()
}

fn magenta_after(theatre: &mut Theatre, time: Duration) -> usize {
    theatre.advance(time);
    theatre.draw(true);
    theatre.advance(3 * STEP);
    let picture = theatre.picture();
    theatre.draw(false);
    let is_magenta = |[red, green, blue]: [u8; 3]| red.min(blue) > green.saturating_add(90);
    picture.pixels().filter(|pixel| is_magenta(pixel.0)).count()
}

#[test]
fn the_disc_shows_what_is_at_the_destination_now_until_the_cast_ends() {
    let (mut theatre, wall) = far_from_a_marked_home();
    let ada = theatre.ada;
    theatre.begin(ada, "home");
    let shown = magenta_after(&mut theatre, seconds(14.0));
    assert!(shown > 300, "{shown} pixels");

    theatre.client().entity_mut(wall).insert(Visibility::Hidden);
    assert_eq!(magenta_after(&mut theatre, STEP), 0);
    theatre.client().entity_mut(wall).insert(Visibility::Inherited);
    theatre.say(ada, "stop");
    assert_eq!(magenta_after(&mut theatre, seconds(1.0)), 0);
}

#[test]
fn the_disc_stays_veiled_while_the_destination_is_cold() {
    let (mut theatre, _) = far_from_a_marked_home();
    let ada = theatre.ada;
    theatre.client().insert_resource(CellJobs::Paced(Duration::from_secs(3600)));
    theatre.begin(ada, "home");
    assert_eq!(magenta_after(&mut theatre, seconds(14.0)), 0);
}

#[test]
fn a_bystander_sees_nothing_of_the_destination() {
    let (mut theatre, _) = far_from_a_marked_home();
    let bob = theatre.join_at("Bob", ELDERWOOD + Vec2::X * 2.0);
    theatre.begin(bob, "home");
    assert_eq!(magenta_after(&mut theatre, seconds(14.0)), 0);
}

#[test]
fn the_disc_of_a_cast_to_another_world_shows_that_world_and_not_this_one() {
    let game = Game::realm(&["east", "west"], &["recall.cast=20s"], 1);
    let mut theatre = Theatre::of(game, REALM_CONTENT.clone(), UVec2::new(480, 270), Quality::Low);
    let ada = theatre.ada;
    theatre.draw(false);
    theatre.at("west").join_at("bob", TIDEWATCH);
    theatre.at("east").join_at("cy", TIDEWATCH);
    theatre.op("skill ada magic 58");
    theatre.place(ada, TIDEWATCH);
    theatre.say(ada, "mark Docks");
    theatre.advance(seconds(0.5));
    theatre.place(ada, ELDERWOOD);
    theatre.begin(ada, "recall Docks");
    theatre.advance(seconds(10.0));

    let world = theatre.client();
    let mut things = world.query::<(Entity, &Identity)>();
    let players = things.iter(world).filter_map(|(entity, identity)| match identity {
        Identity::Player(name) if name.as_str() != "ada" => Some((name.to_string(), entity)),
        _ => None,
    });
    let [(name, bob)] = players.collect::<Vec<_>>().try_into().unwrap();
    assert_eq!(name, "bob");
    build_a_wall(world, ChildOf(bob));
    let shown = magenta_after(&mut theatre, seconds(4.0));
    assert!(shown > 300, "{shown} pixels");
    theatre.say(ada, "stop");
    assert_eq!(magenta_after(&mut theatre, seconds(1.0)), 0);
}

//! Swaps the content of a running server.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        content::{Content, Faults, Source},
        world::Ground,
    },
    teleport::Registry,
};

use super::travel::LANDING_RADIUS;
use crate::teleport::Traveller;

#[derive(Resource)]
pub(super) struct ContentSource(pub Source);

/// Reads the files off the simulation's thread. `answer` gets the warnings, or why the old content
/// was kept.
pub(super) fn reload(
    world: &mut World,
    answer: impl FnOnce(&mut World, Result<Faults, String>) + Send + 'static,
) {
    let source = world.resource::<ContentSource>().0.clone();
    let island = world.resource::<Ground>().island.clone();
    let read = move || {
        let Content { atlas, catalogue, ground, warnings } =
            source.load().map_err(|faults| faults.to_string())?;
        if ground.island.fingerprint != island.fingerprint {
            return Err("it changes terrain or props, which takes a restart, and new files for every player".into());
        }
        // The running island has its cells built already.
        let ground = Ground::new(island, &atlas, &catalogue);
        Ok((atlas, (catalogue, ground, warnings)))
    };
    Registry::load(world, read, |world, loaded| {
        let result = loaded.map(|(catalogue, ground, warnings)| {
            step_aside(world, &ground);
            world.insert_resource(catalogue);
            world.insert_resource(ground);
            warnings
        });
        answer(world, result);
    });
}

/// A new station may stand where a player does.
fn step_aside(world: &mut World, ground: &Ground) {
    for mut transform in world.query_filtered::<&mut Transform, With<Traveller>>().iter_mut(world) {
        if let Ok(free) = ground.nearest_footing(transform.translation, LANDING_RADIUS) {
            transform.translation = free;
        }
    }
}

//! Swaps the content of a running server.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        content::{Content, Faults, Source},
        world::Ground,
    },
    teleport::Registry,
};

use thiserror::Error;

use crate::game::play::travel::landing;

#[derive(Resource)]
pub(super) struct ContentSource(pub Source);

/// The registry's loader passes the cause on as words.
#[derive(Debug, Error)]
#[error("the old content stays.\n{0}")]
pub struct NotReloaded(String);

/// Reads the files off the simulation's thread. `answer` gets the warnings, or why the old content
/// was kept.
pub(super) fn reload(
    world: &mut World,
    answer: impl FnOnce(&mut World, Result<Faults, NotReloaded>) + Send + 'static,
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
            world.insert_resource(catalogue);
            world.insert_resource(ground);
            landing::step_aside(world);
            warnings
        });
        answer(world, result.map_err(NotReloaded));
    });
}

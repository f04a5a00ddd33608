//! Swaps the content of a running server.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        content::{Faults, Shelf, Source},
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
        let mut content = source.load().map_err(|faults| faults.to_string())?;
        if content.ground.island.fingerprint != island.fingerprint {
            return Err("it changes terrain or props, which takes a restart".into());
        }
        // The running island has its cells built already.
        content.ground = Ground::new(island, &content.atlas, &content.catalogue);
        Ok((content.atlas.clone(), content))
    };
    Registry::load(world, read, |world, loaded| {
        let result = loaded.map(|content| {
            let warnings = content.warnings.clone();
            Registry::install_extras(world, content.extras.clone());
            world.insert_resource(content.catalogue.clone());
            world.insert_resource(content.ground.clone());
            world.resource_mut::<Shelf>().replace(content);
            landing::step_aside(world);
            warnings
        });
        answer(world, result.map_err(NotReloaded));
    });
}

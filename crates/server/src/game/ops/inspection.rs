//! Reads the whole store after a start, beside play.

use bevy::prelude::*;
use farstep_shared::game::content::SharedContent;

use super::{metrics::Metrics, strays::Strays};
use crate::game::{
    play::names,
    store::{Store, StoreError, clock::WallClock},
};

/// Logs any damage, and what is saved that the content lacks. The names go first, since players may wait for those.
pub(in crate::game) fn plugin(app: &mut App) {
    names::when_known(app.world_mut(), |world, _| inspect(world));
}

fn inspect(world: &mut World) {
    let (store, now) = (world.resource::<Store>(), world.resource::<WallClock>().now());
    let (archive, census) = (store.archive(), store.census(now));
    let content = world.resource::<SharedContent>().content();
    let metrics = world.resource::<Metrics>().clone();
    let work = move || match archive.finish_opening().and_then(|()| Strays::find(census, &content))
    {
        Ok(strays) => strays.log(),
        Err(cause @ StoreError::Corrupt(_)) => {
            metrics.note_damage(true);
            error!(%cause, "the save is damaged");
        }
        Err(cause) => warn!(%cause, "the saves could not be compared with the content"),
    };
    world.resource_mut::<Store>().job(work, |_, ()| ());
}

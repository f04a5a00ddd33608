//! Deletes a character so that nothing readable of it is left, and nothing for the next one of its name to inherit.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{name::PlayerName, sheet::Sheet};

use super::{
    admin_log::{self, PATIENCE},
    archive::ActionError,
    chronicle::Chronicle,
    clock::WallClock,
    deletion::Deletion,
    handle::Store,
    parties,
    record::{Record, StoreError},
    saving::SaveNow,
};
use crate::game::play::{
    admin_actions::{ActionNumber, AdminAction, AdminActions},
    ban::Ban,
    step::GameSystems,
};

pub(in crate::game) fn plugin(app: &mut App) {
    app.init_resource::<Unscrubbed>()
        .add_observer(clear_names)
        .add_systems(FixedUpdate, scrub.in_set(GameSystems::Confer));
}

/// What is known of the character that is to go.
pub enum Doomed {
    /// It has just left the world, with this ban.
    Fetched(Option<Ban>),
    /// It cannot be read.
    Damaged,
    /// An earlier release has deleted it, and left its names in the log.
    Gone,
}

/// A character has been deleted. The error is why bytes of it may still be on the disk.
pub type Scrubbed = Result<(), StoreError>;

type Then = Box<dyn FnOnce(&mut World, Result<Scrubbed, ActionError>) + Send + Sync>;

/// Deletions that wait for the ignore lists that they have changed to be saved.
#[derive(Resource, Default)]
struct Unscrubbed(Vec<Waiting>);

struct Waiting {
    deletion: Deletion,
    /// When every world has heard of it.
    heard: Duration,
    then: Then,
}

/// The name must be withheld until `then` is called.
pub fn delete(
    world: &mut World,
    name: PlayerName,
    doomed: Doomed,
    then: impl FnOnce(&mut World, Result<Scrubbed, ActionError>) + Send + Sync + 'static,
) {
    match doomed {
        Doomed::Damaged | Doomed::Gone => carry_out(world, name, doomed, Box::new(then)),
        Doomed::Fetched(_) => {
            admin_log::when_released(world, name.key(), |world, released| match released {
                Ok(()) => carry_out(world, name, doomed, Box::new(then)),
                Err(why) => then(world, Err(why)),
            })
        }
    }
}

fn carry_out(world: &mut World, name: PlayerName, doomed: Doomed, then: Then) {
    let (store, now) = (world.resource::<Store>(), world.resource::<WallClock>().now());
    let (archive, census) = (store.archive(), store.census(now));
    let (latest, wait) = (world.resource::<AdminActions>().latest(), archive.propagation_time());
    let elapsed = world.resource::<Time>().elapsed();
    let ban_of_name = world.resource::<AdminActions>().ban_of_name(&name, elapsed);
    let work = move || -> Result<_, ActionError> {
        let ban = match doomed {
            Doomed::Fetched(ban) => ban,
            Doomed::Gone => ban_of_name,
            Doomed::Damaged => {
                let key = name.key();
                let row = census.visit(|_, _| ())?.into_iter().find(|it| it.key == key.as_str());
                row.and_then(|row| row.ban()?.after(now.since(row.saved_at)))
            }
        };
        let deletion =
            Deletion::plan(&name, ban, &archive.admin_actions(ActionNumber::default(), now)?);
        parties::expel(&archive, &deletion.names)?;
        archive.delete(&deletion, now)?;
        Ok((deletion, archive.admin_actions(latest, now)?))
    };
    world.resource_mut::<Store>().job(work, move |world, outcome| match outcome {
        Ok((deletion, news)) => {
            admin_log::enact(world, news);
            world.flush();
            let heard = world.resource::<Time>().elapsed() + wait;
            world.resource_mut::<Unscrubbed>().0.push(Waiting { deletion, heard, then });
        }
        Err(why) => then(world, Err(why)),
    });
}

fn clear_names(
    action: On<AdminAction>,
    mut commands: Commands,
    sheets: Query<(Entity, &mut Sheet, &mut Chronicle)>,
) {
    let AdminAction::Deleted(tombstone) = &*action else { return };
    for (character, mut sheet, mut chronicle) in sheets {
        chronicle.forget(|name| tombstone.covers(name));
        if sheet.ignored.iter().any(|name| tombstone.covers(name)) {
            sheet.ignored.retain(|name| !tombstone.covers(name));
            commands.trigger(SaveNow(character));
        }
    }
}

fn scrub(time: Res<Time>, mut store: ResMut<Store>, mut unscrubbed: ResMut<Unscrubbed>) {
    let (now, backlog) = (time.elapsed(), store.backlog());
    let is_due = |Waiting { deletion, heard, .. }: &mut Waiting| {
        let is_named = |record: &Record| {
            let mut others = record.history.unwritten.iter().filter_map(|it| it.by.player());
            !record.sheet.ignored.is_disjoint(&deletion.names)
                || others.any(|it| deletion.names.contains(&it.key()))
        };
        let is_clean = || !backlog.unwritten().iter().any(|it| is_named(it));
        *heard <= now && (*heard + PATIENCE <= now || is_clean())
    };
    for Waiting { deletion, then, .. } in unscrubbed.0.extract_if(.., is_due) {
        let archive = store.archive();
        store.job(move || archive.scrub(&deletion), |world, scrubbed| then(world, Ok(scrubbed)));
    }
}

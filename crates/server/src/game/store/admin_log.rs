//! Logs admin actions, and learns of those that other worlds have made.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::name::NameKey;

use super::{
    acks::Released, archive::ActionError, clock::WallClock, handle::Store, record::StoreError,
};
use crate::game::play::{
    admin_actions::{AdminAction, AdminActions, LoggedAction},
    step::GameSystems,
};

/// How long an admin action waits for its character's last save.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);

pub(in crate::game) fn plugin(app: &mut App) {
    app.init_resource::<Postponed>()
        .add_observer(|released: On<Released>, mut postponed: ResMut<Postponed>| {
            let due = postponed.0.iter_mut().filter(|it| it.character == released.0);
            due.for_each(|it| it.is_released = true);
        })
        .add_systems(FixedUpdate, resume.in_set(GameSystems::Confer));
}

type Then = Box<dyn FnOnce(&mut World, Result<(), ActionError>) + Send + Sync>;

#[derive(Resource, Default)]
struct Postponed(Vec<Waiting>);

struct Waiting {
    character: NameKey,
    is_released: bool,
    deadline: Duration,
    then: Then,
}

/// Calls `then` once the admin action is saved and in force. If it concerns a character, that must have just
/// left the world, and its name must be withheld.
pub fn record_action(
    world: &mut World,
    action: AdminAction,
    then: impl FnOnce(&mut World, Result<(), ActionError>) + Send + Sync + 'static,
) {
    let Some(character) = action.character().map(|name| name.key()) else {
        return record(world, action, Box::new(then));
    };
    when_released(world, character, |world, released| match released {
        Ok(()) => record(world, action, Box::new(then)),
        Err(why) => then(world, Err(why)),
    });
}

/// Calls `then` once the store has let go of a character that has just left the world.
pub(super) fn when_released(
    world: &mut World,
    character: NameKey,
    then: impl FnOnce(&mut World, Result<(), ActionError>) + Send + Sync + 'static,
) {
    let (deadline, then) = (world.resource::<Time>().elapsed() + PATIENCE, Box::new(then));
    let waiting = Waiting { character, is_released: false, deadline, then };
    world.resource_mut::<Postponed>().0.push(waiting);
}

fn resume(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    let postponed = &mut world.resource_mut::<Postponed>().into_inner().0;
    let due: Vec<_> = postponed.extract_if(.., |it| it.is_released || it.deadline <= now).collect();
    for Waiting { is_released, then, .. } in due {
        if is_released {
            then(world, Ok(()));
        } else {
            let failure = world.resource::<Store>().backlog().failure();
            then(world, Err(failure.map_or(ActionError::InUse, ActionError::Store)));
        }
    }
}

fn record(world: &mut World, action: AdminAction, then: Then) {
    let (archive, now) = (world.resource::<Store>().archive(), world.resource::<WallClock>().now());
    let latest = world.resource::<AdminActions>().latest();
    let work = move || {
        archive.record_action(&action, now).and_then(|()| Ok(archive.admin_actions(latest, now)?))
    };
    world.resource_mut::<Store>().job(work, |world, news| {
        let outcome = news.map(|news| enact(world, news));
        then(world, outcome);
    });
}

/// Calls `then` once every admin action that has been made so far is in force here.
pub fn catch_up(
    world: &mut World,
    then: impl FnOnce(&mut World, Result<(), StoreError>) + Send + 'static,
) {
    let (archive, now) = (world.resource::<Store>().archive(), world.resource::<WallClock>().now());
    let latest = world.resource::<AdminActions>().latest();
    world.resource_mut::<Store>().job(
        move || archive.admin_actions(latest, now),
        |world, news| {
            let outcome = news.map(|news| enact(world, news));
            then(world, outcome);
        },
    );
}

pub(super) fn enact(world: &mut World, news: Vec<LoggedAction>) {
    let now = world.resource::<Time>().elapsed();
    for logged in news {
        if world.resource_mut::<AdminActions>().apply(logged.clone(), now) {
            world.trigger(logged.action);
        }
    }
}

//! The changes that wait for the store.

use bevy::prelude::*;
use farstep_shared::game::party::PartyError;

use super::draft::Draft;

/// What a change does when the store fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFailure {
    /// It ends with [`PartyError::Unsaved`]. If only the store's answer was lost, it has been saved all the same.
    GiveUp,
    /// It is tried until it is saved, or the server stops. So it may be run on top of its own write, and must then change
    /// nothing.
    Retry,
}

pub struct Change {
    pub edit: Box<dyn Fn(&mut Draft) -> Result<(), PartyError> + Send + Sync>,
    pub then: Box<dyn FnOnce(&mut World, Result<(), PartyError>) + Send + Sync>,
    pub on_failure: OnFailure,
}

/// Oldest first.
#[derive(Resource, Default)]
pub struct Changes(pub Vec<Change>);

/// Runs `edit` on the newest parties, and saves what it changes unless it fails. `then` is called in a later step, once
/// [`Parties`](super::Parties) shows the outcome.
///
/// `edit` runs again whenever another world has written first.
pub fn change(
    world: &mut World,
    on_failure: OnFailure,
    edit: impl Fn(&mut Draft) -> Result<(), PartyError> + Send + Sync + 'static,
    then: impl FnOnce(&mut World, Result<(), PartyError>) + Send + Sync + 'static,
) {
    let change = Change { edit: Box::new(edit), then: Box::new(then), on_failure };
    world.resource_mut::<Changes>().0.push(change);
}

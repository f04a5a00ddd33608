//! Asking for a character that may not be in the world.
//!
//! A character is in memory once or not at all. Logins and operators both work on that one copy, so
//! neither can overwrite what the other did.

use std::{
    collections::{BTreeMap, VecDeque},
    error::Error,
    sync::Arc,
};

use bevy::prelude::*;
use farstep_shared::game::{
    name::{NameKey, PlayerName},
    realm::WorldCard,
    secret::Digest,
};
use thiserror::Error;

use super::{account::Proof, ban::Ban, roster::Roster};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Claimants>();
}

/// Why a character is wanted. A realm weighs this before it lets a world have one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimReason {
    /// To look at it, which takes it from nobody.
    Reading,
    /// For an operator to change it.
    Editing,
    Login(Proof),
    /// With the digest of a ticket.
    Crossing(Proof, Digest),
}

/// Why a character could not be fetched. Only a realm has any reason but the first.
#[derive(Clone, Debug, Error)]
pub enum Unavailable {
    #[error("{0}")]
    Unreadable(Arc<dyn Error + Send + Sync>),
    #[error("the database is out of reach")]
    NoDatabase,
    /// With its name as it is spelt.
    #[error("the world {} has it, and is {}", .1.name, .1.state.word())]
    Elsewhere(PlayerName, WorldCard),
    /// With a world that has room, if there is one.
    #[error("this world is draining; ask another")]
    Draining(Option<WorldCard>),
    #[error("this world is full")]
    Full,
    #[error("it is banned")]
    Banned(Ban),
    #[error("it has another key")]
    WrongKey,
    #[error("its name looks like another's")]
    LookAlike,
    #[error("its ticket is no good")]
    BadTicket,
}

/// On a character that has been fetched in the middle of a crossing: what it carries besides its save.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct HandoffState(pub String);

/// Someone waits for a character that is not in the world. Spawn it if it may be had, and then call
/// [`finish`].
#[derive(Event)]
pub struct Wanted(pub PlayerName, pub ClaimReason);

type Found = Result<Option<Entity>, Unavailable>;

struct Claimant {
    name: PlayerName,
    reason: ClaimReason,
    answer: Box<dyn FnOnce(&mut World, Found) + Send + Sync>,
}

/// One at a time for each name, since each has its own reason.
#[derive(Resource, Default)]
struct Claimants(BTreeMap<NameKey, Queue>);

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Claimant>,
    is_fetching: bool,
    is_withheld: bool,
}

/// Calls `answer` with the character of this name, at once if it is in the world and otherwise when it
/// has been fetched. It gets `None` if there is no such character.
pub fn claim(
    world: &mut World,
    name: &PlayerName,
    reason: ClaimReason,
    answer: impl FnOnce(&mut World, Found) + Send + Sync + 'static,
) {
    let claimant = Claimant { name: name.clone(), reason, answer: Box::new(answer) };
    world.resource_mut::<Claimants>().0.entry(name.key()).or_default().waiting.push_back(claimant);
    serve(world, &name.key());
}

/// Answers the claimant that was [`Wanted`]. Call [`resume`] once the character has been dealt with.
pub fn finish(world: &mut World, name: &NameKey, fetched: Result<(), Unavailable>) {
    let character = world.resource::<Roster>().find(name);
    let mut claimants = world.resource_mut::<Claimants>();
    if let Some(claimant) = claimants.0.get_mut(name).and_then(|queue| queue.waiting.pop_front()) {
        (claimant.answer)(world, fetched.map(|()| character));
    }
}

/// Goes on to whoever is first in line now.
pub fn resume(world: &mut World, name: &NameKey) {
    if let Some(queue) = world.resource_mut::<Claimants>().0.get_mut(name) {
        queue.is_fetching = false;
    }
    serve(world, name);
}

/// Whether someone is asking for this name at this moment.
pub fn is_wanted(world: &World, name: &NameKey) -> bool {
    world.resource::<Claimants>().0.contains_key(name)
}

/// While a name is withheld, whoever wants it waits.
pub fn withhold(world: &mut World, name: &NameKey, is_withheld: bool) {
    world.resource_mut::<Claimants>().0.entry(name.clone()).or_default().is_withheld = is_withheld;
    serve(world, name);
}

fn serve(world: &mut World, name: &NameKey) {
    loop {
        let is_present = world.resource::<Roster>().find(name).is_some();
        let queues = &mut world.resource_mut::<Claimants>().into_inner().0;
        let Some(queue) =
            queues.get_mut(name).filter(|queue| !queue.is_fetching && !queue.is_withheld)
        else {
            return;
        };
        match queue.waiting.front() {
            None => return drop(queues.remove(name)),
            Some(_) if is_present => finish(world, name, Ok(())),
            Some(first) => {
                let wanted = Wanted(first.name.clone(), first.reason);
                queue.is_fetching = true;
                return world.trigger(wanted);
            }
        }
    }
}

//! Which characters are in the world, and letting them go.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        character::Afflictions,
        name::{Likeness, NameKey, PlayerName},
        protocol::Notice,
    },
    teleport::{Journey, Phase},
};

use super::{
    account::Account,
    admin_actions::{AdminAction, AdminActions},
    step::GameSystems,
};
use crate::teleport::Owner;

/// The longest that combat keeps a character in the world after its player has gone.
const LONGEST_LINGER: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Roster>()
        .add_observer(enrol)
        .add_observer(strike_off)
        .add_observer(follow_action)
        .add_systems(FixedUpdate, release_the_absent.in_set(GameSystems::Settle));
}

#[derive(Resource, Default)]
pub struct Roster {
    present: BTreeMap<NameKey, Entity>,
    /// Of every character that there is, in the world or not. In a realm, of those that have been here.
    names: BTreeMap<NameKey, [Likeness; 2]>,
    likenesses: BTreeMap<Likeness, BTreeSet<NameKey>>,
}

impl Roster {
    pub fn get(&self, name: &PlayerName) -> Option<Entity> {
        self.find(&name.key())
    }

    pub fn find(&self, name: &NameKey) -> Option<Entity> {
        self.present.get(name).copied()
    }

    /// In order of name.
    pub fn characters(&self) -> impl Iterator<Item = Entity> {
        self.present.values().copied()
    }

    /// Notes that a character has this name.
    pub fn register(&mut self, name: &PlayerName) {
        for likeness in name.likenesses() {
            self.likenesses.entry(likeness).or_default().insert(name.key());
        }
        self.names.insert(name.key(), name.likenesses());
    }

    fn forget(&mut self, name: &NameKey) {
        for likeness in self.names.remove(name).into_iter().flatten() {
            self.likenesses.entry(likeness).or_default().remove(name);
        }
    }

    /// Whether a character has this name, in the world or not.
    pub fn knows(&self, name: &PlayerName) -> bool {
        self.names.contains_key(&name.key())
    }

    fn look_alikes(&self, name: &PlayerName) -> impl Iterator<Item = &NameKey> {
        name.likenesses().into_iter().filter_map(|it| self.likenesses.get(&it)).flatten()
    }
}

/// The characters that this name could pass for, by the names that they have or have had.
pub fn look_alikes(world: &World, name: &PlayerName) -> Vec<NameKey> {
    let own = name.likenesses();
    let is_alike = |old: &PlayerName| old.likenesses().iter().any(|it| own.contains(it));
    let renames = world.resource::<AdminActions>().renames();
    let renamed = renames.filter(|(old, _)| is_alike(old)).map(|(_, new)| new.key());
    world.resource::<Roster>().look_alikes(name).cloned().chain(renamed).collect()
}

/// The character that has or had this name, if it is being played and is not `asker`'s own.
pub fn other_player(world: &World, asker: Entity, name: &PlayerName) -> Result<Entity, Notice> {
    let roster = world.resource::<Roster>();
    let name = world.resource::<AdminActions>().successor(&name.key()).unwrap_or(name);
    match roster.get(name).filter(|&it| world.get::<Owner>(it).is_some()) {
        Some(other) if other == asker => Err(Notice::NotYourself),
        Some(other) => Ok(other),
        None if roster.knows(name) => Err(Notice::NotOnline(name.clone())),
        None => Err(Notice::NoSuchPlayer(name.clone())),
    }
}

/// A player has been in control since the character was fetched.
#[derive(Component, Default)]
pub struct Played {
    absent_for: Duration,
}

fn enrol(add: On<Add, Account>, accounts: Query<&Account>, mut roster: ResMut<Roster>) -> Result {
    let name = &accounts.get(add.entity)?.name;
    roster.present.insert(name.key(), add.entity);
    roster.register(name);
    Ok(())
}

fn strike_off(
    remove: On<Remove, Account>,
    accounts: Query<&Account>,
    mut roster: ResMut<Roster>,
) -> Result {
    roster.present.remove(&accounts.get(remove.entity)?.name.key());
    Ok(())
}

fn follow_action(action: On<AdminAction>, mut roster: ResMut<Roster>) {
    if let Some(name) = action.character() {
        roster.forget(&name.key());
    }
    if let AdminAction::Deleted(tombstone) = &*action {
        let names: Vec<_> =
            roster.names.keys().filter(|it| tombstone.covers(it)).cloned().collect();
        names.iter().for_each(|name| roster.forget(name));
    }
    if let AdminAction::Rename { new, .. } = &*action {
        roster.register(new);
    }
}

/// A character stays until its flight has ended and it is out of combat, so pulling the cable
/// neither loses a trip nor escapes a fight.
fn release_the_absent(
    mut commands: Commands,
    time: Res<Time>,
    absent: Query<
        (Entity, &Afflictions, Option<&Journey>, Option<&mut Played>),
        (With<Account>, Without<Owner>),
    >,
) {
    for (entity, afflictions, journey, played) in absent {
        let may_linger = played.is_some_and(|mut played| {
            played.absent_for += time.delta();
            played.absent_for < LONGEST_LINGER
        });
        let in_flight = journey.is_some_and(|journey| journey.phase() == Phase::Departing);
        if !(in_flight || (may_linger && afflictions.in_combat())) {
            commands.entity(entity).despawn();
        }
    }
}

//! Which characters are in the world: fetching them from the store, and letting them go.
//!
//! A character is in memory once or not at all. Logins and operators both work on that one copy,
//! so neither can overwrite what the other did.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        console::{Answer, Printer},
        name::{NameKey, PlayerName},
        net::Afflictions,
    },
    teleport::{Journey, Phase},
};
use serde_json::json;

use super::{
    GameSystems,
    account::Account,
    saving::{self, SaveNow},
    store::{Loaded, Store, StoreError},
};
use crate::teleport::Owner;

/// The longest that combat keeps a character in the world after its player has gone.
const LONGEST_LINGER: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Roster>().add_observer(enrol).add_observer(strike_off).add_systems(
        FixedUpdate,
        (
            finish_claims.in_set(GameSystems::Connect),
            release_the_absent.in_set(GameSystems::Settle),
        ),
    );
}

type Claimant = Box<dyn FnOnce(&mut World, Result<Option<Entity>, StoreError>) + Send + Sync>;

#[derive(Resource, Default)]
pub struct Roster {
    present: BTreeMap<NameKey, Entity>,
    awaited: BTreeMap<NameKey, Vec<Claimant>>,
}

impl Roster {
    pub fn get(&self, name: &PlayerName) -> Option<Entity> {
        self.present.get(&name.key()).copied()
    }

    /// In order of name.
    pub fn characters(&self) -> impl Iterator<Item = Entity> {
        self.present.values().copied()
    }
}

/// A player has been in control since the character was fetched.
#[derive(Component, Default)]
pub(super) struct Played {
    pub absent_for: Duration,
}

/// Calls `claimant` with the character of this name, at once if it is in the world and otherwise
/// when the store has answered. It gets `None` if there is no such character.
pub(super) fn claim(
    world: &mut World,
    name: &PlayerName,
    claimant: impl FnOnce(&mut World, Result<Option<Entity>, StoreError>) + Send + Sync + 'static,
) {
    let mut roster = world.resource_mut::<Roster>();
    if let Some(character) = roster.get(name) {
        return claimant(world, Ok(Some(character)));
    }
    let claimants = roster.awaited.entry(name.key()).or_default();
    claimants.push(Box::new(claimant));
    if claimants.len() == 1 {
        world.resource::<Store>().load(name.key());
    }
}

fn finish_claims(world: &mut World) {
    for Loaded(name, record) in world.resource_mut::<Store>().poll() {
        let loaded = record.map(|record| _ = record.map(|record| saving::spawn(world, record)));
        for claimant in world.resource_mut::<Roster>().awaited.remove(&name).unwrap_or_default() {
            // An earlier claimant may have created it.
            let character = world.resource::<Roster>().present.get(&name).copied();
            claimant(world, loaded.clone().map(|()| character));
        }
    }
}

fn enrol(add: On<Add, Account>, accounts: Query<&Account>, mut roster: ResMut<Roster>) -> Result {
    roster.present.insert(accounts.get(add.entity)?.name.key(), add.entity);
    Ok(())
}

fn strike_off(
    remove: On<Remove, Account>,
    accounts: Query<(&Account, Has<Played>)>,
    mut roster: ResMut<Roster>,
    printer: Res<Printer>,
) -> Result {
    let (Account { name, .. }, played) = accounts.get(remove.entity)?;
    roster.present.remove(&name.key());
    if played {
        info!(%name, "left");
        printer.event("left", Answer::new(format!("{name} has left."), json!({ "name": name })));
    }
    Ok(())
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
            commands.queue(move |world: &mut World| release(world, entity));
        }
    }
}

pub(super) fn release(world: &mut World, character: Entity) {
    world.trigger(SaveNow(character));
    world.despawn(character);
}

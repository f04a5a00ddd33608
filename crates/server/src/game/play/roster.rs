//! Which characters are in the world, and letting them go.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        character::Afflictions,
        name::{NameKey, PlayerName},
    },
    teleport::{Journey, Phase},
};

use super::{account::Account, step::GameSystems};
use crate::teleport::Owner;

/// The longest that combat keeps a character in the world after its player has gone.
const LONGEST_LINGER: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Roster>()
        .add_observer(enrol)
        .add_observer(strike_off)
        .add_systems(FixedUpdate, release_the_absent.in_set(GameSystems::Settle));
}

#[derive(Resource, Default)]
pub struct Roster {
    present: BTreeMap<NameKey, Entity>,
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
}

/// A player has been in control since the character was fetched.
#[derive(Component, Default)]
pub struct Played {
    absent_for: Duration,
}

fn enrol(add: On<Add, Account>, accounts: Query<&Account>, mut roster: ResMut<Roster>) -> Result {
    roster.present.insert(accounts.get(add.entity)?.name.key(), add.entity);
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

//! Keeps each character's [`Copies`] in step with its party's document.
//!
//! A character whose party has no copy of a space is given a new id for one. That is what it sees through the gate, and
//! it becomes the party's if this character is the first to go in.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use bevy::prelude::*;
use farstep_shared::{
    game::catalogue::Catalogue,
    teleport::{Copies, CopyId, SpaceId},
};

use super::rules::copy_of;
use crate::game::play::{
    account::Account,
    parties::{Parties, PartyChanged},
    roster::Roster,
    step::GameSystems,
    time_of_day::TimeOfDay,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<IdsDrawn>()
        .register_required_components::<Account, Unopened>()
        .add_observer(|changed: On<PartyChanged>, mut commands: Commands, roster: Res<Roster>| {
            let members = changed.before.members.iter().chain(&changed.after.members);
            for character in members.filter_map(|name| roster.get(name)) {
                commands.queue(move |world: &mut World| assign(world, character));
            }
        })
        .add_systems(
            FixedUpdate,
            assign_all.run_if(resource_changed::<Catalogue>).in_set(GameSystems::Think),
        );
}

/// Those of a character's [`Copies`] that no document has.
#[derive(Component, Default)]
struct Unopened(BTreeMap<SpaceId, CopyId>);

#[derive(Resource, Default)]
struct IdsDrawn(u64);

fn assign_all(world: &mut World) {
    for character in world.resource::<Roster>().characters().collect::<Vec<_>>() {
        assign(world, character);
    }
}

pub fn assign(world: &mut World, character: Entity) {
    _ = world.run_system_cached_with(assign_one, character);
}

fn assign_one(
    In(character): In<Entity>,
    mut characters: Query<(&Account, &mut Copies, &mut Unopened)>,
    (catalogue, parties, time): (Res<Catalogue>, Res<Parties>, Res<TimeOfDay>),
    mut drawn: ResMut<IdsDrawn>,
) {
    let Ok((account, mut copies, mut unopened)) = characters.get_mut(character) else { return };
    let name = account.name.key();
    let party = parties.document_of(&name);
    unopened.0.retain(|_, id| parties.copy(*id).is_none());
    let mut draw = || {
        drawn.0 += 1;
        let mut hasher = DefaultHasher::new();
        (&name, time.0, parties.revision(), drawn.0).hash(&mut hasher);
        // Whatever reads JSON holds whole numbers of up to 53 bits exactly.
        CopyId(hasher.finish() >> 11)
    };
    let private = catalogue.spaces.iter().filter(|(_, rules)| rules.is_private);
    let own = private.map(|(space, _)| {
        let id = match party.and_then(|party| copy_of(party, space, &catalogue.former_spaces)) {
            Some(copy) => {
                unopened.0.remove(space);
                copy.id
            }
            None => *unopened.0.entry(space.clone()).or_insert_with(&mut draw),
        };
        (space.clone(), id)
    });
    copies.set_if_neq(Copies(own.collect()));
}

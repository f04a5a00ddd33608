//! Tells each member how the others are, and where. Nobody else is told.

use std::collections::BTreeMap;

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::Health,
        name::{NameKey, PlayerName},
        party::{MemberView, PartyView, Vitals},
        protocol::ServerMessage,
    },
    teleport::{Registry, Space},
};

use crate::{
    game::play::{
        account::Account,
        notices::Unread,
        parties::{Parties, Party},
        roster::Roster,
        step::{GameSystems, every},
    },
    teleport::Owner,
};

/// Half a second.
const STEPS_PER_LOOK: u32 = 10;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<VitalsAbroad>()
        .register_required_components::<Account, Shown>()
        .add_systems(FixedUpdate, show.in_set(GameSystems::Settle));
}

/// The members who are being played in other worlds of the realm, as those last said.
#[derive(Resource, Default)]
pub struct VitalsAbroad(pub BTreeMap<NameKey, Vitals>);

/// What a character's player was last sent.
#[derive(Component, Default)]
struct Shown(Option<PartyView>);

/// Looks at the members who are being played in this world.
#[derive(SystemParam)]
pub struct LocalVitals<'w, 's> {
    roster: Res<'w, Roster>,
    catalogue: Res<'w, Catalogue>,
    registry: Res<'w, Registry>,
    players: Query<'w, 's, (&'static Space, &'static Transform, &'static Health), With<Owner>>,
}

impl LocalVitals<'_, '_> {
    pub fn has(&self, name: &PlayerName) -> bool {
        self.roster.get(name).is_some_and(|it| self.players.contains(it))
    }

    pub fn of(&self, name: &PlayerName) -> Option<Vitals> {
        let (space, at, &health) = self.players.get(self.roster.get(name)?).ok()?;
        let (world, place) =
            (self.registry.world().cloned(), self.catalogue.whereabouts(space, at.translation));
        Some(Vitals { health, world, space: space.clone(), position: at.translation, place })
    }
}

fn show(
    time: Res<Time<Fixed>>,
    (parties, local, abroad): (Res<Parties>, LocalVitals, Res<VitalsAbroad>),
    players: Query<(&Account, Ref<Owner>, &mut Shown, &mut Unread)>,
) {
    let is_due = every(&time, STEPS_PER_LOOK) || parties.is_changed();
    let member = |name: &PlayerName| MemberView {
        name: name.clone(),
        vitals: local.of(name).or_else(|| abroad.0.get(&name.key()).cloned()),
    };
    let view_of = |party: &Party| PartyView { members: party.members.iter().map(member).collect() };
    let mut views = BTreeMap::new();
    for (account, owner, mut shown, mut unread) in players {
        if !(is_due || owner.is_changed()) {
            continue;
        }
        let party = parties.of(&account.name.key());
        let view = party.map(|(id, party)| &*views.entry(id).or_insert_with(|| view_of(party)));
        if owner.is_changed() || view != shown.0.as_ref() {
            shown.0 = view.cloned();
            unread.0.push(ServerMessage::Party(view.cloned()));
        }
    }
}

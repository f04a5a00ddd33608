//! The other members of the party, on both maps.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{character::Identity, name::PlayerName, world::Ground},
    teleport::Registry,
};

use super::{
    chart::share,
    lens::MapSheet,
    symbols::{aside, badge, on_the_map, pin},
};
use crate::{
    game::{
        play::{party::Party, player::CharacterReport},
        view::{
            frame::ViewSystems,
            icon::Icon,
            theme::{Glyphs, PARTY_COLOUR},
        },
    },
    teleport::Transition,
};

pub(super) const SIZE: f32 = 15.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, pin_on_world_map.after(ViewSystems::Draw));
}

#[derive(SystemParam)]
pub(super) struct Members<'w, 's> {
    party: Res<'w, Party>,
    report: Res<'w, CharacterReport>,
    registry: Res<'w, Registry>,
    transition: Res<'w, Transition>,
    figures: Query<'w, 's, (&'static Identity, &'static Transform)>,
}

impl Members<'_, '_> {
    /// Those who are being played in this world and space. One who is in sight is where its figure is drawn.
    pub fn here(&self) -> impl Iterator<Item = (&PlayerName, Vec3)> {
        let members = self.party.0.iter().flat_map(|party| &party.members);
        members.filter(|member| self.report.name.as_ref() != Some(&member.name)).filter_map(|member| {
            let vitals = member.vitals.as_ref().filter(|it| it.world.as_ref() == self.registry.world() && it.space == *self.transition.space())?;
            let is_it = |identity: &Identity| matches!(identity, Identity::Player(name) if *name == member.name);
            let figure = self.figures.iter().find(|(identity, _)| is_it(identity));
            Some((&member.name, figure.map_or(vitals.position, |(_, at)| at.translation)))
        })
    }
}

/// A member's mark, for a [`pin`].
pub(super) fn mark(glyphs: &Glyphs) -> impl Bundle + use<> {
    badge(glyphs, Icon::Users, PARTY_COLOUR)
}

#[derive(Component)]
struct MemberPin(PlayerName);

fn pin_on_world_map(
    mut commands: Commands,
    map: Single<Entity, With<MapSheet>>,
    members: Members,
    pins: Query<(Entity, &MemberPin, &mut Node)>,
    (glyphs, ground): (Res<Glyphs>, Res<Ground>),
) {
    let mut unpinned: Vec<_> = members.here().collect();
    for (entity, pinned, mut node) in pins {
        match unpinned.iter().position(|(name, _)| **name == pinned.0) {
            Some(place) => {
                _ = node.set_if_neq(pin(share(&ground, unpinned.remove(place).1.xz()), SIZE))
            }
            None => commands.entity(entity).try_despawn(),
        }
    }
    for (name, position) in unpinned {
        commands.spawn((
            MemberPin(name.clone()),
            pin(share(&ground, position.xz()), SIZE),
            aside(7.0, 7.0),
            mark(&glyphs),
            on_the_map(name.as_str()),
            ChildOf(*map),
        ));
    }
}

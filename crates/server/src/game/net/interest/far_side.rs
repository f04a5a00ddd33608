//! Where the gate leads that a player stands before.

use std::collections::BTreeMap;

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::reach::nearest_in_reach,
    teleport::{Copies, CopyId, DestinationId, Gate, Location, Registry, Space, WorldId},
};

use crate::game::play::nearby::{Kind, Nearby};

/// In a realm: for each private copy that is open, the other world that has it, if one does.
#[derive(Resource, Default, PartialEq)]
pub struct CopyHosts(pub BTreeMap<CopyId, Option<WorldId>>);

/// On a player's connection: the far side of its gate, if that is for another world to show.
#[derive(Component, Default)]
pub struct GateAbroad(pub Option<(WorldId, FarSide)>);

pub struct FarSide {
    pub destination: DestinationId,
    pub arrival: Location,
}

#[derive(SystemParam)]
pub(in crate::game::net) struct Gates<'w, 's> {
    gates: Query<'w, 's, &'static Gate>,
    nearby: Res<'w, Nearby>,
    hosts: Res<'w, CopyHosts>,
    pub registry: Res<'w, Registry>,
}

impl Gates<'_, '_> {
    /// Of the nearest gate that a point is in front of, with its world if that is another.
    pub fn far_side(
        &self,
        (space, here): (&Space, Vec3),
        copies: &Copies,
    ) -> Option<(FarSide, Option<&WorldId>)> {
        let near = self.nearby.within(Kind::Gate, space, here.xz(), Gate::SIGHT);
        let facing = self.gates.iter_many(near.map(|it| it.0)).filter(|gate| gate.shows_to(here));
        let nearest = nearest_in_reach(here, Gate::SIGHT, facing, |gate| gate.at.position)?;
        let end = self.registry.destination(&nearest.destination)?;
        let arrival = end.arrival.in_space(copies.resolve(space, &end.space)?);
        let world = match arrival.space.copy.and_then(|copy| self.hosts.0.get(&copy)) {
            Some(host) => host.as_ref().filter(|_| arrival.space != *space),
            None => self.registry.crossing_to(&nearest.destination),
        };
        Some((FarSide { destination: nearest.destination.clone(), arrival }, world))
    }
}

//! The way through gates, from one space or room to another.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bevy::prelude::*;

use super::adviser::Adviser;
use crate::{
    game::world::Room,
    teleport::{Gate, Location, Space, SpaceId},
};

/// Outdoors, all of a space is one.
type Area = (SpaceId, Option<Room>);

impl<'a> Adviser<'a> {
    /// The fewest standing gates that lead to a place, in order. `None` if none do.
    pub(super) fn gates_to(&self, place: &Location) -> Option<Vec<&'a Gate>> {
        let (start, goal) =
            (self.area(self.space, self.here), self.area(&place.space, place.position));
        if start == goal {
            return Some(Vec::new());
        }
        let mut gates: Vec<_> = self.catalogue.gates.values().collect();
        gates.sort_by_key(|gate| gate.at.position.distance(self.here).to_bits());
        let mut by_area = BTreeMap::<Area, Vec<&'a Gate>>::new();
        for gate in gates {
            by_area.entry(self.area(&gate.space, gate.at.position)).or_default().push(gate);
        }
        let (mut seen, mut open) =
            (BTreeSet::from([start.clone()]), VecDeque::from([(start, Vec::new())]));
        while let Some((area, way)) = open.pop_front() {
            for gate in by_area.remove(&area).unwrap_or_default() {
                let Some(beyond) = self.registry.destination(&gate.destination) else { continue };
                let (beyond, way) = (
                    self.area(&beyond.space, beyond.arrival.position),
                    [&way[..], &[gate]].concat(),
                );
                if beyond == goal {
                    return Some(way);
                } else if seen.insert(beyond.clone()) {
                    open.push_back((beyond, way));
                }
            }
        }
        None
    }

    fn area(&self, space: &Space, point: Vec3) -> Area {
        let plan = self.grounds.get(space).and_then(|ground| ground.land.floor_plan());
        (space.id.clone(), plan.and_then(|plan| plan.room_at(point.xz())))
    }
}

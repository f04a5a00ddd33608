//! The live monsters that a bot has been shown.

use bevy::{platform::collections::HashMap, prelude::*};
use farstep_shared::game::{
    character::Serial,
    protocol::snapshot::{EntitySnapshot, NetEntityId},
};

/// Each where it last stood still, which is near enough to choose by.
#[derive(Default)]
pub(super) struct Quarry(HashMap<NetEntityId, (Serial, Vec3)>);

impl Quarry {
    pub fn meet(&mut self, serial: Serial, entity_snapshot: &EntitySnapshot) {
        self.0.insert(entity_snapshot.id, (serial, entity_snapshot.body.position));
        self.update(entity_snapshot);
    }

    pub fn update(&mut self, entity_snapshot: &EntitySnapshot) {
        if entity_snapshot.body.health.is_dead() {
            self.lose(entity_snapshot.id);
        } else if let Some((_, position)) = self.0.get_mut(&entity_snapshot.id) {
            *position = entity_snapshot.body.position;
        }
    }

    pub fn lose(&mut self, id: NetEntityId) {
        self.0.remove(&id);
    }

    pub fn nearest(&self, here: Vec3) -> Option<Serial> {
        let nearest = self.0.values().min_by_key(|(_, there)| there.distance(here).to_bits());
        nearest.map(|&(serial, _)| serial)
    }
}

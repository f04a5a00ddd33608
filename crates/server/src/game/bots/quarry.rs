//! The live monsters that a bot has been shown.

use bevy::{platform::collections::HashMap, prelude::*};
use farstep_shared::game::{
    character::Serial,
    protocol::snapshot::{Mark, Sighting},
};

/// Each where it last stood still, which is near enough to choose by.
#[derive(Default)]
pub(super) struct Quarry(HashMap<Mark, (Serial, Vec3)>);

impl Quarry {
    pub fn meet(&mut self, serial: Serial, sighting: &Sighting) {
        self.0.insert(sighting.mark, (serial, sighting.body.position));
        self.update(sighting);
    }

    pub fn update(&mut self, sighting: &Sighting) {
        if sighting.body.health.is_dead() {
            self.lose(sighting.mark);
        } else if let Some((_, position)) = self.0.get_mut(&sighting.mark) {
            *position = sighting.body.position;
        }
    }

    pub fn lose(&mut self, mark: Mark) {
        self.0.remove(&mark);
    }

    pub fn nearest(&self, here: Vec3) -> Option<Serial> {
        let nearest = self.0.values().min_by_key(|(_, there)| there.distance(here).to_bits());
        nearest.map(|&(serial, _)| serial)
    }
}

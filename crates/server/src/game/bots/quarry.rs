//! The live monsters that a bot has been shown.

use bevy::{platform::collections::HashMap, prelude::*};
use farstep_shared::game::{
    character::{Identity, Serial},
    protocol::snapshot::{Changes, Mark},
};

/// Each where it last stood still, which is near enough to choose by.
#[derive(Default)]
pub(super) struct Quarry(HashMap<Mark, (Serial, Vec3)>);

impl Quarry {
    pub fn hear(&mut self, changes: &Changes) {
        changes.left.iter().for_each(|mark| _ = self.0.remove(mark));
        for (identity, sighting) in &changes.entered {
            if let Identity::Monster(_, serial) = identity {
                self.0.insert(sighting.mark, (*serial, sighting.body.position));
            }
        }
        for sighting in changes.entered.iter().map(|(_, it)| it).chain(&changes.changed) {
            if sighting.body.health.is_dead() {
                self.0.remove(&sighting.mark);
            } else if let Some((_, position)) = self.0.get_mut(&sighting.mark) {
                *position = sighting.body.position;
            }
        }
    }

    pub fn nearest(&self, here: Vec3) -> Option<Serial> {
        let nearest = self.0.values().min_by_key(|(_, there)| there.distance(here).to_bits());
        nearest.map(|&(serial, _)| serial)
    }
}

use super::look::Look;
use bevy::prelude::*;

use super::rig::Limb;

/// A character's body. Its bones hang from `root`, which the vanish and the fall move as one.
#[derive(Component)]
#[require(Visibility)]
pub struct Figure {
    pub look: Look,
    pub(super) root: Entity,
    pub(super) shadow: Entity,
    pub(super) bones: Vec<(Entity, Limb, Vec3)>,
}

impl Figure {
    pub fn new(look: Look) -> Self {
        Self { look, root: Entity::PLACEHOLDER, shadow: Entity::PLACEHOLDER, bones: Vec::new() }
    }
}

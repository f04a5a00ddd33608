use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{hook, id::id_type};

id_type! {
    /// A sort of requirement that the host game can answer, such as `skills`.
    RequirementKind
}

id_type! {
    /// What a requirement asks about within its kind, such as `magic`.
    RequirementKey
}

/// Something that a character must have to go somewhere. Its meaning is the host game's: see
/// [`CheckRequirement`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Requirement {
    /// Its sort.
    pub kind: RequirementKind,
    /// What it asks about.
    pub key: RequirementKey,
    /// How much is needed: a level, a count, or 1.
    pub amount: u32,
    /// Its name in menus and refusals, such as "Magic level 40".
    pub text: String,
    /// How to come by it; may be empty.
    pub hint: String,
}

impl RequirementKind {
    /// See [`Requirement::discovery`].
    pub const DISCOVERY: Self = Self::from_static("discovery");
}

impl Requirement {
    /// Whether it is a [`discovery`](Self::discovery).
    pub fn is_discovery(&self) -> bool {
        self.kind == RequirementKind::DISCOVERY
    }

    /// Asks the host game whether this character meets the requirement.
    pub fn is_met(&self, world: &mut World, character: Entity) -> bool {
        let mut check =
            CheckRequirement { entity: character, requirement: self.clone(), met: false };
        hook::ask(world, &mut check).is_ok() && check.met
    }
}

/// Observe this to answer requirements: on the server to enforce them, and on clients to show
/// them. One that nobody answers is unmet, and so is one whose observer fails.
#[derive(EntityEvent, Debug)]
pub struct CheckRequirement {
    /// The character.
    pub entity: Entity,
    /// The question.
    pub requirement: Requirement,
    /// Set this if the character meets it.
    pub met: bool,
}

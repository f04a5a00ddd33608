use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::hook;
use crate::id::id_type;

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
#[serde(deny_unknown_fields)]
pub struct Requirement {
    /// Its sort.
    pub kind: RequirementKind,
    /// What it asks about.
    pub key: RequirementKey,
    /// How much is needed: a level, a count, or 1.
    #[serde(default = "one")]
    pub amount: u32,
    /// Its name in menus and refusals, such as "Magic level 40".
    pub text: String,
    /// How to come by it; may be empty.
    #[serde(default)]
    pub hint: String,
}

fn one() -> u32 {
    1
}

impl RequirementKind {
    /// See [`Requirement::discovery`].
    pub const DISCOVERY: Self = Self::from_static("discovery");
}

impl Requirement {
    /// A requirement for one of something, with no hint.
    pub fn new(
        kind: impl Into<RequirementKind>,
        key: impl Into<RequirementKey>,
        text: impl Into<String>,
    ) -> Self {
        Self { kind: kind.into(), key: key.into(), amount: 1, text: text.into(), hint: default() }
    }

    /// Says how to come by it.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// So many of a currency, named like "3 × Air rune".
    pub(super) fn times(&self, amount: u32) -> Self {
        Self { amount, text: format!("{amount} × {}", self.text), ..self.clone() }
    }

    /// Whether it is a [`discovery`](Self::discovery).
    pub fn is_discovery(&self) -> bool {
        self.kind == RequirementKind::DISCOVERY
    }

    /// Asks the host game whether this character meets the requirement.
    pub fn is_met(&self, world: &mut World, character: Entity) -> bool {
        self.missing(world, character).is_none()
    }

    /// How much of its amount the character lacks; `None` if it is met.
    pub(super) fn missing(&self, world: &mut World, entity: Entity) -> Option<u32> {
        let mut check = CheckRequirement { entity, requirement: self.clone(), met: false, held: 0 };
        match hook::ask(world, &mut check) {
            Ok(()) => (!check.met).then(|| self.amount.saturating_sub(check.held)),
            Err(_) => Some(self.amount),
        }
    }
}

/// Observe this to answer requirements: on the server to enforce them, and on clients to show
/// them. One that nobody answers is unmet, and so is one whose observer fails.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct CheckRequirement {
    /// The character.
    pub entity: Entity,
    /// The question.
    pub requirement: Requirement,
    /// Set this if the character meets it.
    pub met: bool,
    held: u32,
}

impl CheckRequirement {
    /// Answers with how much the character has, so that a refusal can say how much is missing.
    pub fn holds(&mut self, amount: u32) {
        self.held = amount;
        self.met |= amount >= self.requirement.amount;
    }
}

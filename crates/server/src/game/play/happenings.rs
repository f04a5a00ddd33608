//! What happens to a character that its history records.

use std::net::IpAddr;

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::QuestId, name::PlayerName, spaces},
    teleport::{DestinationId, Registry, RouteId, Space, SpaceId, Teleported, WorldId},
};
use serde::{Deserialize, Serialize};

use crate::teleport::TeleportPaid;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(note_trip).add_observer(|paid: On<TeleportPaid>, mut commands: Commands| {
        if !paid.price.is_free() {
            commands.trigger(Happened::to(paid.entity, Happening::Payment));
        }
    });
}

/// Trigger it once the character's sheet has changed. Whatever the sheet has gained or lost since the last one is put
/// down to this.
#[derive(EntityEvent)]
pub struct Happened {
    pub entity: Entity,
    pub happening: Happening,
    pub by: Actor,
}

impl Happened {
    /// For what a character has done by itself.
    pub fn to(entity: Entity, happening: Happening) -> Self {
        Self { entity, happening, by: Actor::Itself }
    }
}

/// It is stored as JSON, so add to it and change nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Happening {
    Created,
    Login {
        address: Option<IpAddr>,
    },
    Trip {
        route: RouteId,
        world: Option<WorldId>,
        space: SpaceId,
        position: [f32; 3],
    },
    Payment,
    Refund,
    Gate {
        destination: DestinationId,
    },
    Loot,
    Quest {
        quest: QuestId,
    },
    Level,
    /// The entry names the other player, and its items say which way the gift went.
    Gift,
    Death {
        space: SpaceId,
        position: [f32; 3],
    },
    /// A kick, a mute or a ban, or the lifting of one.
    Sanction {
        command: String,
    },
    /// Any other command that has changed the character, as it was typed.
    Command {
        command: String,
    },
    Rollback {
        /// When the backup's character was saved.
        to: String,
    },
    /// New content has renamed an item or a skill. It also stands for a kind that only a later version knows.
    #[serde(other)]
    Other,
}

impl Happening {
    pub fn death(space: &Space, position: Vec3) -> Self {
        Self::Death { space: spaces::word(space).into(), position: rounded(position) }
    }

    /// Whether it is worth an entry only if something has been gained or lost.
    pub fn needs_a_change(&self) -> bool {
        matches!(self, Self::Payment | Self::Refund | Self::Loot | Self::Level | Self::Other)
    }
}

/// Who has acted on a character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    #[default]
    Itself,
    /// Whoever has the server's console.
    Operator,
    /// It moves a character for an operator, or by itself.
    Server,
    /// A moderator, or the other side of a gift.
    Player(PlayerName),
    /// A player whose character has been deleted since.
    Deleted,
}

impl Actor {
    pub fn player(&self) -> Option<&PlayerName> {
        if let Self::Player(name) = self { Some(name) } else { None }
    }
}

fn note_trip(moved: On<Teleported>, mut commands: Commands, registry: Res<Registry>) {
    // A blink is a move in a fight, and no trip.
    if !moved.is_in_view {
        let (route, world, space) =
            (moved.route.clone(), registry.world().cloned(), spaces::word(&moved.space).into());
        let position = rounded(moved.landing.position);
        let by = if route == RouteId::FORCED { Actor::Server } else { Actor::Itself };
        let happening = Happening::Trip { route, world, space, position };
        commands.trigger(Happened { entity: moved.entity, happening, by });
    }
}

/// To the decimetre, which keeps an entry short.
fn rounded(position: Vec3) -> [f32; 3] {
    ((position * 10.0).round() / 10.0).to_array()
}

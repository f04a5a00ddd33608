//! Decides every teleport: request → admit → advance → relocate → report.
//!
//! Give each character a [`Traveller`] and its [`Owner`], and observe the hooks that your game has
//! something to say in: [`PlanTeleport`], [`CheckConditions`], [`PayForTeleport`],
//! [`ChooseLanding`] and [`CheckRequirement`](farstep_shared::teleport::CheckRequirement).
//! [`TeleportControl`] starts and stops teleports on the server's own authority.

mod admit;
mod advance;
mod control;
mod hooks;
mod relocate;
mod report;
mod traveller;

use bevy::prelude::*;

pub use control::{CannotCancel, TeleportControl};
pub use hooks::{CheckConditions, ChooseLanding, PayForTeleport, PlanTeleport, Target};
pub use traveller::{Owner, Traveller, Travellers};

/// Runs the lifecycle in `FixedUpdate`. Add it after
/// [`TeleportPlugin`](farstep_shared::teleport::TeleportPlugin).
pub struct TeleportServerPlugin;

impl Plugin for TeleportServerPlugin {
    fn build(&self, app: &mut App) {
        use TeleportSystems::*;
        app.configure_sets(
            FixedUpdate,
            (Tick, Affect, Interrupt, Orders, Admit, Relocate, Report).chain(),
        )
        .add_plugins((
            traveller::plugin,
            advance::plugin,
            admit::plugin,
            relocate::plugin,
            report::plugin,
        ));
    }
}

/// The order of one step. It is what lets a death outrank a move that falls due in the same step.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TeleportSystems {
    /// Journeys and cooldowns advance.
    Tick,
    /// For the host game: damage, death and teleblocks.
    Affect,
    /// Journeys whose conditions no longer hold are cancelled.
    Interrupt,
    /// For the host game: players' orders, through [`TeleportControl::accept_movement`].
    Orders,
    /// Requests are answered.
    Admit,
    /// Moves that are due are made.
    Relocate,
    /// Owners and bystanders are told.
    Report,
}

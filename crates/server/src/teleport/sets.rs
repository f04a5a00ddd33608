use bevy::prelude::*;

/// The order of one step. It is what lets a death outrank a move that falls due in the same step.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TeleportSystems {
    /// Journeys and cooldowns advance.
    Tick,
    /// For the host game: damage, death and teleblocks.
    Affect,
    /// Journeys whose conditions no longer hold are cancelled.
    Interrupt,
    /// For the host game: players' orders that come on channels of its own, through
    /// [`accept_movement`](super::TeleportControl::accept_movement).
    Orders,
    /// Requests are answered and declared orders heard, in the order sent.
    Admit,
    /// Moves that are due are made.
    Relocate,
    /// Owners and bystanders are told.
    Report,
}

use bevy::prelude::*;

/// The order of one frame, in `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TeleportClientSystems {
    /// The server's reports are read, and warm points set out.
    Receive,
    /// For the host game: hold each [`WarmPoint`](farstep_shared::teleport::WarmPoint) that is
    /// not ready.
    Warm,
    /// The cover moves, and the cut and the reveal happen.
    Advance,
    /// Input is read. A request that is made in this set is drawn in the same frame.
    Input,
    /// [`Presence`](super::Presence) is brought up to date.
    Present,
    /// Widgets and portals are updated.
    Draw,
}

use bevy::prelude::*;

use crate::teleport::TeleportClientSystems;

/// The game's part of a frame, threaded through [`TeleportClientSystems`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameSystems {
    /// The server's private messages.
    Hear,
    /// The player's own character moves, and jumps if the cut has been made.
    Predict,
    /// Everyone else does.
    Place,
}

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(
        Update,
        (
            GameSystems::Hear.before(TeleportClientSystems::Receive),
            GameSystems::Predict
                .after(TeleportClientSystems::Advance)
                .before(TeleportClientSystems::Input),
            GameSystems::Place
                .after(TeleportClientSystems::Present)
                .before(TeleportClientSystems::Draw),
        ),
    );
}

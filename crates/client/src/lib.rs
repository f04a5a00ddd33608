#![doc = include_str!("guide.md")]

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
pub mod teleport;

/// What most clients use, with `farstep_shared`'s prelude: `use farstep_client::prelude::*;`.
pub mod prelude {
    pub use farstep_shared::prelude::*;

    pub use crate::teleport::{
        CastBar, CoverHold, DryRun, DryRunAnswered, GateCamera, GateViewPlugin, HomeButton,
        HomeOrb, InputLock, InputLocks, LocalTraveller, Phrase, Phrasebook, PortalColours,
        Presence, PresenceAnimation, StationPrompt, StopCast, TeleportClientPlugins,
        TeleportClientSystems, TeleportStatus, TeleportStyle, TeleportWording, Transition,
        TransitionPlugin, Words,
    };
}

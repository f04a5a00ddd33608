//! The client's half of Farstep's teleport plugin, and the Farstep game.
//!
//! A host game depends on `bevy_farstep`, which re-exports [`teleport`] and has the guide.
//!
//! | Feature | Brings |
//! |---|---|
//! | none | the client's logic, with no renderer, UI or window |
//! | `widgets` | the cover, the cast bar, the Home button, the orb and the station menu |
//! | `effects` | the portal and the gate view, which need `bevy_pbr` |
//! | `particles` | the portal's motes, by `bevy_hanabi`, which turns on Bevy's `x11` |
//! | `game`, the default | all of those, a window and the Farstep RPG |

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
pub mod teleport;

/// What most clients use, with `farstep_shared`'s prelude: `use farstep_client::prelude::*;`.
pub mod prelude {
    pub use farstep_shared::prelude::*;

    #[cfg(feature = "widgets")]
    pub use crate::teleport::{CastBar, HomeButton, HomeOrb, StationPrompt};
    pub use crate::teleport::{
        CoverHold, DryRun, DryRunAnswered, InputLock, InputLocks, LocalTraveller, Orders, Phrase,
        PhraseArg, Presence, PresenceAnimation, StopCast, TeleportClientCommands,
        TeleportClientPlugins, TeleportClientSystems, TeleportStatus, TeleportWording, Transition,
        TransitionPlugin,
    };
    #[cfg(feature = "effects")]
    pub use crate::teleport::{
        GateCamera, GateViewPlugin, PortalColours, PortalShape, PortalShapes, Veil,
    };
    #[cfg(any(feature = "widgets", feature = "effects"))]
    pub use crate::teleport::{SpaceViewPlugin, TeleportStyle};
}

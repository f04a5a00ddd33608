//! The server's half of Farstep. Start at [`teleport`]; the guide is in `farstep_client`.

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
pub mod teleport;

/// What most servers use, with `farstep_shared`'s prelude: `use farstep_server::prelude::*;`.
pub mod prelude {
    pub use farstep_shared::prelude::*;

    pub use crate::teleport::{
        Autonomous, CheckConditions, ChooseLanding, Owner, PayForTeleport, PlanTeleport,
        SecondCheck, SharedCooldowns, Target, TeleportControl, TeleportServerPlugin,
        TeleportSystems, TeleportWorldExt, Traveller, Travellers,
    };
}

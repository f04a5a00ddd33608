//! The server's half of Farstep. Start at [`teleport`]; the guide is in `farstep_client`.

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
pub mod teleport;

/// What most servers use, with `farstep_shared`'s prelude: `use farstep_server::prelude::*;`.
pub mod prelude {
    pub use farstep_shared::prelude::*;

    pub use crate::teleport::{
        AdjustRoute, Autonomous, CastFinished, CheckConditions, ChooseLanding, Discovered,
        OfferEnded, OfferMade, Owner, PayForTeleport, PlanTeleport, ScatterArrival, SecondCheck,
        SharedCooldowns, Target, TeleportControl, TeleportOffers, TeleportServerPlugin,
        TeleportSystems, TeleportWorldExt, Traveller, Travellers,
    };
}

//! The server's half of Farstep. Start at [`teleport`]; the guide is in `bevy_farstep`.

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
pub mod teleport;

/// What most servers use, with `farstep_shared`'s prelude: `use farstep_server::prelude::*;`.
pub mod prelude {
    pub use farstep_shared::prelude::*;

    pub use crate::teleport::{
        AdjustRoute, Autonomous, CastFinished, CheckConditions, CheckPlan, ChooseLanding,
        Discovered, GroupDeparted, HoldMove, Momentum, OfferEnded, OfferFailed, OfferMade, Ordered,
        Owner, PayForTeleport, Plan, PlanTeleport, RefundTeleport, ScatterArrival, Target,
        TeleportAppExt, TeleportControl, TeleportEntityCommands, TeleportGroups, TeleportOffers,
        TeleportPaid, TeleportSave, TeleportSaves, TeleportServerPlugin, TeleportSystems,
        Traveller, Travellers,
    };
}

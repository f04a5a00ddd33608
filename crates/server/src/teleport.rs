//! Decides every teleport: request → admit → advance → relocate → report.
//!
//! Give each character a [`Traveller`] and its [`Owner`], declare your routes with [`TeleportAppExt`], and
//! observe the hooks that your game has something to say in: [`Plan`], [`CheckConditions`],
//! [`PayForTeleport`], [`ChooseLanding`] and
//! [`CheckRequirement`](farstep_shared::teleport::CheckRequirement). [`TeleportControl`] and
//! [`TeleportEntityCommands`] start and stop teleports on the server's own authority.

mod admit;
mod advance;
mod commands;
mod control;
pub mod crossing;
mod declare;
mod discovery;
mod gates;
mod groups;
mod hooks;
mod judge;
mod levels;
mod messages;
mod offers;
mod orders;
mod payment;
mod plan;
mod relocate;
mod report;
mod save;
mod sets;
mod traveller;

use bevy::prelude::*;

pub use advance::{CannotCancel, CastFinished};
pub use commands::{OfferFailed, TeleportEntityCommands};
pub use control::TeleportControl;
pub use declare::TeleportAppExt;
pub use discovery::Discovered;
pub use groups::{Followers, Following, GroupDeparted, GroupRules, TeleportGroups};
pub use hooks::{CheckConditions, ChooseLanding, HoldMove, ReserveCopy, ScatterArrival};
pub use offers::{OfferEnded, OfferError, OfferMade, OfferRules, TeleportOffer, TeleportOffers};
pub use orders::{InvalidOrder, OrderVoided, Ordered};
pub use payment::{PayForTeleport, RefundTeleport, TeleportPaid};
pub use plan::{AdjustRoute, CheckPlan, Plan, PlanTeleport, Target};
pub use report::HostSendsAtlas;
pub use save::{TeleportSave, TeleportSaves};
pub use sets::TeleportSystems;
pub use traveller::{Autonomous, Momentum, Owner, Traveller, Travellers};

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
            messages::plugin,
            relocate::plugin,
            discovery::plugin,
            gates::plugin,
            levels::plugin,
            offers::plugin,
            groups::plugin,
            save::plugin,
            report::plugin,
        ));
    }
}

//! Decides every teleport: request → admit → advance → relocate → report.
//!
//! Give each character a [`Traveller`] and its [`Owner`], and observe the hooks that your game has
//! something to say in: [`PlanTeleport`], [`CheckConditions`], [`PayForTeleport`],
//! [`ChooseLanding`] and [`CheckRequirement`](farstep_shared::teleport::CheckRequirement).
//! [`TeleportControl`] and [`TeleportWorldExt`] start and stop teleports on the server's own authority.

mod admit;
mod advance;
mod control;
#[doc(hidden)]
pub mod crossing;
mod discovery;
mod gates;
mod hooks;
mod judge;
mod offers;
mod relocate;
mod report;
mod rules;
mod sets;
mod traveller;

use bevy::prelude::*;

pub use advance::{CannotCancel, CastFinished};
pub use control::{TeleportControl, TeleportWorldExt};
pub use discovery::Discovered;
pub use hooks::{
    AdjustRoute, CheckConditions, ChooseLanding, PayForTeleport, PlanTeleport, ScatterArrival,
    Target,
};
pub use offers::{OfferEnded, OfferError, OfferMade, OfferRules, TeleportOffer, TeleportOffers};
#[doc(hidden)]
pub use report::HostSendsAtlas;
pub use rules::{SecondCheck, SharedCooldowns};
pub use sets::TeleportSystems;
pub use traveller::{Autonomous, Owner, Traveller, Travellers};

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
            rules::plugin,
            traveller::plugin,
            advance::plugin,
            admit::plugin,
            relocate::plugin,
            discovery::plugin,
            gates::plugin,
            offers::plugin,
            report::plugin,
        ));
    }
}

//! Shows teleports, and hides the cut.
//!
//! Mark the player's character [`LocalTraveller`], and trigger a
//! [`TeleportRequest`](farstep_shared::teleport::TeleportRequest) to ask for a teleport.
//! [`TeleportStatus`] is the server's word, [`Transition`] is what the player may see of it, and
//! [`Presence`] says how to draw any character.

mod cast_bar;
mod cover;
mod cutting;
mod gate_view;
mod home_button;
mod home_orb;
mod icons;
mod input_lock;
pub(crate) mod key_labels;
mod passage;
mod portal;
mod presence;
mod presenting;
mod sets;
mod station_menu;
mod status;
mod style;
mod transition;
mod warming;
pub(crate) mod widget;
mod wording;

use bevy::{app::PluginGroupBuilder, prelude::*};

pub use cast_bar::{CastBar, CastBarPlugin};
pub use cover::CoverPlugin;
pub use gate_view::{
    FarCamera, GateCamera, GateLight, GateOpacity, GateViewPlugin, GateViewSystems,
};
pub use home_button::{HomeButton, HomeButtonPlugin};
pub use home_orb::{HomeOrb, HomeOrbPlugin};
pub use icons::Icons;
pub use input_lock::{InputLock, InputLocks};
pub use portal::{GroundProbe, PortalPlugin};
/// The former name of [`PresenceAnimation`].
// Not a type alias, through which `use Stage::*` would stop working.
#[deprecated = "renamed to `PresenceAnimation`"]
pub use presence::PresenceAnimation as Stage;
pub use presence::{Departed, LocalTraveller, Presence, PresenceAnimation};
pub use sets::TeleportClientSystems;
pub use station_menu::{
    FavouriteDestinations, OpenStationMenu, StationExamined, StationMenu, StationMenuPlugin,
    StationPrompt, TravelAdvice,
};
#[doc(hidden)]
pub use status::ServerChanged;
pub use status::{DryRun, DryRunAnswered, StopCast, TeleportAbandoned, TeleportStatus};
pub use style::{PortalColours, TeleportStyle};
pub use transition::{CoverHold, Covered, Released, Revealed, Transition};
pub use wording::{Phrase, Phrasebook, TeleportWording, Words};

/// Every client plugin but [`GateViewPlugin`]. Add it after `DefaultPlugins` and
/// [`TeleportPlugin`](farstep_shared::teleport::TeleportPlugin), and disable any part of the view
/// that you would rather draw yourself.
pub struct TeleportClientPlugins;

impl PluginGroup for TeleportClientPlugins {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add(TransitionPlugin)
            .add(CoverPlugin)
            .add(PortalPlugin)
            .add(CastBarPlugin)
            .add(HomeButtonPlugin)
            .add(HomeOrbPlugin)
            .add(StationMenuPlugin)
    }
}

/// The client's logic: requests, warming, cover, cut and reveal. It needs no window or GPU, so add
/// it alone to a headless `App`.
pub struct TransitionPlugin;

impl Plugin for TransitionPlugin {
    fn build(&self, app: &mut App) {
        use TeleportClientSystems::*;
        app.configure_sets(Update, (Receive, Warm, Advance, Input, Present, Draw).chain())
            .register_type::<(LocalTraveller, Presence, Departed, InputLock)>()
            .add_plugins((
                wording::plugin,
                status::plugin,
                warming::plugin,
                cutting::plugin,
                presenting::plugin,
            ));
    }
}

//! Shows teleports, and hides the cut.
//!
//! Mark the player's character [`LocalTraveller`], and trigger a
//! [`TeleportRequest`](farstep_shared::teleport::TeleportRequest) to ask for a teleport.
//! [`TeleportStatus`] is what the server last reported, [`Transition`] is what the player may see, and
//! [`Presence`] says how to draw any character.

mod cutting;
mod far_world;
mod input_lock;
mod orders;
mod passage;
mod phrase;
mod presence;
mod presenting;
mod sets;
mod status;
mod transition;
mod warming;
mod wording;

#[cfg(any(feature = "widgets", feature = "effects"))]
mod space_view;
#[cfg(any(feature = "widgets", feature = "effects"))]
mod style;

#[cfg(feature = "widgets")]
mod cast_bar;
#[cfg(feature = "widgets")]
mod cover;
#[cfg(feature = "widgets")]
mod home_button;
#[cfg(feature = "widgets")]
mod home_orb;
#[cfg(feature = "widgets")]
mod icons;
#[cfg(feature = "widgets")]
mod key_labels;
#[cfg(feature = "widgets")]
mod station_menu;
#[cfg(feature = "widgets")]
pub mod widget;

#[cfg(feature = "effects")]
mod gate_view;
#[cfg(feature = "effects")]
mod portal;

use bevy::{app::PluginGroupBuilder, prelude::*};

#[cfg(feature = "widgets")]
pub use self::{
    cast_bar::{CastBar, CastBarPlugin, CastDestination},
    cover::CoverPlugin,
    home_button::{HomeButton, HomeButtonPlugin},
    home_orb::{HomeOrb, HomeOrbPlugin},
    icons::Icons,
    key_labels::KeyLabels,
    station_menu::{
        FavouriteDestinations, OpenStationMenu, StationExamined, StationMenu, StationMenuPlugin,
        StationPrompt, TravelAdvice,
    },
};
pub use self::{
    far_world::FarWorld,
    input_lock::{InputLock, InputLocks},
    orders::{Orders, TeleportClientCommands},
    phrase::{Phrase, PhraseArg},
    presence::{Departed, LocalTraveller, Presence, PresenceAnimation},
    sets::TeleportClientSystems,
    status::{
        ChangingServer, DryRun, DryRunAnswered, ServerChanged, StopCast, TeleportAbandoned,
        TeleportStatus,
    },
    transition::{CoverHold, Covered, Released, Revealed, Transition},
    wording::TeleportWording,
};
#[cfg(feature = "effects")]
pub use self::{
    gate_view::{
        FarCamera, GateCamera, GateLight, GateOpacity, GateOutline, GateViewPlugin, GateViewSystems,
    },
    portal::{GroundProbe, PortalColours, PortalPlugin, PortalShape, PortalShapes, Veil},
};
#[cfg(any(feature = "widgets", feature = "effects"))]
pub use self::{space_view::SpaceViewPlugin, style::TeleportStyle};

/// [`TransitionPlugin`], and the widgets and the portal if their features are on. `GateViewPlugin` and
/// `SpaceViewPlugin` are not among them.
///
/// Add it after `DefaultPlugins` and [`TeleportPlugin`](farstep_shared::teleport::TeleportPlugin), and
/// disable any part of the view that you would rather draw yourself.
pub struct TeleportClientPlugins;

impl PluginGroup for TeleportClientPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add(TransitionPlugin);
        #[cfg(feature = "effects")]
        let group = group.add(PortalPlugin);
        #[cfg(feature = "widgets")]
        let group = group
            .add(CoverPlugin)
            .add(CastBarPlugin)
            .add(HomeButtonPlugin)
            .add(HomeOrbPlugin)
            .add(StationMenuPlugin);
        group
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
                far_world::plugin,
                warming::plugin,
                cutting::plugin,
                presenting::plugin,
            ));
    }
}

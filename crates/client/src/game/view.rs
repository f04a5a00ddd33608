//! Everything that needs a window: the world as drawn, the controls, the HUD and the screens.

mod accessibility;
mod adaptive_resolution;
mod avatar;
mod bulletin;
mod camera;
#[cfg(target_family = "wasm")]
mod canvas;
mod clicks;
mod controls;
#[cfg(not(target_family = "wasm"))]
mod engine;
mod favourites;
mod form_factor;
mod frame;
mod guidance;
mod hud;
mod icon;
mod keys;
mod map;
mod models;
mod open;
mod paint;
mod picking;
mod pointer;
mod quality;
mod raycast;
mod rehearsal;
mod resolution;
mod reword;
mod route_style;
mod screens;
mod screenshot;
mod sound;
#[cfg(target_family = "wasm")]
mod text_input;
mod theme;
mod tooltip;
mod touch;
mod window;
mod world;

use bevy::prelude::*;
#[cfg(target_family = "wasm")]
pub(super) use canvas::start_engine;
#[cfg(not(target_family = "wasm"))]
pub(super) use engine::start_engine;
pub use frame::ViewSystems;
pub use resolution::SceneScale;
pub use route_style::RouteStyle;
pub(super) use sound::open_speakers;
pub use sound::{Cue, Footing, SAMPLE_RATE, Soundscape};
pub use tooltip::Tooltip;

use super::{
    console::WindowCommands,
    preferences::{self, Preferences, Quality, Resolution},
};
use crate::teleport::{
    GateViewPlugin, GateViewSystems, TeleportClientPlugins, TeleportClientSystems, TransitionPlugin,
};

/// What the command line or the page's URL asks for, which outranks the preferences.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub quality: Option<Quality>,
    pub resolution: Option<Resolution>,
}

pub fn add(app: &mut App, preferences: Preferences, flags: Flags) {
    app.insert_resource(quality::Requested(flags.quality.or(preferences.quality)))
        .insert_resource(flags.resolution.unwrap_or(preferences.resolution))
        .insert_resource(preferences)
        .insert_resource(WindowCommands {
            widgets: accessibility::widgets,
            screenshot: screenshot::take,
        })
        .configure_sets(
            Update,
            (
                // The station menu has first call on the keys.
                ViewSystems::Control
                    .after(TeleportClientSystems::Input)
                    .before(TeleportClientSystems::Present),
                (ViewSystems::Camera, GateViewSystems, ViewSystems::Draw)
                    .chain()
                    .after(TeleportClientSystems::Draw),
            ),
        )
        .add_plugins((theme::plugin, TeleportClientPlugins.build().disable::<TransitionPlugin>()))
        .add_plugins((form_factor::plugin, touch::plugin))
        .add_plugins((GateViewPlugin, paint::plugin, models::plugin, world::plugin))
        .add_plugins((avatar::plugin, camera::plugin, quality::plugin, resolution::plugin))
        .add_plugins(rehearsal::plugin)
        .add_plugins((controls::plugin, pointer::plugin, hud::plugin, map::plugin, screens::plugin))
        .add_plugins((
            keys::plugin,
            clicks::plugin,
            favourites::plugin,
            guidance::plugin,
            sound::plugin,
        ))
        .add_plugins((
            bulletin::plugin,
            tooltip::plugin,
            reword::plugin,
            accessibility::plugin,
            preferences::plugin,
        ));
}

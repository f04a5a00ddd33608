//! Everything that needs a window: the world as drawn, the controls, the HUD and the screens.

mod accessibility;
mod avatar;
mod camera;
mod controls;
mod engine;
mod hud;
mod landmarks;
mod map;
mod models;
mod paint;
mod pointer;
mod quality;
mod rehearsal;
mod scenery;
mod screens;
mod screenshot;
mod sky;
mod theme;
mod townsfolk;
mod warmth;

use bevy::prelude::*;

use super::{
    console::Eyes,
    preferences::{self, Preferences, Quality},
};
use crate::teleport::{TeleportClientPlugins, TeleportClientSystems, TransitionPlugin};
pub(super) use engine::start_engine;

/// `quality` is the command line's, which outranks the preferences.
pub fn add(app: &mut App, preferences: Preferences, quality: Option<Quality>) {
    app.insert_resource(quality::Requested(quality.or(preferences.quality)))
        .insert_resource(preferences)
        .insert_resource(Eyes { widgets: accessibility::widgets, screenshot: screenshot::take })
        .configure_sets(
            Update,
            (
                // The station menu has first call on the keys.
                ViewSystems::Control
                    .after(TeleportClientSystems::Input)
                    .before(TeleportClientSystems::Present),
                (ViewSystems::Camera, ViewSystems::Draw).chain().after(TeleportClientSystems::Draw),
            ),
        )
        .add_plugins((theme::plugin, TeleportClientPlugins.build().disable::<TransitionPlugin>()))
        .add_plugins((
            paint::plugin,
            models::plugin,
            scenery::plugin,
            landmarks::plugin,
            sky::plugin,
            townsfolk::plugin,
        ))
        .add_plugins((
            avatar::plugin,
            camera::plugin,
            quality::plugin,
            warmth::plugin,
            rehearsal::plugin,
        ))
        .add_plugins((controls::plugin, pointer::plugin, hud::plugin, map::plugin, screens::plugin))
        .add_plugins((accessibility::plugin, preferences::plugin));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ViewSystems {
    Control,
    Camera,
    Draw,
}

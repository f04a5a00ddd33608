//! Opens the renderer on a page's canvas.

use bevy::{
    app::PanicHandlerPlugin, asset::AssetMetaCheck,
    input_focus::tab_navigation::TabNavigationPlugin, log::LogPlugin, prelude::*,
};

use super::{text_input, window};

pub(in crate::game) fn start_engine(app: &mut App) {
    let canvas = Window {
        title: "Farstep".into(),
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        // The page chooses which keys and clicks the browser keeps for itself.
        prevent_default_event_handling: false,
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(canvas), ..default() })
        .set(AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() })
        .set(LogPlugin { filter: "error,farstep=warn".into(), ..default() })
        .disable::<PanicHandlerPlugin>();
    app.add_plugins((plugins, TabNavigationPlugin, text_input::plugin));
    window::add(app, None);
}

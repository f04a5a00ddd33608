//! Opens the renderer on a page's canvas.

use bevy::{
    app::PanicHandlerPlugin, asset::AssetMetaCheck,
    input_focus::tab_navigation::TabNavigationPlugin, log::LogPlugin, prelude::*,
};
use wasm_bindgen::prelude::*;

use super::{form_factor::PointingDevice, text_input, window};

#[wasm_bindgen(raw_module = "./canvas.js")]
extern "C" {
    #[wasm_bindgen(js_name = isTouchScreen)]
    fn is_touch_screen() -> bool;
}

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
    app.insert_resource(match is_touch_screen() {
        true => PointingDevice::Touch,
        false => PointingDevice::Mouse,
    });
    window::add(app, None);
    super::adaptive_resolution::plugin(app);
}

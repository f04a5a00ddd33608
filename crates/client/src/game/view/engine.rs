//! Opens the window and the renderer.

use std::{
    panic::{self, AssertUnwindSafe},
    time::Duration,
};

use bevy::{
    input_focus::tab_navigation::TabNavigationPlugin, log::LogPlugin, prelude::*,
    window::WindowResolution, winit::WinitSettings,
};

pub(in crate::game) fn start_engine(app: &mut App, size: UVec2) -> Result<(), String> {
    let window = Window {
        title: "Farstep".into(),
        resolution: WindowResolution::new(size.x, size.y).with_scale_factor_override(1.0),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .disable::<LogPlugin>();

    // Bevy has only a panic to say that there is no display or no GPU.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let started = panic::catch_unwind(AssertUnwindSafe(|| {
        _ = app.add_plugins((plugins, TabNavigationPlugin))
    }));
    panic::set_hook(hook);
    started.map_err(|payload| {
        let cause = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        explain(cause.unwrap_or_default())
    })?;

    // A window in the background still has fades to run and a server to answer.
    app.insert_resource(WinitSettings::continuous())
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_secs(1)));
    Ok(())
}

fn explain(cause: &str) -> String {
    let problem = if cause.contains("GPU") || cause.contains("surface") {
        "there is no usable GPU. Install a Vulkan driver (Mesa's lavapipe works in software)".into()
    } else if cause.contains(".so") {
        format!("cannot open a window, because a system library is missing: {cause}")
    } else if cause.contains("event loop") {
        "cannot open a window, because there is no display. Check DISPLAY".into()
    } else {
        format!("cannot open a window: {cause}")
    };
    format!("{problem}, or run with --headless")
}

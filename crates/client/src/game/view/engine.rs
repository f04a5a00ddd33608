//! Opens the window and the renderer.

use std::panic::{self, AssertUnwindSafe};

use bevy::{
    app::TerminalCtrlCHandlerPlugin, input_focus::tab_navigation::TabNavigationPlugin,
    log::LogPlugin, prelude::*,
};
use thiserror::Error;

/// Before the display's scale is applied.
const USUAL_SIZE: UVec2 = UVec2::new(1280, 720);

const DRIVER: &str = match cfg!(windows) {
    true => "your graphics card's driver, for DirectX 12 or Vulkan",
    false => "a Vulkan driver (Mesa's lavapipe works in software)",
};

pub(in crate::game) fn start_engine(app: &mut App, pixels: Option<UVec2>) -> Result<(), NoWindow> {
    let window = Window {
        title: "Farstep".into(),
        resolution: pixels.unwrap_or(USUAL_SIZE).into(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .disable::<TerminalCtrlCHandlerPlugin>()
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

    super::window::add(app, pixels);
    super::adaptive_resolution::plugin(app);
    Ok(())
}

#[derive(Debug, Error)]
#[error("{0}, or run with --headless")]
pub(in crate::game) struct NoWindow(Cause);

#[derive(Debug, Error)]
enum Cause {
    #[error("there is no usable GPU. Install {DRIVER}")]
    Gpu,
    #[error("cannot open a window, because a system library is missing: {0}")]
    Library(String),
    #[error("cannot open a window, because there is no display. Check DISPLAY")]
    Display,
    #[error("cannot open a window: {0}")]
    Other(String),
}

fn explain(panic: &str) -> NoWindow {
    NoWindow(if panic.contains("GPU") || panic.contains("surface") {
        Cause::Gpu
    } else if panic.contains(".so") {
        Cause::Library(panic.into())
    } else if panic.contains("event loop") {
        Cause::Display
    } else {
        Cause::Other(panic.into())
    })
}

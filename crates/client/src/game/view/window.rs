//! The window's size, its pace, and its keyboard's layout.

#[cfg(target_os = "linux")]
mod layout;

use std::time::Duration;

use bevy::{
    camera::CameraUpdateSystems,
    ecs::system::NonSendMarker,
    prelude::*,
    render::view::screenshot::Screenshot,
    text::EditableText,
    window::{PrimaryWindow, WindowMode, WindowOccluded},
    winit::{UpdateMode, WINIT_WINDOWS, WinitSettings},
};

use super::keys::{Control, Keys};
use crate::{game::preferences::Preferences, teleport::GateCamera};

/// A window in the background still has fades to run and a server to answer.
pub(super) const FRAME_IN_THE_BACKGROUND: Duration = Duration::from_millis(33);
const FRAME_WHILE_HIDDEN: Duration = Duration::from_millis(100);

/// With `pixels`, the window has that size whatever the display's scale.
pub(super) fn add(app: &mut App, pixels: Option<UVec2>) {
    let full_screen = (
        toggle_full_screen.run_if(asks_for_full_screen),
        fill_screen.run_if(resource_changed::<Preferences>),
    );
    app.insert_resource(WinitSettings::continuous())
        .insert_resource(Time::<Virtual>::from_max_delta(Duration::from_secs(1)))
        .add_systems(Update, full_screen.chain())
        .add_systems(PostUpdate, pace.before(CameraUpdateSystems));
    if let Some(UVec2 { x, y }) = pixels {
        app.add_systems(Startup, move |mut window: Single<&mut Window>| {
            window.resolution.set_physical_resolution(x, y);
        });
    }
    #[cfg(target_os = "linux")]
    app.add_systems(Startup, layout::read);
}

/// A letter that is bound to it may be part of a word.
fn asks_for_full_screen(keys: Keys, fields: Query<(), With<EditableText>>) -> bool {
    keys.just_pressed(Control::FullScreen)
        && (fields.is_empty() || keys.label(Control::FullScreen).chars().count() > 1)
}

fn toggle_full_screen(mut preferences: ResMut<Preferences>) {
    preferences.full_screen ^= true;
}

fn fill_screen(preferences: Res<Preferences>, window: Single<&mut Window, With<PrimaryWindow>>) {
    let mode = match preferences.full_screen {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
    window.into_inner().map_unchanged(|window| &mut window.mode).set_if_neq(mode);
}

fn pace(
    window: Single<(Entity, &Window), With<PrimaryWindow>>,
    mut occlusions: MessageReader<WindowOccluded>,
    mut is_covered: Local<bool>,
    mut settings: ResMut<WinitSettings>,
    camera: Single<&mut Camera, With<GateCamera>>,
    screenshots: Query<(), With<Screenshot>>,
    _main_thread: NonSendMarker,
) {
    let (entity, window) = *window;
    *is_covered = occlusions.read().last().map_or(*is_covered, |it| it.occluded);
    // No event tells of this on X11 or Windows.
    let is_minimised =
        || WINIT_WINDOWS.with_borrow(|all| all.get_window(entity)?.is_minimized()) == Some(true);
    let is_hidden = *is_covered || !window.focused && is_minimised();
    let is_drawn = !is_hidden || !screenshots.is_empty();
    camera.into_inner().map_unchanged(|camera| &mut camera.is_active).set_if_neq(is_drawn);
    // A browser slows the timers of a page that nobody is looking at, so the page sets its own pace.
    if cfg!(target_family = "wasm") {
        return;
    }
    let every = UpdateMode::reactive_low_power;
    (settings.focused_mode, settings.unfocused_mode) = match is_hidden {
        true => (every(FRAME_WHILE_HIDDEN), every(FRAME_WHILE_HIDDEN)),
        false => (UpdateMode::Continuous, every(FRAME_IN_THE_BACKGROUND)),
    };
}

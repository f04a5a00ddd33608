//! The keyboard.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{STEP, protocol::orders::Order, routes, world::Intent},
    teleport::{TeleportRequest, TeleportStarted},
};

use super::{
    camera::Orbit,
    frame::ViewSystems,
    keys::{Control, Keys},
    open::{Dialogue, Overlay, Panel},
};
use crate::{
    game::{
        play::{
            bulletin::Bulletin,
            player::{GiveOrder, Prediction},
        },
        session::Screen,
    },
    teleport::{InputLocks, StationMenu, StopCast, TeleportStatus},
};

/// A held key sends a new order when the camera has turned it by this many radians.
const STEERING_PRECISION: f32 = 0.04;

const STEERING: [(Control, Vec2); 4] = [
    (Control::Forward, Vec2::Y),
    (Control::Back, Vec2::NEG_Y),
    (Control::Left, Vec2::NEG_X),
    (Control::Right, Vec2::X),
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OnFoot>()
        .add_observer(|started: On<TeleportStarted>, mut feet: ResMut<OnFoot>| {
            feet.interrupted |= !started.is_in_view
        })
        .add_systems(
            Update,
            (escape, hotkeys, steer)
                .chain()
                .run_if(in_state(Screen::Playing))
                .in_set(ViewSystems::Control),
        );
}

#[derive(Resource, Default)]
struct OnFoot {
    /// Which steering keys count. One that was down while steering was barred must be pressed again.
    counts: [bool; STEERING.len()],
    /// The direction in the last order, while keys are held.
    heading: Option<Vec2>,
    /// When that order was given.
    ordered_at: Duration,
    /// A teleport has started since the last frame.
    interrupted: bool,
}

fn steer(
    mut commands: Commands,
    time: Res<Time<Real>>,
    keys: Keys,
    mut feet: ResMut<OnFoot>,
    prediction: Single<&Prediction>,
    orbit: Res<Orbit>,
    status: Res<TeleportStatus>,
    locks: InputLocks,
    overlay: Res<State<Overlay>>,
) {
    let allowed =
        !(std::mem::take(&mut feet.interrupted) || locks.any()) && *overlay == Overlay::None;
    let mut held = Vec2::ZERO;
    for ((control, direction), counts) in STEERING.into_iter().zip(&mut feet.counts) {
        *counts = allowed && keys.is_held(control) && (*counts || keys.just_pressed(control));
        held += direction * f32::from(*counts);
    }
    let wanted = (orbit.bearing.rotation() * Vec3::new(held.x, 0.0, -held.y)).xz().try_normalize();

    let must_wait = status.awaits_answer() || time.elapsed() < feet.ordered_at + STEP;
    match (feet.heading, wanted) {
        (None, None) => (),
        (Some(_), None) => {
            feet.heading = None;
            if matches!(prediction.intent(), Intent::Steer(_)) {
                commands.trigger(GiveOrder(Order::Halt));
            }
        }
        // Turning the camera with a key still down must not end the cast that was just asked for,
        // nor send orders faster than the server steps.
        (Some(_), Some(_)) if must_wait => (),
        (Some(heading), Some(wanted)) if heading.angle_to(wanted).abs() < STEERING_PRECISION => (),
        (_, Some(wanted)) => {
            (feet.heading, feet.ordered_at) = (Some(wanted), time.elapsed());
            commands.trigger(GiveOrder(Order::Steer(wanted)));
        }
    }
}

fn hotkeys(
    mut commands: Commands,
    keys: Keys,
    locks: InputLocks,
    overlay: Res<State<Overlay>>,
    menu: Res<StationMenu>,
    mut open: ResMut<Panel>,
) {
    if locks.any() || *overlay != Overlay::None {
        return;
    }
    if keys.just_pressed(Control::Home) {
        commands.trigger(TeleportRequest::Home);
    }
    if keys.just_pressed(Control::Return) {
        commands.trigger(routes::go_back());
    }
    // The map would open under a station's menu.
    let has_room = |panel: &Panel| *panel != Panel::Map || !menu.is_open();
    for panel in
        Panel::ALL.into_iter().filter(has_room).filter(|panel| keys.just_pressed(panel.control()))
    {
        open.toggle(panel);
    }
}

/// Esc undoes the innermost thing, and opens the menu when there is nothing to undo.
fn escape(
    mut commands: Commands,
    keys: Keys,
    status: Res<TeleportStatus>,
    overlay: Res<State<Overlay>>,
    mut next_overlay: ResMut<NextState<Overlay>>,
    mut dialogue: ResMut<Dialogue>,
    (mut panel, bulletin): (ResMut<Panel>, Option<Res<Bulletin>>),
) {
    if !keys.just_pressed(Control::Escape) {
        return;
    }
    if *overlay != Overlay::None {
        next_overlay.set(Overlay::None);
    } else if status.cast().is_some() {
        commands.trigger(StopCast);
    } else if bulletin.is_some() {
        commands.remove_resource::<Bulletin>();
    } else if dialogue.0.take().is_none() && !panel.set_if_neq(Panel::None) {
        next_overlay.set(Overlay::Menu);
    }
}

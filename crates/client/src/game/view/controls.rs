//! The keyboard.

use std::time::Duration;

use bevy::prelude::*;
use bevy_enhanced_input::prelude::*;
use farstep_shared::{
    game::{STEP, orders::Order, world::Intent},
    teleport::{TeleportRequest, TeleportStarted},
};

use super::{
    ViewSystems,
    camera::Orbit,
    hud::{Dialogue, Panel},
    screens::Overlay,
};
use crate::{
    game::{
        player::{Command, Prediction},
        session::Screen,
    },
    teleport::{InputLocks, StopCast, TeleportStatus},
};

/// A held key sends a new order when the camera has turned it by this many radians.
const STEERING_PRECISION: f32 = 0.04;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EnhancedInputPlugin)
        .add_input_context::<OnFoot>()
        .add_observer(|_: On<TeleportStarted>, mut feet: Single<&mut OnFoot>| {
            feet.interrupted = true
        })
        .add_systems(Startup, bind_keys)
        .add_systems(
            Update,
            (escape, hotkeys, steer)
                .chain()
                .run_if(in_state(Screen::Playing))
                .in_set(ViewSystems::Control),
        );
}

#[derive(Component, Default)]
struct OnFoot {
    /// The direction in the last order, while keys are held.
    heading: Option<Vec2>,
    /// When that order was given.
    ordered_at: Duration,
    /// A teleport has started since the last frame.
    interrupted: bool,
}

#[derive(InputAction)]
#[action_output(Vec2)]
struct Steer;

fn bind_keys(mut commands: Commands) {
    // With `require_reset`, a key that is down while the context is off must be pressed again.
    let settings = ActionSettings { require_reset: true, ..default() };
    commands.spawn((
        OnFoot::default(),
        actions!(
            OnFoot[(Action::<Steer>::new(), settings, Bindings::spawn(Cardinal::wasd_keys()))]
        ),
    ));
}

fn steer(
    mut commands: Commands,
    time: Res<Time<Real>>,
    keys: Single<&Action<Steer>>,
    feet: Single<(Entity, &mut OnFoot, &ContextActivity<OnFoot>)>,
    prediction: Single<&Prediction>,
    orbit: Res<Orbit>,
    status: Res<TeleportStatus>,
    locks: InputLocks,
    overlay: Res<State<Overlay>>,
) {
    let (context, mut feet, active) = feet.into_inner();
    let allowed =
        !(std::mem::take(&mut feet.interrupted) || locks.any()) && *overlay == Overlay::None;
    if allowed != **active {
        commands.entity(context).insert(ContextActivity::<OnFoot>::new(allowed));
    }
    let held = ***keys;
    let wanted = (orbit.bearing.rotation() * Vec3::new(held.x, 0.0, -held.y))
        .xz()
        .try_normalize()
        .filter(|_| allowed);

    let must_wait = status.awaits_answer() || time.elapsed() < feet.ordered_at + STEP;
    match (feet.heading, wanted) {
        (None, None) => (),
        (Some(_), None) => {
            feet.heading = None;
            if matches!(prediction.intent(), Intent::Steer(_)) {
                commands.trigger(Command(Order::Halt));
            }
        }
        // Turning the camera with a key still down must not end the cast that was just asked for,
        // nor send orders faster than the server steps.
        (Some(_), Some(_)) if must_wait => (),
        (Some(heading), Some(wanted)) if heading.angle_to(wanted).abs() < STEERING_PRECISION => (),
        (_, Some(wanted)) => {
            (feet.heading, feet.ordered_at) = (Some(wanted), time.elapsed());
            commands.trigger(Command(Order::Steer(wanted)));
        }
    }
}

fn hotkeys(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    locks: InputLocks,
    overlay: Res<State<Overlay>>,
    mut open: ResMut<Panel>,
) {
    if locks.any() || *overlay != Overlay::None {
        return;
    }
    if keys.any_just_pressed([KeyCode::KeyH, KeyCode::Home]) {
        commands.trigger(TeleportRequest::Home);
    }
    for panel in Panel::ALL.into_iter().filter(|panel| keys.just_pressed(panel.key().0)) {
        open.toggle(panel);
    }
}

/// Esc undoes the innermost thing, and opens the menu when there is nothing to undo.
fn escape(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    status: Res<TeleportStatus>,
    overlay: Res<State<Overlay>>,
    mut next_overlay: ResMut<NextState<Overlay>>,
    mut dialogue: ResMut<Dialogue>,
    mut panel: ResMut<Panel>,
) {
    if !keys.just_pressed(KeyCode::Escape) {
        return;
    }
    if *overlay != Overlay::None {
        next_overlay.set(Overlay::None);
    } else if status.cast().is_some() {
        commands.trigger(StopCast);
    } else if dialogue.0.take().is_none() && !panel.set_if_neq(Panel::None) {
        next_overlay.set(Overlay::Menu);
    }
}

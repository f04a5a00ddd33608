//! Works the open menu from a gamepad.

use std::time::Duration;

use bevy::{
    input::{
        gamepad::{GamepadAxisChangedEvent, GamepadButtonStateChangedEvent, GamepadInput},
        keyboard::KeyboardInput,
        mouse::MouseButtonInput,
    },
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    actions::Action,
    state::{GamepadInUse, StationMenu},
};
use crate::teleport::sets::TeleportClientSystems;

const FIRST_REPEAT: Duration = Duration::from_millis(400);
const NEXT_REPEAT: Duration = Duration::from_millis(100);
/// A stick presses when it is pushed this far.
const PRESS: f32 = 0.6;
/// A stick lets go nearer its centre than it presses, so that a trembling thumb presses once.
const RELEASE: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GamepadInUse>()
        .add_message::<GamepadButtonStateChangedEvent>()
        .add_message::<GamepadAxisChangedEvent>()
        .add_message::<MouseButtonInput>()
        .add_systems(Update, (note_device, read).in_set(TeleportClientSystems::Input));
}

fn note_device(
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
    mut axes: MessageReader<GamepadAxisChangedEvent>,
    mut keys: MessageReader<KeyboardInput>,
    mut clicks: MessageReader<MouseButtonInput>,
    mut in_use: ResMut<GamepadInUse>,
) {
    let pushes = axes.read().filter(|axis| axis.value.abs() >= PRESS);
    let on_gamepad = buttons.read().count() + pushes.count() > 0;
    let on_desk = keys.read().count() + clicks.read().count() > 0;
    if on_gamepad || on_desk {
        in_use.set_if_neq(GamepadInUse(on_gamepad));
    }
}

/// A button or a stick that is held to step through the list.
struct Held {
    gamepad: Entity,
    input: GamepadInput,
    action: Action,
    until_repeat: Duration,
}

/// Reads each gamepad event, so that no press is lost in a slow frame.
fn read(
    mut commands: Commands,
    time: Res<Time<Real>>,
    menu: Res<StationMenu>,
    gamepads: Query<(), With<Gamepad>>,
    mut buttons: MessageReader<GamepadButtonStateChangedEvent>,
    mut axes: MessageReader<GamepadAxisChangedEvent>,
    mut tilts: Local<HashMap<(Entity, GamepadAxis), f32>>,
    mut held: Local<Option<Held>>,
) {
    tilts.retain(|&(gamepad, _), _| gamepads.contains(gamepad));
    held.take_if(|held| !menu.is_open() || !gamepads.contains(held.gamepad));
    if let Some(held) = held.as_mut() {
        held.until_repeat = held.until_repeat.saturating_sub(time.delta());
    }

    let buttons = buttons.read().map(|event| {
        let action = action_of_button(event.button).filter(|_| event.state.is_pressed());
        (event.entity, GamepadInput::from(event.button), action)
    });
    // Tilts are tracked while the menu is closed, so that the push that walked here moves no selection.
    let sticks = axes.read().filter_map(|event| {
        let tilt = tilts.entry((event.entity, event.axis)).or_default();
        let new = match event.value {
            value if value.abs() >= PRESS => value.signum(),
            value if value * *tilt >= RELEASE => *tilt,
            _ => 0.0,
        };
        let has_changed = std::mem::replace(tilt, new) != new;
        has_changed.then(|| (event.entity, event.axis.into(), action_of_tilt(event.axis, new)))
    });
    for (gamepad, input, action) in buttons.chain(sticks).filter(|_| menu.is_open()) {
        held.take_if(|held| (held.gamepad, held.input) == (gamepad, input));
        let Some(action) = action else { continue };
        if matches!(action, Action::Step(_)) {
            *held = Some(Held { gamepad, input, action, until_repeat: FIRST_REPEAT });
        }
        commands.queue(move |world: &mut World| {
            // Consume the press, or the button that closed the menu would open it again from the prompt.
            if action.perform(world, false)
                && let GamepadInput::Button(button) = input
                && let Some(mut gamepad) = world.get_mut::<Gamepad>(gamepad)
            {
                gamepad.digital_mut().clear_just_pressed(button);
            }
        });
    }

    if let Some(held) = held.as_mut().filter(|held| held.until_repeat.is_zero()) {
        held.until_repeat = NEXT_REPEAT;
        let action = held.action;
        commands.queue(move |world: &mut World| _ = action.perform(world, true));
    }
}

fn action_of_button(button: GamepadButton) -> Option<Action> {
    use GamepadButton::*;
    Some(match button {
        DPadUp => Action::UP,
        DPadDown => Action::DOWN,
        LeftTrigger => Action::PAGE_UP,
        RightTrigger => Action::PAGE_DOWN,
        DPadLeft | DPadRight => Action::Sideways,
        South => Action::Accept,
        East => Action::Back,
        North => Action::Favourite,
        _ => return None,
    })
}

/// `tilt` is −1, 0 or 1.
fn action_of_tilt(axis: GamepadAxis, tilt: f32) -> Option<Action> {
    match axis {
        GamepadAxis::LeftStickY if tilt > 0.0 => Some(Action::UP),
        GamepadAxis::LeftStickY if tilt < 0.0 => Some(Action::DOWN),
        GamepadAxis::LeftStickX if tilt != 0.0 => Some(Action::Sideways),
        _ => None,
    }
}

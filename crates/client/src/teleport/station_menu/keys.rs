//! Works the open menu from the keyboard.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};

use super::{actions::Action, state::Answer};

/// Reads each key event, so that no press is lost in a slow frame and a held arrow repeats.
pub(super) fn read(mut commands: Commands, mut events: MessageReader<KeyboardInput>) {
    for event in events.read().filter(|event| event.state.is_pressed()) {
        let (key, is_repeat) = (event.key_code, event.repeat);
        let Some(action) = action_of(event) else { continue };
        commands.queue(move |world: &mut World| {
            if action.perform(world, is_repeat) {
                // Consume the press, or Esc would open the host game's own menu as well.
                world.resource_mut::<ButtonInput<KeyCode>>().clear_just_pressed(key);
            }
        });
    }
}

fn action_of(event: &KeyboardInput) -> Option<Action> {
    use KeyCode::*;
    // Y, N and F stand for words, so on a Latin layout they go by letter and not by position.
    let key = match &event.logical_key {
        Key::Character(letter) if letter.eq_ignore_ascii_case("y") => KeyY,
        Key::Character(letter) if letter.eq_ignore_ascii_case("n") => KeyN,
        Key::Character(letter) if letter.eq_ignore_ascii_case("f") => KeyF,
        Key::Character(letter) if letter.is_ascii() => return None,
        _ => event.key_code,
    };
    Some(match key {
        ArrowUp => Action::UP,
        ArrowDown => Action::DOWN,
        PageUp => Action::PAGE_UP,
        PageDown => Action::PAGE_DOWN,
        ArrowLeft | ArrowRight => Action::Sideways,
        Tab => Action::Next,
        Enter | NumpadEnter | Space => Action::Accept,
        Escape => Action::Back,
        KeyF => Action::Favourite,
        KeyY => Action::Answer(Answer::Yes),
        KeyN => Action::Answer(Answer::No),
        _ => return None,
    })
}

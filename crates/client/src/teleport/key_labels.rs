//! What is printed on each key. A [`KeyCode`] is a position, whose letter depends on the layout.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    platform::collections::HashMap,
    prelude::*,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<KeyLabels>().add_message::<KeyboardInput>().add_systems(First, learn);
}

/// What is printed on each key of the player's keyboard. A key has its US label until it is first pressed,
/// which is when the window system reports its letter.
#[derive(Resource, Default)]
pub struct KeyLabels(HashMap<KeyCode, char>);

impl KeyLabels {
    /// The key's label, such as `E` or `Esc`.
    pub fn of(&self, key: KeyCode) -> String {
        let name = format!("{key:?}");
        match self.0.get(&key) {
            // The top row shows its digits on every layout, even where they need Shift.
            Some(letter) if !name.starts_with("Digit") && !name.starts_with("Numpad") => {
                letter.to_ascii_uppercase().into()
            }
            _ => name
                .replace("Key", "")
                .replace("Digit", "")
                .replace("Arrow", "")
                .replace("Escape", "Esc"),
        }
    }

    /// Records a key's letter, for a game that can ask for the layout. A letter outside Latin-1 is ignored,
    /// since keyboards for other scripts have Latin letters printed on them as well.
    pub fn note(&mut self, key: KeyCode, letter: char) {
        if ('!'..='ÿ').contains(&letter) {
            self.0.insert(key, letter);
        }
    }
}

fn learn(
    mut events: MessageReader<KeyboardInput>,
    keys: If<Res<ButtonInput<Key>>>,
    mut labels: ResMut<KeyLabels>,
) {
    let modifiers = [Key::Shift, Key::AltGraph, Key::Alt, Key::Control];
    let is_plain = !keys.any_pressed(modifiers.clone()) && !keys.any_just_released(modifiers);
    for event in events.read().filter(|event| is_plain && event.state.is_pressed()) {
        if let Key::Character(text) = &event.logical_key
            && let Ok(letter) = text.parse()
            && labels.0.get(&event.key_code) != Some(&letter)
        {
            labels.note(event.key_code, letter);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_follow_the_layout_but_keep_digits_and_latin_letters() {
        let mut labels = KeyLabels::default();
        let typed = [
            (KeyCode::KeyW, 'z'),
            (KeyCode::KeyM, ','),
            (KeyCode::Digit1, '&'),
            (KeyCode::KeyH, 'р'),
        ];
        typed.into_iter().for_each(|(key, letter)| labels.note(key, letter));
        assert_eq!(typed.map(|(key, _)| labels.of(key)), ["Z", ",", "1", "H"]);
    }
}

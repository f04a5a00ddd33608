//! Which key does what. A key is known by its place, so W A S D are under the same fingers on any layout.

use std::collections::BTreeMap;

use bevy::prelude::KeyCode;
use farstep_shared::game::language::tr;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    Forward,
    Back,
    Left,
    Right,
    TurnLeft,
    TurnRight,
    TiltUp,
    TiltDown,
    Fireball,
    Strike,
    Blink,
    Tablet,
    Spell,
    Home,
    Return,
    Station,
    Examine,
    /// Talk, or make a hearth home.
    Use,
    Spellbook,
    Inventory,
    Skills,
    Map,
    FullScreen,
    /// Opens the chat line, and sends what a line holds.
    #[serde(skip)]
    Submit,
    #[serde(skip)]
    Complete,
    #[serde(skip)]
    Escape,
    #[serde(skip)]
    DebugConsole,
}

/// Words a name in the player's language.
type Label = fn() -> String;

impl Control {
    /// Those that the player may move, each with its name and its usual key.
    pub const MOVABLE: [(Self, Label, KeyCode); 23] = {
        use KeyCode::*;
        [
            (Self::Forward, || tr!("binding-forward"), KeyW),
            (Self::Back, || tr!("binding-back"), KeyS),
            (Self::Left, || tr!("binding-left"), KeyA),
            (Self::Right, || tr!("binding-right"), KeyD),
            (Self::TurnLeft, || tr!("binding-turn-left"), ArrowLeft),
            (Self::TurnRight, || tr!("binding-turn-right"), ArrowRight),
            (Self::TiltUp, || tr!("binding-tilt-up"), ArrowUp),
            (Self::TiltDown, || tr!("binding-tilt-down"), ArrowDown),
            (Self::Fireball, || tr!("binding-fireball"), Digit1),
            (Self::Strike, || tr!("binding-strike"), Digit2),
            (Self::Blink, || tr!("binding-blink"), KeyQ),
            (Self::Tablet, || tr!("binding-tablet"), Digit3),
            (Self::Spell, || tr!("binding-spell"), Digit4),
            (Self::Home, || tr!("binding-home"), KeyH),
            (Self::Return, || tr!("binding-return"), KeyR),
            (Self::Station, || tr!("binding-station"), KeyE),
            (Self::Examine, || tr!("binding-examine"), KeyX),
            (Self::Use, || tr!("binding-use"), KeyF),
            (Self::Spellbook, || tr!("binding-spellbook"), KeyB),
            (Self::Inventory, || tr!("binding-inventory"), KeyI),
            (Self::Skills, || tr!("binding-skills"), KeyK),
            (Self::Map, || tr!("binding-map"), KeyM),
            (Self::FullScreen, || tr!("binding-full-screen"), F11),
        ]
    };

    /// These work whatever else is bound, so that nobody can lock themselves out of the menu.
    const FIXED: [(Self, KeyCode); 6] = [
        (Self::Submit, KeyCode::Enter),
        (Self::Submit, KeyCode::NumpadEnter),
        (Self::Complete, KeyCode::Tab),
        (Self::Escape, KeyCode::Escape),
        (Self::DebugConsole, KeyCode::Backquote),
        (Self::Home, KeyCode::Home),
    ];
}

/// The keys that the player has moved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bindings(BTreeMap<Control, KeyCode>);

impl Bindings {
    /// The main one first.
    pub fn keys(&self, control: Control) -> impl Iterator<Item = KeyCode> + use<> {
        let usual = Control::MOVABLE.iter().find(|it| it.0 == control).map(|it| it.2);
        // A file from before this control existed may have given its key away. Then some other usual key is free.
        let is_given = |key| self.0.values().any(|it| *it == key);
        let usual = usual.filter(|&key| !is_given(key)).or_else(|| {
            let spare =
                Control::MOVABLE.iter().find(|it| self.0.contains_key(&it.0) && !is_given(it.2));
            usual.and(spare).map(|it| it.2)
        });
        let fixed = Control::FIXED.into_iter().filter(move |it| it.0 == control).map(|it| it.1);
        self.0.get(&control).copied().or(usual).into_iter().chain(fixed)
    }

    pub fn key(&self, control: Control) -> KeyCode {
        self.keys(control).next().expect("every control is movable or fixed")
    }

    /// Whatever had the key gets this control's old one, so every control keeps a key of its own.
    /// Returns `false` for a key that is fixed, or that the system cannot name.
    pub fn bind(&mut self, control: Control, key: KeyCode) -> bool {
        if matches!(key, KeyCode::Unidentified(_)) || Control::FIXED.iter().any(|it| it.1 == key) {
            return false;
        }
        // So that it keeps a spare key, whatever becomes free.
        self.0.insert(Control::Blink, self.key(Control::Blink));
        if let Some((rival, ..)) = Control::MOVABLE.into_iter().find(|it| self.key(it.0) == key) {
            self.0.insert(rival, self.key(control));
        }
        self.0.insert(control, key);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::preferences::Preferences;

    #[test]
    fn a_control_whose_key_was_given_away_before_it_existed_has_a_free_one() {
        let keys = Bindings([(Control::Left, KeyCode::KeyQ)].into());
        assert_eq!(
            [Control::Left, Control::Blink].map(|it| keys.key(it)),
            [KeyCode::KeyQ, KeyCode::KeyA]
        );
    }

    #[test]
    fn a_key_that_is_taken_changes_places_and_a_fixed_one_is_refused() {
        let mut keys = Bindings::default();
        assert!(keys.bind(Control::Map, KeyCode::KeyH));
        assert_eq!(
            [keys.key(Control::Map), keys.key(Control::Home)],
            [KeyCode::KeyH, KeyCode::KeyM]
        );
        assert!(!keys.bind(Control::Map, KeyCode::Escape));
        assert_eq!(keys.key(Control::Map), KeyCode::KeyH);

        let preferences = Preferences { keys, ..Default::default() };
        assert_eq!(toml::from_str(&toml::to_string(&preferences).unwrap()), Ok(preferences));
    }
}

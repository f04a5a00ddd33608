//! The one place that knows which key does what. The plugin's station widgets read their own.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::teleport::widget::key_label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Forward,
    Back,
    Left,
    Right,
    TurnLeft,
    TurnRight,
    TiltUp,
    TiltDown,
    Home,
    Return,
    /// Opens the chat line, and sends what a line holds.
    Submit,
    Complete,
    /// Talk, or make a hearth home.
    Use,
    Spellbook,
    Inventory,
    Skills,
    Map,
    Escape,
    #[cfg(debug_assertions)]
    DebugConsole,
}

impl Control {
    fn keys(self) -> &'static [KeyCode] {
        use KeyCode::*;
        match self {
            Self::Forward => &[KeyW],
            Self::Back => &[KeyS],
            Self::Left => &[KeyA],
            Self::Right => &[KeyD],
            Self::TurnLeft => &[ArrowLeft],
            Self::TurnRight => &[ArrowRight],
            Self::TiltUp => &[ArrowUp],
            Self::TiltDown => &[ArrowDown],
            Self::Home => &[KeyH, Home],
            Self::Return => &[KeyR],
            Self::Submit => &[Enter, NumpadEnter],
            Self::Complete => &[Tab],
            Self::Use => &[KeyF],
            Self::Spellbook => &[KeyB],
            Self::Inventory => &[KeyI],
            Self::Skills => &[KeyK],
            Self::Map => &[KeyM],
            Self::Escape => &[Escape],
            #[cfg(debug_assertions)]
            Self::DebugConsole => &[Backquote],
        }
    }

    pub fn has(self, key: KeyCode) -> bool {
        self.keys().contains(&key)
    }

    /// What is printed on its first key.
    pub fn label(self) -> String {
        key_label(self.keys()[0])
    }
}

#[derive(SystemParam)]
pub struct Keys<'w>(Res<'w, ButtonInput<KeyCode>>);

impl Keys<'_> {
    pub fn just_pressed(&self, control: Control) -> bool {
        self.0.any_just_pressed(control.keys().iter().copied())
    }

    pub fn is_held(&self, control: Control) -> bool {
        self.0.any_pressed(control.keys().iter().copied())
    }

    /// −1, 0 or 1.
    pub fn axis(&self, less: Control, more: Control) -> f32 {
        f32::from(self.is_held(more)) - f32::from(self.is_held(less))
    }
}

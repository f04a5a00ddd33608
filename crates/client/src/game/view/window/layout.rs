//! Asks X11 for the keyboard's letters, so that labels are right before any key is pressed.

use bevy::prelude::{KeyCode::*, *};
use x11rb::protocol::xproto::ConnectionExt;

use crate::teleport::KeyLabels;

/// Each row of letters, with X11's number for its first key.
const ROWS: [(u8, &[KeyCode]); 3] = [
    (24, &[KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight]),
    (38, &[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote]),
    (52, &[KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash]),
];

pub fn read(mut labels: ResMut<KeyLabels>) -> Result {
    let (display, _) = x11rb::connect(None)?;
    for (first, keys) in ROWS {
        let mapping = display.get_keyboard_mapping(first, keys.len() as u8)?.reply()?;
        let symbols = mapping.keysyms.iter().step_by(mapping.keysyms_per_keycode.max(1).into());
        for (&key, &symbol) in keys.iter().zip(symbols) {
            // Up to 255, a symbol is its Latin-1 character.
            if let Ok(letter) = u8::try_from(symbol) {
                labels.note(key, letter.into());
            }
        }
    }
    Ok(())
}

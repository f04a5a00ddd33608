//! Gives each press of a slow frame to what the pointer was on at the time.
//!
//! Bevy finds what is under the pointer once a frame, at its last position. At a few frames a second the
//! hand has often moved on by then, so whatever follows a press waits for the next frame.

use std::collections::VecDeque;

use bevy::{
    ecs::message::MessageCursor,
    picking::{
        PickingSystems,
        pointer::{PointerAction, PointerInput},
    },
    prelude::*,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(First, pace.in_set(PickingSystems::PostInput));
}

fn pace(
    mut inputs: ResMut<Messages<PointerInput>>,
    mut cursor: Local<MessageCursor<PointerInput>>,
    mut waiting: Local<VecDeque<PointerInput>>,
) {
    waiting.extend(cursor.read(&inputs).cloned());
    let press = waiting.iter().position(|input| matches!(input.action, PointerAction::Press(_)));
    let due = press.map_or(waiting.len(), |index| index + 1);
    inputs.clear();
    inputs.write_batch(waiting.drain(..due));
    cursor.clear(&inputs);
}

//! The chat line's text field.

use bevy::{
    prelude::*,
    text::{EditableText, TextEdit},
};

use crate::game::{console::slash, play::log::MessageLog};

#[derive(Component)]
pub(super) struct Entry;

pub(super) fn typed(world: &mut World) -> Option<String> {
    let mut entries = world.query_filtered::<&EditableText, With<Entry>>();
    entries.single(world).ok().map(|entry| entry.value().to_string())
}

pub(super) fn fill(world: &mut World, command: &str) {
    let line = format!("/{command}");
    for mut entry in world.query_filtered::<&mut EditableText, With<Entry>>().iter_mut(world) {
        entry.queue_edit(TextEdit::SelectAll);
        entry.queue_edit(TextEdit::Insert(line.as_str().into()));
    }
}

/// The part of a line that would be spoken, if any.
pub(super) fn spoken(line: &str) -> Option<&str> {
    line.strip_prefix('/').map_or(Some(line), slash::spoken)
}

/// A reply names its player from the start, so that a whisper that comes meanwhile cannot take it.
pub(super) fn reply_line(world: &World) -> Option<String> {
    world.resource::<MessageLog>().last_whisperer.as_ref().map(|name| format!("whisper {name} "))
}

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};

use super::{
    favourites::ToggleFavourite,
    state::{Answer, Choose, StationMenu, Visit},
};

/// Rows that Page Up and Page Down move by.
const PAGE: isize = 6;

/// It reads each key event, so that none is lost in a slow frame and a held arrow repeats.
pub(super) fn read(mut commands: Commands, mut events: MessageReader<KeyboardInput>) {
    for event in events.read().filter(|event| event.state.is_pressed()) {
        let (key, repeat) = (event.key_code, event.repeat);
        // Y, N and F stand for words, so they go by their letters and not by their places.
        let meant = match &event.logical_key {
            Key::Character(letter) if letter.eq_ignore_ascii_case("y") => KeyCode::KeyY,
            Key::Character(letter) if letter.eq_ignore_ascii_case("n") => KeyCode::KeyN,
            Key::Character(letter) if letter.eq_ignore_ascii_case("f") => KeyCode::KeyF,
            Key::Character(letter) if letter.is_ascii() => continue,
            _ => key,
        };
        commands.queue(move |world: &mut World| press(world, key, meant, repeat));
    }
}

fn press(world: &mut World, key: KeyCode, meant: KeyCode, repeat: bool) {
    use KeyCode::*;
    if !world.resource::<StationMenu>().is_open() {
        return;
    }
    let mut menu = world.resource_mut::<StationMenu>();
    let Some(visit) = &mut menu.0 else { return };
    match (visit.asking, meant) {
        (None, ArrowDown | Tab) => visit.step(1),
        (None, ArrowUp) => visit.step(-1),
        (None, PageDown) => visit.step(PAGE),
        (None, PageUp) => visit.step(-PAGE),
        _ if repeat => return,
        (None, Escape) => menu.0 = None,
        (None, Enter | NumpadEnter | Space) => {
            if let Some(row) = visit.selected.clone() {
                world.trigger(Choose(row));
            }
        }
        (None, KeyF) => {
            let known = visit.selection().filter(|row| row.undiscovered().is_none());
            if let Some(id) = known.map(|row| row.id.clone()) {
                world.trigger(ToggleFavourite(id));
            }
        }
        (Some(Answer::Yes), ArrowLeft | ArrowRight | Tab) => visit.asking = Some(Answer::No),
        (Some(Answer::No), ArrowLeft | ArrowRight | Tab) => visit.asking = Some(Answer::Yes),
        (Some(answer), Enter | NumpadEnter | Space) => world.trigger(answer),
        (Some(_), KeyY) => world.trigger(Answer::Yes),
        (Some(_), KeyN | Escape) => world.trigger(Answer::No),
        _ => return,
    }
    // Taken, so that the host's own Esc menu does not open as well.
    world.resource_mut::<ButtonInput<KeyCode>>().clear_just_pressed(key);
}

impl Visit {
    fn step(&mut self, by: isize) {
        let rows: Vec<_> = self.rows.iter().filter(|row| !row.is_here).map(|row| &row.id).collect();
        let last = rows.len().saturating_sub(1);
        let index = match rows.iter().position(|&id| Some(id) == self.selected.as_ref()) {
            Some(index) => index.saturating_add_signed(by).min(last),
            None if by > 0 => 0,
            None => last,
        };
        self.selected = rows.get(index).map(|&id| id.clone());
    }
}

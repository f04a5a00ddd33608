//! What the keyboard and a gamepad can do in the open menu.

use bevy::prelude::*;

use super::{
    favourites::ToggleFavourite,
    state::{Answer, Choose, StationMenu},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    /// Moves the list's selection down by this many rows.
    Step(isize),
    /// Moves the dialog's focus to its other button.
    Sideways,
    /// Moves to the next row in the list, or to the other button in the dialog.
    Next,
    Accept,
    Back,
    Favourite,
    Answer(Answer),
}

impl Action {
    pub const UP: Self = Self::Step(-1);
    pub const DOWN: Self = Self::Step(1);
    pub const PAGE_UP: Self = Self::Step(-6);
    pub const PAGE_DOWN: Self = Self::Step(6);

    /// Returns whether the menu had a use for the action. Only a step through the list repeats.
    pub fn perform(self, world: &mut World, is_repeat: bool) -> bool {
        // A mutable borrow of a closed menu would mark it as changed at every press.
        if !world.resource::<StationMenu>().is_open() {
            return false;
        }
        let mut menu = world.resource_mut::<StationMenu>();
        let Some(visit) = &mut menu.0 else { return false };
        match (visit.asking, self) {
            (None, Self::Step(rows)) => visit.step(rows),
            (None, Self::Next) => visit.step(1),
            _ if is_repeat => return false,
            (None, Self::Back) => menu.0 = None,
            (None, Self::Accept) => {
                if let Some(row) = visit.selected.clone() {
                    world.trigger(Choose(row));
                }
            }
            (None, Self::Favourite) => {
                let known = visit.selection().filter(|row| row.undiscovered().is_none());
                if let Some(id) = known.map(|row| row.id.clone()) {
                    world.trigger(ToggleFavourite(id));
                }
            }
            (Some(Answer::Yes), Self::Sideways | Self::Next) => visit.asking = Some(Answer::No),
            (Some(Answer::No), Self::Sideways | Self::Next) => visit.asking = Some(Answer::Yes),
            (Some(answer), Self::Accept) | (Some(_), Self::Answer(answer)) => world.trigger(answer),
            (Some(_), Self::Back) => world.trigger(Answer::No),
            _ => return false,
        }
        true
    }
}

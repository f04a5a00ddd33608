//! Keeps each character's history in step with what is saved of it.

use std::sync::Arc;

use bevy::prelude::*;
use farstep_shared::game::name::NameKey;

use super::{
    clock::Timestamp,
    driver::SaveNumber,
    history::{Entry, EntryNumber, HistoryTail},
    saved_sheet::SavedSheet,
};
use crate::game::play::happenings::{Actor, Happening};

#[derive(Component, Default)]
pub struct Chronicle {
    tail: HistoryTail,
    /// The sheet that the entries add up to.
    sheet: SavedSheet,
    /// A save that has every entry up to this number, until it is written.
    sent: Option<(SaveNumber, EntryNumber)>,
}

impl Chronicle {
    pub(super) fn new(tail: HistoryTail, sheet: SavedSheet) -> Self {
        Self { tail, sheet, sent: None }
    }

    pub fn unwritten(&self) -> &[Entry] {
        &self.tail.unwritten
    }

    /// `sheet` is the character's as it would be saved now.
    pub(super) fn note(
        &mut self,
        at: Timestamp,
        happening: Happening,
        by: Actor,
        sheet: &SavedSheet,
    ) {
        self.tail.add(at, happening, by, [&self.sheet, sheet]);
        self.sheet = sheet.clone();
    }

    /// The tail for a record with this sheet. It accounts for any change that nothing has explained.
    pub(super) fn tail_for(&mut self, at: Timestamp, sheet: &SavedSheet) -> HistoryTail {
        if !self.sheet.is_shared_with(sheet) {
            self.note(at, Happening::Other, Actor::Itself, sheet);
        }
        self.tail.clone()
    }

    pub(super) fn needs_saving(&self) -> bool {
        self.sent.is_none() && !self.tail.unwritten.is_empty()
    }

    pub(super) fn note_save(&mut self, save: SaveNumber) {
        // A store gives the default number to a save that it drops.
        if self.needs_saving() && save != SaveNumber::default() {
            self.sent = Some((save, self.tail.latest));
        }
    }

    pub(super) fn note_written(&mut self, written: SaveNumber) {
        if let Some((_, latest)) = self.sent.take_if(|(save, _)| *save <= written) {
            Arc::make_mut(&mut self.tail.unwritten).retain(|entry| entry.number > latest);
        }
    }

    pub(super) fn strike_gift(&mut self) {
        for (item, change) in self.tail.strike_gift() {
            let count = change.delta.unsigned_abs().try_into().unwrap_or(u32::MAX);
            _ = match change.delta < 0 {
                true => self.sheet.give(&item, count),
                false => self.sheet.take(&item, count),
            };
        }
    }

    pub(super) fn forget(&mut self, is_deleted: impl Fn(&NameKey) -> bool) {
        for entry in Arc::make_mut(&mut self.tail.unwritten) {
            if entry.by.player().is_some_and(|name| is_deleted(&name.key())) {
                entry.by = Actor::Deleted;
            }
        }
    }
}

//! The gifts whose two saves have yet to be written.
//!
//! A world that was cut off may have lost one of the two characters. The database then writes neither save, and the
//! gift is taken out of the one that is left.

use farstep_shared::game::name::NameKey;

use crate::game::{
    play::gifts::Transfer,
    realm::database::{Hold, Pact, Serial},
    store::Record,
};

#[derive(Default)]
pub struct Pacts(Vec<Entry>);

struct Entry {
    transfer: Transfer,
    /// Those of its two characters that are still this world's.
    names: Vec<NameKey>,
    stage: Stage,
}

enum Stage {
    /// With the giver's hold and the receiver's, and the first batch that had their saves.
    Open([Hold; 2], Option<Serial>),
    /// The simulation has yet to hear, so its saves still have the gift.
    Undone,
}

impl Pacts {
    /// With no holds, it is undone from the start.
    pub fn add(&mut self, transfer: Transfer, names: Vec<NameKey>, holds: Option<[Hold; 2]>) {
        let stage = holds.map_or(Stage::Undone, |holds| Stage::Open(holds, None));
        self.0.push(Entry { transfer, names, stage });
    }

    /// The pact for a character's save in this batch.
    pub fn send(&mut self, name: &NameKey, batch: Serial) -> Option<Pact> {
        let entry = self.0.iter_mut().find(|it| it.names.contains(name))?;
        let Stage::Open(holds, since) = &mut entry.stage else { return None };
        let partner = holds.iter().find(|(other, _)| other != name)?.clone();
        Some(Pact { partner, since: *since.get_or_insert(batch) })
    }

    /// A save with a pact has been written.
    pub fn fulfil(&mut self, name: &NameKey) {
        self.0.retain(|it| !it.names.contains(name));
    }

    /// A save with a pact has been turned down. Returns its transfer and the characters whose saves have that, unless it
    /// is settled already.
    pub fn undo(&mut self, name: &NameKey) -> Option<(Transfer, Vec<NameKey>)> {
        let is_it =
            |it: &&mut Entry| it.names.contains(name) && matches!(it.stage, Stage::Open(..));
        let entry = self.0.iter_mut().find(is_it)?;
        entry.stage = Stage::Undone;
        Some((entry.transfer.clone(), entry.names.clone()))
    }

    /// Another world has this character. Returns its transfer, if nobody is left whose save could settle that.
    pub fn lose(&mut self, name: &NameKey) -> Option<Transfer> {
        let entry = self.0.iter_mut().find(|it| it.names.contains(name))?;
        entry.names.retain(|it| it != name);
        let is_orphaned = entry.names.is_empty() && matches!(entry.stage, Stage::Open(..));
        is_orphaned.then(|| {
            entry.stage = Stage::Undone;
            entry.transfer.clone()
        })
    }

    pub fn forget(&mut self, transfer: &Transfer) {
        self.0.retain(|it| it.transfer != *transfer || matches!(it.stage, Stage::Open(..)));
    }

    /// The undone transfer that this character's saves still have.
    pub fn undone_for(&self, name: &NameKey) -> Option<&Transfer> {
        let entry = self.0.iter().find(|it| it.names.contains(name))?;
        matches!(entry.stage, Stage::Undone).then_some(&entry.transfer)
    }
}

/// Takes a transfer out of its giver's save, or its receiver's.
pub fn revert(Transfer { from, gift, .. }: &Transfer, record: &mut Record) {
    record.history.strike_gift();
    if record.account.name.key() == from.key() {
        record.sheet.give(&gift.item, gift.count);
    } else {
        record.sheet.take(&gift.item, gift.count);
    }
}

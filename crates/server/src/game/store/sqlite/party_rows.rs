//! Parties as rows.

use rusqlite::{Connection, Row, params};

use crate::game::{
    play::parties::{PartyId, PartyRow, PartyWrite, Revision},
    store::{parties, record::StoreError},
};

pub(super) fn since(save: &Connection, after: Revision) -> Result<Vec<PartyRow>, StoreError> {
    let mut select = save.prepare("SELECT id, revision, party FROM parties WHERE revision > ?")?;
    let read = |row: &Row| {
        let party = parties::decode(row.get_ref(2)?.as_str().ok());
        Ok(PartyRow { id: PartyId(row.get(0)?), revision: Revision(row.get(1)?), party })
    };
    select.query_and_then([after.0], read)?.collect()
}

pub(super) fn revision(save: &Connection) -> Result<Revision, StoreError> {
    Ok(Revision(
        save.query_row("SELECT coalesce(max(revision), 0) FROM parties", [], |row| row.get(0))?,
    ))
}

/// Writes these as the next revision.
pub(super) fn write(save: &Connection, writes: &[PartyWrite]) -> Result<(), StoreError> {
    let latest = revision(save)?;
    if let Some(old) = latest.prunes_through() {
        save.execute("DELETE FROM parties WHERE party IS NULL AND revision <= ?", [old.0])?;
    }
    let next = latest.0 + 1;
    for (id, party) in writes {
        save.prepare_cached("INSERT OR REPLACE INTO parties VALUES (?, ?, ?)")?
            .execute(params![id.0, next, parties::encode(party.as_ref())?])?;
    }
    Ok(())
}

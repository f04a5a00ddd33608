//! History as rows.

use std::{net::IpAddr, ops::Range};

use farstep_shared::game::name::{NameKey, PlayerName};
use rusqlite::{Connection, params};

use crate::game::store::{
    deletion::Deletion,
    export::HistoryVisitor,
    history::{Entry, EntryNumber, HistoryRow, MOST_ENTRIES},
    record::{Record, StoreError},
};

pub(super) fn write(save: &Connection, row: &HistoryRow) -> Result<(), StoreError> {
    save.prepare_cached("INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?, ?)")?
        .execute(params![row.key, row.number.0, row.other, row.address, row.entry])?;
    Ok(())
}

pub(super) fn latest(
    save: &Connection,
    name: &NameKey,
    numbers: Range<EntryNumber>,
    most: usize,
) -> Result<Vec<Entry>, StoreError> {
    let mut select = save.prepare(
        "SELECT entry FROM history WHERE name_key = ? AND number >= ? AND number < ? ORDER BY number DESC LIMIT ?",
    )?;
    let parameters = params![name.as_str(), numbers.start.0, numbers.end.0, most as i64];
    let entries = select
        .query_map(parameters, |row| Ok(row.get_ref(0)?.as_str().ok().and_then(Entry::decode)))?;
    Ok(entries.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

pub(super) fn logged_in_from(
    save: &Connection,
    address: IpAddr,
    since: EntryNumber,
    most: usize,
) -> Result<Vec<PlayerName>, StoreError> {
    let mut select = save.prepare(
        "SELECT record FROM characters WHERE name_key IN (
            SELECT DISTINCT name_key FROM history INDEXED BY history_by_address
            WHERE address = ? AND number >= ? LIMIT ?)",
    )?;
    let name = |document: &str| Record::decode(document).ok().map(|it| it.account.name);
    let parameters = params![address.to_string(), since.0, most as i64];
    let names =
        select.query_map(parameters, |row| Ok(row.get_ref(0)?.as_str().ok().and_then(name)))?;
    Ok(names.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

pub(super) fn prune(
    save: &Connection,
    after: &str,
    count: usize,
    horizon: EntryNumber,
) -> Result<Option<String>, StoreError> {
    let mut select = save
        .prepare("SELECT name_key FROM characters WHERE name_key > ? ORDER BY name_key LIMIT ?")?;
    let keys = select.query_map(params![after, count as i64], |row| row.get(0))?;
    let mut keys: Vec<String> = keys.collect::<Result<_, _>>()?;
    let mut delete = save.prepare(
        "DELETE FROM history WHERE name_key = ?1 AND number < max(?2, coalesce(
            (SELECT number FROM history WHERE name_key = ?1 ORDER BY number DESC LIMIT 1 OFFSET ?3), 0))",
    )?;
    for key in &keys {
        delete.execute(params![key, horizon.0, MOST_ENTRIES as i64 - 1])?;
    }
    Ok(keys.pop())
}

pub(super) fn rename(save: &Connection, old: &NameKey, new: &NameKey) -> Result<(), StoreError> {
    save.execute(
        "UPDATE history SET name_key = ? WHERE name_key = ?",
        [new.as_str(), old.as_str()],
    )?;
    Ok(())
}

/// Takes a deleted character's names out of the histories of others.
pub(super) fn forget(save: &Connection, deletion: &Deletion) -> Result<(), StoreError> {
    for name in &deletion.names {
        save.execute(
            "UPDATE history SET other = NULL, entry = iif(json_valid(entry), json_set(entry, '$.by', 'deleted'), '')
            WHERE other = ?",
            [name.as_str()],
        )?;
    }
    Ok(())
}

pub(super) fn export(save: &Connection, visit: HistoryVisitor) -> Result<(), StoreError> {
    let mut select = save.prepare("SELECT name_key, number, other, address, entry FROM history")?;
    let rows = select.query_map([], |row| {
        let (key, number) = (row.get(0)?, EntryNumber(row.get(1)?));
        Ok(HistoryRow { key, number, other: row.get(2)?, address: row.get(3)?, entry: row.get(4)? })
    })?;
    for row in rows {
        match row {
            // Text that is damaged costs its own entry, and not the whole copy.
            Err(rusqlite::Error::FromSqlConversionFailure(..) | rusqlite::Error::Utf8Error(..)) => {
            }
            row => visit(row?)?,
        }
    }
    Ok(())
}

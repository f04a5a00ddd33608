//! Characters and admin actions as rows.

use std::time::Duration;

use farstep_shared::game::{duration::millis, name::PlayerName};
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{history_rows, origin::Origin, party_rows};
use crate::game::{
    play::{
        admin_actions::{ActionNumber, AdminAction, LoggedAction},
        parties::Revision,
    },
    store::{
        clock::Timestamp,
        deletion::Deletion,
        export::{DamagedRow, Exported, Visitor},
        parties,
        record::{Record, StoreError},
    },
};

pub(super) fn write(save: &Connection, record: &Record) -> Result<(), StoreError> {
    upsert(save, record.account.name.key().as_str(), &record.encode()?, record.saved_at)?;
    record.history_rows().iter().try_for_each(|row| history_rows::write(save, row))
}

pub(super) fn write_damaged(save: &Connection, row: &DamagedRow) -> Result<(), StoreError> {
    upsert(save, &row.key, &row.remains, row.saved_at)
}

fn upsert(save: &Connection, key: &str, document: &str, at: Timestamp) -> Result<(), StoreError> {
    // `INSERT OR REPLACE` would move the row, and so write the index too.
    let mut upsert = save.prepare_cached(
        "INSERT INTO characters VALUES (?1, ?2, ?3)
         ON CONFLICT (name_key) DO UPDATE SET (saved_at_ms, record) = (?2, ?3)",
    )?;
    upsert.execute(params![key, millis(at.0).cast_signed(), document])?;
    Ok(())
}

pub(super) fn find(save: &Connection, key: &str) -> Result<Option<Record>, StoreError> {
    let mut select = save.prepare_cached("SELECT record FROM characters WHERE name_key = ?")?;
    let document = select.query_row([key], |row| Ok(text(row, "record"))).optional()?;
    document.as_deref().map(Record::decode).transpose()
}

/// Every character's name. One that is damaged goes by the name that it is filed under.
pub(super) fn names(save: &Connection) -> Result<Vec<PlayerName>, StoreError> {
    let mut select = save.prepare(
        "SELECT coalesce(CASE WHEN json_valid(record) THEN record ->> '$.name' END, name_key) AS name
         FROM characters",
    )?;
    let names = select.query_map([], |row| Ok(text(row, "name").parse().ok()))?;
    Ok(names.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

/// Reads everything in one transaction.
pub(super) fn export(save: &Connection, now: Timestamp, visit: Visitor) -> Result<(), StoreError> {
    let save = save.unchecked_transaction()?;
    if let Some(lineage) = Origin::read(&save)?.lineage {
        visit(Exported::Lineage(lineage))?;
    }
    for (action, made_at) in dated_actions(&save)? {
        visit(Exported::AdminAction(action, made_at))?;
    }
    let parties = party_rows::since(&save, Revision::default())?;
    parties.into_iter().filter_map(Exported::of_party).try_for_each(&mut *visit)?;
    export_characters(&save, now, visit)
}

pub(super) fn export_characters(
    save: &Connection,
    now: Timestamp,
    visit: Visitor,
) -> Result<(), StoreError> {
    let mut select = save.prepare("SELECT * FROM characters")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let (key, saved_at) = (text(row, "name_key"), time(row, "saved_at_ms").unwrap_or_default());
        visit(Exported::of_row(key, text(row, "record"), saved_at, now.since(saved_at)))?;
    }
    Ok(())
}

/// Damage may have left any bytes in a column.
fn text(row: &Row, column: &str) -> String {
    let bytes = row.get_ref(column).ok().and_then(|value| value.as_bytes().ok());
    String::from_utf8_lossy(bytes.unwrap_or_default()).into()
}

fn time(row: &Row, column: &str) -> rusqlite::Result<Timestamp> {
    row.get::<_, i64>(column).map(|ms| Timestamp(Duration::from_millis(ms.max(0).cast_unsigned())))
}

pub(super) fn log(
    save: &Connection,
    action: &AdminAction,
    now: Timestamp,
) -> Result<(), StoreError> {
    let action = serde_json::to_string(action).map_err(StoreError::failed)?;
    save.prepare_cached("INSERT INTO rulings (made_at_ms, ruling) VALUES (?, ?)")?
        .execute(params![millis(now.0).cast_signed(), action])?;
    Ok(())
}

pub(super) fn admin_actions(
    save: &Connection,
    after: ActionNumber,
    now: Timestamp,
) -> Result<Vec<LoggedAction>, StoreError> {
    let mut select = save.prepare("SELECT * FROM rulings WHERE number > ? ORDER BY number")?;
    let logged = |row: &Row| {
        let (action, made_at) = dated_action(row)?;
        Ok(LoggedAction {
            number: ActionNumber(row.get("number")?),
            action,
            age: now.since(made_at),
        })
    };
    select.query_and_then([after.0], logged)?.collect()
}

/// The admin actions in order, each with when it was made.
pub(super) fn dated_actions(
    save: &Connection,
) -> Result<Vec<(AdminAction, Timestamp)>, StoreError> {
    let mut select = save.prepare("SELECT * FROM rulings ORDER BY number")?;
    select.query_and_then([], dated_action)?.collect()
}

fn dated_action(row: &Row) -> Result<(AdminAction, Timestamp), StoreError> {
    let action = serde_json::from_str(&row.get::<_, String>("ruling")?);
    Ok((action.map_err(StoreError::corrupt)?, time(row, "made_at_ms")?))
}

/// All of a deletion but logging its admin actions.
pub(super) fn delete(save: &Connection, deletion: &Deletion) -> Result<(), StoreError> {
    save.execute("DELETE FROM characters WHERE name_key = ?", [deletion.name.as_str()])?;
    save.execute("DELETE FROM history WHERE name_key = ?", [deletion.name.as_str()])?;
    party_rows::write(
        save,
        &parties::without(party_rows::since(save, Revision::default())?, &deletion.names),
    )?;
    let erased = serde_json::to_string(&AdminAction::Erased).map_err(StoreError::failed)?;
    for number in &deletion.erased {
        save.execute("UPDATE rulings SET ruling = ? WHERE number = ?", params![erased, number.0])?;
    }
    clear_names(save, deletion)
}

/// Takes a deleted character's names out of what is kept of others.
pub(super) fn clear_names(save: &Connection, deletion: &Deletion) -> Result<(), StoreError> {
    for name in &deletion.names {
        save.execute(
            "UPDATE characters
             SET record = json_set(record, '$.sheet.ignored', json((
                 SELECT json_group_array(value) FROM json_each(record, '$.sheet.ignored') WHERE value <> ?1)))
             WHERE CASE WHEN instr(record, json_quote(?1)) AND json_valid(record)
                 THEN ?1 IN (SELECT value FROM json_each(record, '$.sheet.ignored')) END",
            [name.as_str()],
        )?;
    }
    history_rows::forget(save, deletion)
}

//! Characters and rulings as rows.

use std::{error::Error, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{chat::Speech, duration::millis, name::PlayerName, sheet::Sheet},
    teleport::{Arrival, Facing},
};
use rusqlite::{Connection, Row, params, types::ValueRef};
use serde_json::{Map, Value};

use super::origin::Origin;
use crate::game::{
    play::{
        account::{Account, Credential},
        ban::Ban,
        chat::Mute,
        rulings::{LoggedRuling, Ruling, RulingNumber},
    },
    store::{
        clock::Timestamp,
        deletion::Deletion,
        export::{DamagedRow, Exported, Visitor},
        record::{Record, StoreError},
    },
};

/// `INSERT OR REPLACE` would move the row, and so write the index too.
const UPSERT: &str = "
    INSERT INTO characters VALUES (?1,?2,?3,?4,?5,?6,?7,?8,?9,?10,?11,?12,?13,?14,?15,?16,?17,?18)
    ON CONFLICT (name_key) DO UPDATE SET (
        name, credential, awaiting_claim, banned, x, y, z, facing, health, sheet, teleblock_ms, cooldowns,
        saved_at_ms, muted, mute_ms, ban_reason, ban_ms
    ) = (?2,?3,?4,?5,?6,?7,?8,?9,?10,?11,?12,?13,?14,?15,?16,?17,?18)";

pub(super) fn write(save: &Connection, record: &Record) -> Result<(), StoreError> {
    let Record { account, stance, health, sheet, teleblock, cooldowns, mute, saved_at } = record;
    let mute_left =
        if let Mute::For(left) = mute { Some(millis(*left).cast_signed()) } else { None };
    let (Credential::Key(digest) | Credential::Code(digest)) = account.credential;
    save.prepare_cached(UPSERT)?.execute(params![
        account.name.key().as_str(),
        account.name.as_str(),
        digest.to_string(),
        matches!(account.credential, Credential::Code(_)),
        account.ban.is_some(),
        stance.position.x,
        stance.position.y,
        stance.position.z,
        stance.facing.0,
        health,
        sheet.json().map_err(StoreError::failed)?,
        millis(*teleblock).cast_signed(),
        serde_json::to_string(cooldowns).map_err(StoreError::failed)?,
        millis(saved_at.0).cast_signed(),
        *mute != Mute::Off,
        mute_left,
        account.ban.as_ref().and_then(|ban| ban.reason.as_ref()).map(Speech::as_str),
        account.ban.as_ref().and_then(|ban| ban.left).map(|left| millis(left).cast_signed()),
    ])?;
    Ok(())
}

/// A row with no credential, whose sheet is all that was left of the character.
pub(super) fn write_damaged(save: &Connection, row: &DamagedRow) -> Result<(), StoreError> {
    let DamagedRow { key, ban, saved_at, remains, .. } = row;
    save.execute(
        "INSERT OR IGNORE INTO characters VALUES (?1, ?1, '', 0, ?2, 0, 0, 0, 0, 0, ?3, 0, '{}', ?4, 0, NULL, ?5, ?6)",
        params![
            key,
            ban.is_some(),
            remains,
            millis(saved_at.0).cast_signed(),
            ban.as_ref().and_then(|ban| ban.reason.as_ref()).map(Speech::as_str),
            ban.as_ref().and_then(|ban| ban.left).map(|left| millis(left).cast_signed()),
        ],
    )?;
    Ok(())
}

pub(super) fn find(save: &Connection, key: &str) -> Result<Option<Record>, StoreError> {
    let mut select = save.prepare_cached("SELECT * FROM characters WHERE name_key = ?")?;
    let mut rows = select.query([key])?;
    rows.next()?.map(|row| record(row).map_err(StoreError::damaged)).transpose()
}

/// All in one transaction.
pub(super) fn export(save: &Connection, now: Timestamp, visit: Visitor) -> Result<(), StoreError> {
    let save = save.unchecked_transaction()?;
    if let Some(lineage) = Origin::read(&save)?.lineage {
        visit(Exported::Lineage(lineage))?;
    }
    for (ruling, made_at) in dated_rulings(&save)? {
        visit(Exported::Ruling(ruling, made_at))?;
    }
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
        visit(match record(row) {
            Ok(record) => {
                let age = now.since(record.saved_at);
                Exported::Character(record.into(), age)
            }
            Err(cause) => Exported::Damaged(damaged(row, StoreError::damaged(cause))),
        })?;
    }
    Ok(())
}

/// `None` if it is damaged.
pub(super) fn name(row: &Row) -> Option<PlayerName> {
    row.get::<_, String>("name").ok()?.parse().ok()
}

fn damaged(row: &Row, cause: StoreError) -> DamagedRow {
    let value = |column: &str| match row.get_ref(column) {
        Ok(ValueRef::Integer(number)) => number.into(),
        Ok(ValueRef::Real(number)) => number.into(),
        Ok(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => String::from_utf8_lossy(bytes).into(),
        Ok(ValueRef::Null) | Err(_) => Value::Null,
    };
    let text = |column| value(column).as_str().unwrap_or_default().to_owned();
    let remains = if value("credential") == "" {
        text("sheet")
    } else {
        let columns = row.as_ref().column_names().into_iter();
        Value::from(columns.map(|it| (it.to_owned(), value(it))).collect::<Map<_, _>>()).to_string()
    };
    let saved_at = Timestamp(duration(row, "saved_at_ms").unwrap_or_default());
    DamagedRow { key: text("name_key"), ban: ban(row).ok().flatten(), saved_at, remains, cause }
}

type Unreadable = Box<dyn Error + Send + Sync>;

fn duration(row: &Row, column: &str) -> rusqlite::Result<Duration> {
    row.get::<_, i64>(column).map(|ms| Duration::from_millis(ms.max(0).cast_unsigned()))
}

fn ban(row: &Row) -> Result<Option<Ban>, Unreadable> {
    let reason: Option<String> = row.get("ban_reason")?;
    let ban = Ban {
        reason: reason.map(Speech::try_from).transpose()?,
        left: row.get::<_, Option<i64>>("ban_ms")?.map(|_| duration(row, "ban_ms")).transpose()?,
    };
    Ok(row.get::<_, bool>("banned")?.then_some(ban))
}

fn record(row: &Row) -> Result<Record, Unreadable> {
    let (text, duration) = (|column| row.get::<_, String>(column), |column| duration(row, column));
    let digest = match text("credential")? {
        none if none.is_empty() => return Err("it was set aside by a backup".into()),
        hex => hex.parse()?,
    };
    Ok(Record {
        account: Account {
            name: text("name")?.parse()?,
            credential: if row.get("awaiting_claim")? {
                Credential::Code(digest)
            } else {
                Credential::Key(digest)
            },
            ban: ban(row)?,
        },
        stance: Arrival {
            position: Vec3::new(row.get("x")?, row.get("y")?, row.get("z")?),
            facing: Facing(row.get("facing")?),
        },
        health: row.get("health")?,
        sheet: serde_json::from_str::<Sheet>(&text("sheet")?)?.into(),
        teleblock: duration("teleblock_ms")?,
        cooldowns: serde_json::from_str(&text("cooldowns")?)?,
        mute: match (row.get("muted")?, row.get::<_, Option<i64>>("mute_ms")?) {
            (false, _) => Mute::Off,
            (true, None) => Mute::UntilLifted,
            (true, Some(_)) => Mute::For(duration("mute_ms")?),
        },
        saved_at: Timestamp(duration("saved_at_ms")?),
    })
}

pub(super) fn log(save: &Connection, ruling: &Ruling, now: Timestamp) -> Result<(), StoreError> {
    let ruling = serde_json::to_string(ruling).map_err(StoreError::failed)?;
    save.prepare_cached("INSERT INTO rulings (made_at_ms, ruling) VALUES (?, ?)")?
        .execute(params![millis(now.0).cast_signed(), ruling])?;
    Ok(())
}

pub(super) fn rulings(
    save: &Connection,
    after: RulingNumber,
    now: Timestamp,
) -> Result<Vec<LoggedRuling>, StoreError> {
    let mut select = save.prepare("SELECT * FROM rulings WHERE number > ? ORDER BY number")?;
    let logged = |row: &Row| {
        let (ruling, made_at) = dated_ruling(row)?;
        Ok(LoggedRuling {
            number: RulingNumber(row.get("number")?),
            ruling,
            age: now.since(made_at),
        })
    };
    select.query_and_then([after.0], logged)?.collect()
}

/// In order, each with when it was made.
pub(super) fn dated_rulings(save: &Connection) -> Result<Vec<(Ruling, Timestamp)>, StoreError> {
    let mut select = save.prepare("SELECT * FROM rulings ORDER BY number")?;
    select.query_and_then([], dated_ruling)?.collect()
}

fn dated_ruling(row: &Row) -> Result<(Ruling, Timestamp), StoreError> {
    let ruling = serde_json::from_str(&row.get::<_, String>("ruling")?);
    Ok((ruling.map_err(StoreError::corrupt)?, Timestamp(duration(row, "made_at_ms")?)))
}

/// All of a deletion but logging its rulings.
pub(super) fn delete(save: &Connection, deletion: &Deletion) -> Result<(), StoreError> {
    save.execute("DELETE FROM characters WHERE name_key = ?", [deletion.name.as_str()])?;
    let erased = serde_json::to_string(&Ruling::Erased).map_err(StoreError::failed)?;
    for number in &deletion.erased {
        save.execute("UPDATE rulings SET ruling = ? WHERE number = ?", params![erased, number.0])?;
    }
    clear_ignore_lists(save, deletion)
}

pub(super) fn clear_ignore_lists(save: &Connection, deletion: &Deletion) -> Result<(), StoreError> {
    for name in &deletion.names {
        save.execute(
            "UPDATE characters
             SET sheet = json_set(sheet, '$.ignored', json((
                 SELECT json_group_array(value) FROM json_each(sheet, '$.ignored') WHERE value <> ?1)))
             WHERE CASE WHEN instr(sheet, json_quote(?1)) AND json_valid(sheet)
                 THEN ?1 IN (SELECT value FROM json_each(sheet, '$.ignored')) END",
            [name.as_str()],
        )?;
    }
    Ok(())
}

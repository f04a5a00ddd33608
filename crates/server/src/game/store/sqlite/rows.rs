//! Characters and rulings as rows.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{chat::Speech, duration::millis, sheet::Sheet},
    teleport::{Arrival, Facing},
};
use rusqlite::{Connection, Row, params};

use crate::game::{
    play::{
        account::{Account, Credential},
        ban::Ban,
        chat::Mute,
        rulings::{LoggedRuling, Ruling, RulingNumber},
    },
    store::{
        clock::Timestamp,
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

pub(super) fn write(connection: &mut Connection, records: &[&Record]) -> Result<(), StoreError> {
    let transaction = connection.transaction()?;
    let mut insert = transaction.prepare_cached(UPSERT)?;
    for Record { account, stance, health, sheet, teleblock, cooldowns, mute, saved_at } in records {
        let mute_left =
            if let Mute::For(left) = mute { Some(millis(*left).cast_signed()) } else { None };
        let (Credential::Key(digest) | Credential::Code(digest)) = account.credential;
        insert.execute(params![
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
    }
    drop(insert);
    Ok(transaction.commit()?)
}

pub(super) fn record(row: &Row) -> Result<Record, StoreError> {
    let text = |column| row.get::<_, String>(column);
    let duration = |column| {
        row.get::<_, i64>(column).map(|ms| Duration::from_millis(ms.max(0).cast_unsigned()))
    };
    let digest = text("credential")?.parse().map_err(StoreError::corrupt)?;
    let reason: Option<String> = row.get("ban_reason")?;
    let ban = Ban {
        reason: reason.map(|reason| reason.parse()).transpose().map_err(StoreError::corrupt)?,
        left: row.get::<_, Option<i64>>("ban_ms")?.map(|_| duration("ban_ms")).transpose()?,
    };
    Ok(Record {
        account: Account {
            name: text("name")?.parse().map_err(StoreError::corrupt)?,
            credential: if row.get("awaiting_claim")? {
                Credential::Code(digest)
            } else {
                Credential::Key(digest)
            },
            ban: row.get::<_, bool>("banned")?.then_some(ban),
        },
        stance: Arrival {
            position: Vec3::new(row.get("x")?, row.get("y")?, row.get("z")?),
            facing: Facing(row.get("facing")?),
        },
        health: row.get("health")?,
        sheet: serde_json::from_str::<Sheet>(&text("sheet")?).map_err(StoreError::corrupt)?.into(),
        teleblock: duration("teleblock_ms")?,
        cooldowns: serde_json::from_str(&text("cooldowns")?).map_err(StoreError::corrupt)?,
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
        let made_at =
            Duration::from_millis(row.get::<_, i64>("made_at_ms")?.max(0).cast_unsigned());
        Ok(LoggedRuling {
            number: RulingNumber(row.get("number")?),
            ruling: serde_json::from_str(&row.get::<_, String>("ruling")?)
                .map_err(StoreError::corrupt)?,
            age: now.0.saturating_sub(made_at),
        })
    };
    select.query_and_then([after.0], logged)?.collect()
}

//! History as rows.

use std::{net::IpAddr, ops::Range};

use farstep_shared::game::name::{NameKey, PlayerName};

use super::session::Session;
use crate::game::store::{
    HistoryVisitor, Record, StoreError,
    history::{Entry, EntryNumber, HistoryRow, MOST_ENTRIES},
};

/// Rows as a statement takes them.
#[derive(Default)]
pub struct Columns {
    pub keys: Vec<String>,
    pub numbers: Vec<i64>,
    pub others: Vec<Option<String>>,
    pub addresses: Vec<Option<String>>,
    pub entries: Vec<String>,
}

impl Columns {
    pub fn push(&mut self, row: HistoryRow) {
        self.keys.push(row.key);
        self.numbers.push(row.number.0);
        self.others.push(row.other);
        self.addresses.push(row.address);
        self.entries.push(row.entry);
    }
}

/// It leaves out the rows of characters that the realm lacks.
pub fn write(session: &mut Session, rows: Columns) -> Result<(), StoreError> {
    let sql = "INSERT INTO history
        SELECT * FROM unnest($1::text[], $2::bigint[], $3::text[], $4::text[], $5::text[]) AS new (who)
        WHERE EXISTS (SELECT FROM characters WHERE name_key = who) ON CONFLICT DO NOTHING";
    session
        .query(sql, &[&rows.keys, &rows.numbers, &rows.others, &rows.addresses, &rows.entries])
        .map(drop)
}

pub fn latest(
    session: &mut Session,
    name: &NameKey,
    numbers: Range<EntryNumber>,
    most: usize,
) -> Result<Vec<Entry>, StoreError> {
    let rows = session.query(
        "SELECT entry FROM history WHERE name_key = $1 AND number >= $2 AND number < $3 ORDER BY number DESC LIMIT $4",
        &[&name.as_str(), &numbers.start.0, &numbers.end.0, &(most as i64)],
    )?;
    Ok(rows.iter().filter_map(|row| Entry::decode(row.get(0))).collect())
}

pub fn logged_in_from(
    session: &mut Session,
    address: IpAddr,
    since: EntryNumber,
    most: usize,
) -> Result<Vec<PlayerName>, StoreError> {
    let rows = session.query(
        "SELECT record FROM characters WHERE record IS NOT NULL AND name_key = ANY (ARRAY(
            SELECT DISTINCT name_key FROM history WHERE address = $1 AND number >= $2 ORDER BY name_key LIMIT $3))",
        &[&address.to_string(), &since.0, &(most as i64)],
    )?;
    Ok(rows.iter().filter_map(|row| Some(Record::decode(row.get(0)).ok()?.account.name)).collect())
}

pub fn prune(
    session: &mut Session,
    after: &str,
    count: usize,
    horizon: EntryNumber,
) -> Result<Option<String>, StoreError> {
    let row = session.one(
        "WITH slice AS MATERIALIZED (
            SELECT name_key AS who, greatest($3, (
                SELECT number FROM history WHERE history.name_key = characters.name_key
                ORDER BY number DESC LIMIT 1 OFFSET $4)) AS lowest
            FROM characters WHERE name_key > $1 ORDER BY name_key LIMIT $2),
        pruned AS (
            DELETE FROM history WHERE ctid = ANY (ARRAY(
                SELECT old.ctid FROM slice,
                    LATERAL (SELECT ctid FROM history WHERE name_key = who AND number < lowest OFFSET 0) AS old)))
        SELECT max(who) FROM slice",
        &[&after, &(count as i64), &horizon.0, &(MOST_ENTRIES as i64 - 1)],
    )?;
    Ok(row.try_get(0)?)
}

/// Takes these keys of names out of the histories of others.
pub fn forget(session: &mut Session, names: &[&str]) -> Result<(), StoreError> {
    let sql = r#"UPDATE history SET other = NULL, entry = jsonb_set(entry::jsonb, '{by}', '"deleted"')::text
        WHERE other = ANY ($1)"#;
    session.query(sql, &[&names]).map(drop)
}

pub fn export(session: &mut Session, visit: HistoryVisitor) -> Result<(), StoreError> {
    let mut after = (String::new(), 0_i64);
    loop {
        let page = session.query(
            "SELECT name_key, number, other, address, entry FROM history
            WHERE (name_key, number) > ($1, $2) ORDER BY name_key, number LIMIT 10000",
            &[&after.0, &after.1],
        )?;
        let Some(last) = page.last() else { return Ok(()) };
        after = (last.try_get(0)?, last.try_get(1)?);
        for row in page {
            let (key, number) = (row.get(0), EntryNumber(row.get(1)));
            visit(HistoryRow {
                key,
                number,
                other: row.get(2),
                address: row.get(3),
                entry: row.get(4),
            })?;
        }
    }
}

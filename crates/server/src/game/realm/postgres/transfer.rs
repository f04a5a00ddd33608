//! Whole sets of characters, from a lone server's save and to one.

use std::path::Path;

use farstep_shared::game::name::PlayerName;
use thiserror::Error;

use super::{
    address::DatabaseUrl,
    document,
    requests::{duration, likenesses, ms},
    session::Session,
};
use crate::game::store::{Record, StoreError, clock::Timestamp, sqlite};

#[derive(Debug, Error)]
pub enum ImportError {
    #[error(transparent)]
    Database(#[from] StoreError),
    #[error(
        "the realm has {count} of these names already, such as {first}, so nothing was imported"
    )]
    Taken { first: PlayerName, count: usize },
}

/// Adds all of these to the realm, in one statement, or none.
pub fn import(url: &DatabaseUrl, records: &[Record]) -> Result<(), ImportError> {
    let mut session = Session::migrate(url)?;
    let names = records.iter().map(|record| &record.account.name);
    let keys: Vec<_> = names.clone().map(|name| name.key().as_str().to_owned()).collect();
    let taken = session.query(
        "SELECT place FROM unnest($1::text[]) WITH ORDINALITY AS new (who, place)
         JOIN characters ON name_key = who ORDER BY place",
        &[&keys],
    )?;
    if let Some(row) = taken.first() {
        let first = records[row.get::<_, i64>(0) as usize - 1].account.name.clone();
        return Err(ImportError::Taken { first, count: taken.len() });
    }
    let [one_way, other_way] = [0, 1]
        .map(|way| names.clone().map(|name| likenesses(name).swap_remove(way)).collect::<Vec<_>>());
    let documents: Vec<_> = records.iter().map(document::encode).collect::<Result<_, _>>()?;
    let times: Vec<_> = records.iter().map(|record| ms(record.saved_at.0)).collect();
    session.query(
        "INSERT INTO characters (name_key, likenesses, record, saved_at)
         SELECT who, ARRAY[one_way, other_way], document, to_timestamp(time_ms / 1000.0)
         FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[])
             AS new (who, one_way, other_way, document, time_ms)",
        &[&keys, &one_way, &other_way, &documents, &times],
    )?;
    Ok(())
}

/// Writes the realm as it stood at one moment, with `newer` in place of those characters' saves.
pub fn export(url: &DatabaseUrl, path: &Path, newer: &[&Record]) -> Result<(), StoreError> {
    let rows = Session::open(url, None)?.query(
        "SELECT name_key, record, (1000 * extract(epoch FROM saved_at))::bigint
         FROM characters WHERE record IS NOT NULL",
        &[],
    )?;
    let read = |row: &tokio_postgres::Row| {
        let record = document::decode(row.get(1)).map_err(|cause| {
            StoreError::failed(format!("cannot read {}: {cause}", row.get::<_, &str>(0)))
        })?;
        Ok(Record { saved_at: Timestamp(duration(row.get(2))), ..record })
    };
    let saved: Vec<_> = rows.iter().map(read).collect::<Result<_, StoreError>>()?;
    sqlite::write_new(path, &saved.iter().chain(newer.iter().copied()).collect::<Vec<_>>())
}

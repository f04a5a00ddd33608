//! Brings a lone server's save into a realm.

use std::collections::BTreeSet;

use farstep_shared::game::name::PlayerName;
use thiserror::Error;

use super::{
    address::DatabaseUrl,
    archive, document,
    requests::{likenesses, ms},
    session::Session,
};
use crate::game::{
    play::rulings::Ruling,
    store::{Save, StoreError},
};

#[derive(Debug, Error)]
pub enum ImportError {
    #[error(transparent)]
    Database(#[from] StoreError),
    #[error(
        "the realm has {count} of these names already, such as {first}, so nothing was imported"
    )]
    Taken { first: PlayerName, count: usize },
}

/// Adds all of it to the realm, in one statement, or nothing. Former names count as names.
pub fn import(url: &DatabaseUrl, Save { records, rulings }: &Save) -> Result<(), ImportError> {
    let mut session = Session::migrate(url)?;
    let names = records.iter().map(|record| &record.account.name);
    let wanted: Vec<_> =
        names.clone().chain(rulings.iter().filter_map(Ruling::character)).collect();
    let keys: Vec<_> = wanted.iter().map(|name| name.key().as_str().to_owned()).collect();
    let rows =
        session.query("SELECT name_key FROM characters WHERE name_key = ANY($1)", &[&keys])?;
    let (held, in_force) = (
        rows.iter().map(|row| row.get(0)).collect::<BTreeSet<&str>>(),
        archive::in_force(&mut session)?,
    );
    let is_taken = |name: &&PlayerName| {
        held.contains(name.key().as_str()) || in_force.successor(&name.key()).is_some()
    };
    let taken: Vec<_> = wanted.into_iter().filter(is_taken).collect();
    if let Some(&first) = taken.first() {
        return Err(ImportError::Taken { first: first.clone(), count: taken.len() });
    }
    let keys = &keys[..records.len()];
    let rulings: Vec<_> = rulings
        .iter()
        .map(serde_json::to_string)
        .collect::<Result<_, _>>()
        .map_err(StoreError::failed)?;
    let [one_way, other_way] = [0, 1]
        .map(|way| names.clone().map(|name| likenesses(name).swap_remove(way)).collect::<Vec<_>>());
    let documents: Vec<_> = records.iter().map(document::encode).collect::<Result<_, _>>()?;
    let times: Vec<_> = records.iter().map(|record| ms(record.saved_at.0)).collect();
    session.query(
        "WITH added AS (
             INSERT INTO characters (name_key, likenesses, record, saved_at)
             SELECT who, ARRAY[one_way, other_way], document, to_timestamp(time_ms / 1000.0)
             FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[])
                 AS new (who, one_way, other_way, document, time_ms))
         SELECT log_rulings($6)",
        &[&keys, &one_way, &other_way, &documents, &times, &rulings],
    )?;
    Ok(())
}

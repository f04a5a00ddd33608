//! Parties as rows.

use super::session::Session;
use crate::game::{
    play::parties::{PartyId, PartyRow, PartyWrite, Revision},
    store::{StoreError, parties},
};

pub fn since(session: &mut Session, after: Revision) -> Result<Vec<PartyRow>, StoreError> {
    let rows = session
        .query("SELECT id, revision, party FROM parties WHERE revision > $1", &[&after.0])?;
    let read = |row: &tokio_postgres::Row| PartyRow {
        id: PartyId(row.get(0)),
        revision: Revision(row.get(1)),
        party: parties::decode(row.get(2)),
    };
    Ok(rows.iter().map(read).collect())
}

/// With no revision, it writes whatever the latest is.
pub fn write(
    session: &mut Session,
    seen: Option<Revision>,
    writes: &[PartyWrite],
) -> Result<bool, StoreError> {
    let ids: Vec<_> = writes.iter().map(|(id, _)| id.0).collect();
    let documents = writes.iter().map(|(_, party)| parties::encode(party.as_ref()));
    let documents = documents.collect::<Result<Vec<_>, _>>()?;
    if let Some(old) = seen.and_then(Revision::prunes_through) {
        session.query("DELETE FROM parties WHERE party IS NULL AND revision <= $1", &[&old.0])?;
    }
    let seen = seen.map(|revision| revision.0);
    Ok(session.one("SELECT write_parties($1, $2, $3)", &[&seen, &ids, &documents])?.get(0))
}

//! Where a save comes from.

use std::time::Duration;

use farstep_shared::game::{duration::millis, secret::Digest};
use rusqlite::{Connection, params};

use crate::game::store::{clock::Timestamp, export::Lineage, record::StoreError};

/// The first schema that records it.
const SINCE_SCHEMA: i32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub lineage: Option<Lineage>,
    /// In a backup: when it was made.
    pub made_at: Option<Timestamp>,
    /// In a backup: the digest of the key file that its server had.
    pub key: Option<Digest>,
    /// Whether it has only the characters whose saves were waiting for a store that could not be read.
    pub is_partial: bool,
}

impl Origin {
    pub(super) fn read(save: &Connection) -> Result<Self, StoreError> {
        if save.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? < SINCE_SCHEMA
        {
            return Ok(Self::default());
        }
        Ok(save.query_row(
            "SELECT lineage, key_digest, is_partial, made_at_ms FROM origin",
            [],
            |row| {
                Ok(Self {
                    lineage: row.get::<_, Option<i64>>(0)?.map(Lineage),
                    key: row.get::<_, Option<String>>(1)?.and_then(|hex| hex.parse().ok()),
                    is_partial: row.get(2)?,
                    made_at: row
                        .get::<_, Option<i64>>(3)?
                        .map(|ms| Timestamp(Duration::from_millis(ms.cast_unsigned()))),
                })
            },
        )?)
    }

    pub(super) fn write(self, save: &Connection) -> Result<(), StoreError> {
        let (lineage, key) = (self.lineage.map(|it| it.0), self.key.map(|it| it.to_string()));
        save.execute(
            "UPDATE origin SET (lineage, key_digest, is_partial, made_at_ms) = (?, ?, ?, ?)",
            params![
                lineage,
                key,
                self.is_partial,
                self.made_at.map(|it| millis(it.0).cast_signed())
            ],
        )?;
        Ok(())
    }
}

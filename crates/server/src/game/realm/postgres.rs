//! A realm's database: PostgreSQL, with everything in the schema `farstep`.

mod address;
mod archive;
mod dial;
mod failure;
mod history_rows;
mod import;
mod party_rows;
mod requests;
mod security;
mod session;
mod tls;

use std::sync::Arc;

pub use address::{BadUrl, DatabaseUrl};
pub use archive::RealmArchive;
pub use import::{ImportError, Imported, import};
use session::{PATIENCE, Session};

use super::database::{Database, Reply, Request};
use crate::game::store::{Archive, StoreError};

pub struct Postgres {
    url: DatabaseUrl,
    session: Option<Session>,
}

impl Postgres {
    /// Makes or migrates the tables. A schema that is refused is not written to.
    pub fn open(url: DatabaseUrl) -> Result<Self, StoreError> {
        Session::migrate(&url).map(|_| Self { url, session: None })
    }
}

impl Database for Postgres {
    /// After any failure it connects afresh, since the old connection may be stuck or lead to a standby.
    fn call(&mut self, request: &Request) -> Result<Reply, StoreError> {
        let mut session =
            self.session.take().map_or_else(|| Session::open(&self.url, Some(PATIENCE)), Ok)?;
        requests::carry_out(&mut session, request).inspect(|_| self.session = Some(session))
    }

    fn archive(&self) -> Arc<dyn Archive> {
        Arc::new(RealmArchive::new(self.url.clone()))
    }
}

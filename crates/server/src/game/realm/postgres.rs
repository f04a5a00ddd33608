//! A realm's database: PostgreSQL, with everything in the schema `farstep`.

mod address;
mod document;
mod requests;
mod session;
mod tls;
mod transfer;

use std::sync::Arc;

use super::database::{Database, Reply, Request};
use crate::game::store::{Copier, StoreError};
pub use address::{BadUrl, DatabaseUrl};
use session::{PATIENCE, Session};
pub use transfer::{ImportError, import};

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

    fn copier(&self) -> Copier {
        let url = self.url.clone();
        Arc::new(move |path, newer| transfer::export(&url, path, newer))
    }
}

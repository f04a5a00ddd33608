//! What tokio-postgres's errors mean.

use std::{error::Error as _, fmt, io, sync::Arc};

use tokio_postgres::{Error, error::SqlState};

use crate::game::store::StoreError;

/// The database is starting, stopping, crowded, busy, or yet to be promoted.
const PASSING: [SqlState; 7] = [
    SqlState::CANNOT_CONNECT_NOW,
    SqlState::ADMIN_SHUTDOWN,
    SqlState::CRASH_SHUTDOWN,
    SqlState::CONNECTION_FAILURE,
    SqlState::TOO_MANY_CONNECTIONS,
    SqlState::QUERY_CANCELED,
    SqlState::READ_ONLY_SQL_TRANSACTION,
];

/// Whether waiting may mend it.
pub fn may_pass(error: &Error) -> bool {
    match error.code() {
        Some(code) => PASSING.contains(code),
        None => error.is_closed() || io_cause(error).is_some() && tls_cause(error).is_none(),
    }
}

fn io_cause(error: &Error) -> Option<&io::Error> {
    error.source()?.downcast_ref()
}

fn tls_cause(error: &Error) -> Option<&rustls::Error> {
    io_cause(error)?.get_ref()?.downcast_ref()
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        if may_pass(&error) {
            Self::Away(Arc::new(WithCause(error)))
        } else {
            Self::failed(WithCause(error))
        }
    }
}

/// tokio-postgres keeps the reason for its errors out of their words.
#[derive(Debug, thiserror::Error)]
pub struct WithCause(pub Error);

impl fmt::Display for WithCause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.0.as_db_error(), tls_cause(&self.0), self.0.source()) {
            (Some(refusal), ..) => f.write_str(refusal.message()),
            (_, Some(rustls::Error::Other(distrust)), _) => write!(f, "{}", distrust.0),
            (.., Some(cause)) => write!(f, "{}: {cause}", self.0),
            _ => write!(f, "{}", self.0),
        }
    }
}

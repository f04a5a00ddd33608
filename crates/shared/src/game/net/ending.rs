//! How a connection can end.

#[cfg(not(target_family = "wasm"))]
use quinn::{ConnectionError, TransportErrorCode};
use thiserror::Error;

use crate::game::{language::tr, protocol::Crowded, secret::Digest};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The other end hung up, with these words. They are its own, so treat them as any user's text.
    Said(String),
    /// The other end broke the rules. The connection stays until its `Connection` hangs up or is dropped.
    Breach(Breach),
    /// The server has no place for another connection.
    Busy,
    /// The server showed this key, which is not the pinned one.
    KeyChanged(Digest),
    /// Nothing answers.
    Lost,
}

impl Ending {
    /// Whether the server had no place just then, so that calling again will do.
    pub fn is_crowded(&self) -> bool {
        *self == Self::Busy || self.words().is_some_and(Crowded::is_said_by)
    }

    pub fn words(&self) -> Option<&str> {
        if let Self::Said(words) = self { Some(words) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Breach {
    #[error("{}", tr!("breach-older-version"))]
    OlderVersion,
    #[error("{}", tr!("breach-oversized"))]
    Oversized,
    #[error("{}", tr!("breach-nonsense"))]
    Nonsense,
    #[error("{}", tr!("breach-flooding"))]
    Flooding,
    #[error("{}", tr!("breach-too-many-streams"))]
    TooManyStreams,
    #[error("{}", tr!("breach-not-reading"))]
    NotReading,
    #[error("{}", tr!("breach-foreign-page"))]
    ForeignPage,
}

impl From<Breach> for Ending {
    fn from(breach: Breach) -> Self {
        Self::Breach(breach)
    }
}

#[cfg(not(target_family = "wasm"))]
impl From<ConnectionError> for Ending {
    fn from(error: ConnectionError) -> Self {
        match error {
            ConnectionError::ApplicationClosed(close) if !close.reason.is_empty() => {
                Self::Said(String::from_utf8_lossy(&close.reason).into())
            }
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Self::Busy
            }
            _ => Self::Lost,
        }
    }
}

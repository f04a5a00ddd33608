//! What a client asks for when it fetches content, and how that can fail.

use thiserror::Error;

use crate::game::secret::Digest;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum BulkError {
    #[error("the server no longer has it")]
    Gone,
    #[error("the server has stopped sending it")]
    Stalled,
    #[error("a file is not what the server said that it would be")]
    Forged,
}

/// A file by its digest, and the most bytes that it can be.
pub type Wanted = (Digest, u64);

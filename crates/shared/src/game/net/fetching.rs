//! What a client asks for when it fetches content, and how that can fail.

use thiserror::Error;

use crate::game::{language::tr, secret::Digest};

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum BulkError {
    #[error("{}", tr!("cause-content-gone"))]
    Gone,
    #[error("{}", tr!("cause-content-stalled"))]
    Stalled,
    #[error("{}", tr!("cause-content-forged"))]
    Forged,
}

/// A file by its digest, and the most bytes that it can be.
pub type Wanted = (Digest, u64);

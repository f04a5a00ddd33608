//! What a page fetches content through.

/// The page's port of the server that has answered.
#[derive(Clone)]
pub struct Session(pub(super) String);

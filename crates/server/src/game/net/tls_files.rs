//! Where a server's key is.

use std::path::{Path, PathBuf};

pub const KEY_FILE: &str = "server.key";

/// The operator's own certificate chain and private key, as PEM files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TlsFiles {
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
}

impl TlsFiles {
    /// The file that has the key of a server with these settings.
    pub fn key_file(&self, data: &Path) -> PathBuf {
        self.key.clone().unwrap_or_else(|| data.join(KEY_FILE))
    }
}

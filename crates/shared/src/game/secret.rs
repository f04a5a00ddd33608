//! Keys, their digests, and the owner-only files that hold them.

#[cfg(windows)]
pub mod access;
mod code;
#[cfg(not(target_family = "wasm"))]
mod files;
mod key;
mod proof;

pub use code::{BadCode, OneTimeCode};
#[cfg(not(target_family = "wasm"))]
pub use files::{create_private_dir, sync_folder_of, write_private, write_private_once};
pub use key::{Digest, Secret};
pub use proof::{Binding, KeyProof};

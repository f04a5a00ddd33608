//! The files that make up some content, as a server hands them out: each under its digest.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy_replicon::postcard;
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::files::{Files, LARGEST_FILE};
use crate::game::secret::Digest;

/// Bounds on what a client can be made to fetch and hold.
const MOST_FILES: usize = 50_000;
const MOST_BYTES: u64 = 64 << 20;
pub const LARGEST_MANIFEST: u64 = 8 << 20;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum BadManifest {
    #[error("its list of files makes no sense")]
    Garbled,
    #[error("it has more than {MOST_FILES} files")]
    TooManyFiles,
    #[error("it comes to more than {} MiB, or has a file of more than 1 MiB", MOST_BYTES >> 20)]
    TooLarge,
}

/// A path is only ever a key in [`Files`]. Nothing is written under it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub path: String,
    pub digest: Digest,
    pub size: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest(pub Vec<Entry>);

impl Manifest {
    pub fn encode(&self) -> Bytes {
        postcard::to_extend(self, Vec::new()).expect("a `Vec` has room for it").into()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, BadManifest> {
        let manifest: Self = postcard::from_bytes(bytes).map_err(|_| BadManifest::Garbled)?;
        if manifest.0.len() > MOST_FILES || bytes.len() as u64 > LARGEST_MANIFEST {
            return Err(BadManifest::TooManyFiles);
        }
        let sizes = || manifest.0.iter().map(|entry| entry.size);
        if sizes().any(|size| size > LARGEST_FILE) || sizes().sum::<u64>() > MOST_BYTES {
            return Err(BadManifest::TooLarge);
        }
        Ok(manifest)
    }

    /// `None` if `find` lacks a file, or has one of another size than is listed.
    pub fn files(&self, find: impl Fn(Digest) -> Option<Bytes>) -> Option<Files> {
        let mut files = Files::default();
        for Entry { path, digest, size } in &self.0 {
            files.insert(path, find(*digest).filter(|bytes| bytes.len() as u64 == *size)?);
        }
        Some(files)
    }
}

#[derive(Clone)]
pub struct Edition {
    /// The manifest's, and so the name of the whole.
    pub digest: Digest,
    /// In bytes, with the manifest.
    pub size: u64,
    files: Arc<HashMap<Digest, Bytes>>,
}

impl Edition {
    pub fn new<'a>(
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Result<Self, BadManifest> {
        let mut by_digest = HashMap::new();
        let list = |(path, bytes): (&str, &[u8])| {
            let digest = Digest::of(bytes);
            by_digest.insert(digest, Bytes::copy_from_slice(bytes));
            Entry { path: path.into(), digest, size: bytes.len() as u64 }
        };
        let manifest = Manifest(files.into_iter().map(list).collect()).encode();
        // A server keeps to the limits by reading its manifest as a client will.
        Manifest::decode(&manifest)?;
        let digest = Digest::of(&manifest);
        by_digest.insert(digest, manifest);
        let size = by_digest.values().map(|bytes| bytes.len() as u64).sum();
        Ok(Self { digest, size, files: by_digest.into() })
    }

    /// A file, or the manifest.
    pub fn get(&self, digest: Digest) -> Option<Bytes> {
        self.files.get(&digest).cloned()
    }

    pub fn count(&self) -> usize {
        self.files.len()
    }
}

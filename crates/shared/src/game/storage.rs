//! The small texts that a player's device keeps: keys, preferences and the like.
//!
//! Each has a path. On a desktop it is a file that only its owner can read, and in a browser an entry in
//! `localStorage`. A write replaces the whole text or none of it.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod disk;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use disk::*;

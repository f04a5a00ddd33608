//! Long work that must never hold up a frame.
//!
//! On a desktop it runs on other threads. A page has one thread, so there it runs in slices of time between the
//! frames, and stops at a [`pause`](Priority::pause) when the slice is used up.

#[cfg(target_family = "wasm")]
mod slices;
#[cfg(not(target_family = "wasm"))]
mod threads;

#[cfg(target_family = "wasm")]
pub(super) use slices::{Priority, plugin};
#[cfg(not(target_family = "wasm"))]
pub(super) use threads::Priority;

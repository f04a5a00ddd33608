//! The same server, inside a client. This module is all that the client may use of this crate.

#[cfg(target_family = "wasm")]
mod in_a_page;
#[cfg(not(target_family = "wasm"))]
mod on_a_thread;

#[cfg(target_family = "wasm")]
pub use in_a_page::{EmbedError, Embedded};
#[cfg(not(target_family = "wasm"))]
pub use on_a_thread::{EmbedError, Embedded};

pub use super::{
    ops::{
        commands::{Command, least_role},
        settings::{Override, Settings},
    },
    store::{JsonSave, SavedCharacters, StoreError},
};

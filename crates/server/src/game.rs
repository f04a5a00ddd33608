//! The island RPG's server: one `App`, whether dedicated, embedded in a client or stepped by a test.
//!
//! Each module may use those listed after it, except that `net` and `store` do not use each other.
//! A lower one states facts as events, and a higher one listens.
//!
//! | Module | Has |
//! |---|---|
//! | [`embed`] | all that a client may use |
//! | [`ops`] | the command line, console, settings, metrics, journal and reload |
//! | [`realm`] | worlds, leases, crossings and messages, on PostgreSQL |
//! | [`net`], [`store`] | connections, logins and snapshots; claims, saves and releases |
//! | [`play`] | the rules |
//! | [`bots`] | players for load tests, which know the protocol alone |
//!
//! In a browser there is no socket and no operator, so there are no bots, no realm and little of `ops`.

#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, reason = "the lower modules have much that only an operator or a realm uses")
)]

#[cfg(not(target_family = "wasm"))]
pub mod bots;
pub mod embed;
pub mod net;
pub mod ops;
pub mod play;
#[cfg(not(target_family = "wasm"))]
pub mod realm;
pub mod store;

//! Connections, whichever way they are carried: who they are, what they may send, and what they are
//! told.

pub(super) mod admission;
mod creation;
pub(super) mod dismissal;
mod entrance;
#[cfg(not(target_family = "wasm"))]
mod handshake_limiter;
#[cfg(not(target_family = "wasm"))]
pub mod identity;
pub(super) mod interest;
pub mod limits;
mod linking;
#[cfg(not(target_family = "wasm"))]
pub mod listen;
pub mod login;
pub mod looks;
#[cfg(not(target_family = "wasm"))]
mod migration;
pub mod peer;
#[cfg(not(target_family = "wasm"))]
pub(super) mod ports;
pub mod proxies;
pub(super) mod publish;
#[cfg(not(target_family = "wasm"))]
mod reception;
#[cfg(not(target_family = "wasm"))]
mod short_lived;
mod snapshot;
pub mod tls_files;
#[cfg(not(target_family = "wasm"))]
pub mod web;

use bevy::prelude::*;
use bevy_replicon::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<ConnectedClient, peer::Peer>()
        .add_plugins((admission::plugin, dismissal::plugin, limits::plugin, login::plugin))
        .add_plugins((linking::plugin, looks::plugin))
        .add_plugins((publish::plugin, interest::plugin, snapshot::plugin));
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(migration::plugin);
}

//! Connections, whichever way they are carried: who they are, and why they are ended.

pub mod identity;
mod limits;
pub mod listen;

use std::{
    fmt,
    net::{IpAddr, Ipv6Addr, SocketAddr},
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::name::{BadName, PlayerName},
    teleport::link::HangUp,
};
use thiserror::Error;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(limits::plugin).add_observer(dismiss);
    app.register_required_components::<ConnectedClient, Peer>();
}

/// Who is at the other end of a connection.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Peer {
    /// The client that this server is embedded in.
    Host,
    Remote(SocketAddr),
    /// An in-process client with no privileges.
    #[default]
    Guest,
}

impl Peer {
    /// What limits count by. One IPv6 subscriber has a whole /64, so that is one address.
    pub(super) fn address(self) -> Option<IpAddr> {
        let Self::Remote(socket) = self else { return None };
        Some(match socket.ip().to_canonical() {
            IpAddr::V6(address) if !address.is_loopback() => {
                Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()
            }
            address => address,
        })
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Remote(socket) => socket.fmt(f),
            Self::Host | Self::Guest => f.write_str("in-process"),
        }
    }
}

/// Ends a connection, with one log line and the reason in words for the player.
#[derive(EntityEvent)]
pub(super) struct Dismiss {
    pub entity: Entity,
    pub why: Dismissal,
}

/// The words travel as text, so that a client of any version can show them.
#[derive(Clone, Debug, Error)]
pub(super) enum Dismissal {
    #[error("This server runs another version of Farstep: it has {server}, and you have {0}. Install the server's version.", server = env!("CARGO_PKG_VERSION"))]
    Version(String),
    #[error(
        "Your world (terrain and props) differs from this server's. Get its assets from the operator, and start with --assets DIR."
    )]
    Content,
    #[error("The server is full. Try again later.")]
    Full,
    #[error(
        "The name {0} belongs to someone with another key. Choose another name, or ask the operator for a code from reset-key."
    )]
    WrongKey(PlayerName),
    #[error("That claim code is wrong, or has been used. Ask the operator for a new one.")]
    WrongCode,
    #[error(transparent)]
    BadName(#[from] BadName),
    #[error("You were kicked from the server.")]
    Kicked,
    #[error("You are banned from this server.")]
    Banned,
    #[error("Your character has logged in from somewhere else.")]
    TakenOver,
    #[error("The operator has reset your key. Log in again with --claim CODE.")]
    KeyReset,
    #[error("The server cannot read your character's save. Please tell the operator.")]
    UnreadableSave,
    #[error("The server is stopping. Your character is saved.")]
    Stopping,
    #[error("Too many new characters have come from your address. Try again in an hour.")]
    TooManyCharacters,
    #[error("Too many connections are waiting to log in. Try again shortly.")]
    TooManyPending,
    #[error("Your client took too long to log in.")]
    SlowLogin,
    #[error("Nothing was heard from your client for too long.")]
    Silent,
    #[error("Your client sent too many messages.")]
    Flooding,
    #[error("Your client sent a message that is too large.")]
    Oversized,
    #[error("Your client sent a message that makes no sense.")]
    Nonsense,
}

#[derive(Component)]
struct Dismissed;

fn dismiss(dismiss: On<Dismiss>, mut commands: Commands, peers: Query<&Peer, Without<Dismissed>>) {
    let Ok(peer) = peers.get(dismiss.entity) else { return };
    let reason = dismiss.why.to_string();
    info!(%peer, reason, "disconnected");
    commands.entity(dismiss.entity).try_insert(Dismissed);
    commands.trigger(HangUp { entity: dismiss.entity, reason });
}

use std::{
    fmt,
    net::{IpAddr, Ipv6Addr, SocketAddr},
};

use bevy::prelude::*;
use farstep_shared::game::secret::Digest;

/// This end of every connection from the network. A server that opens no socket has none.
#[derive(Resource, Clone, Copy)]
pub struct Listening {
    pub address: SocketAddr,
    pub fingerprint: Digest,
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

/// Where a connection comes from now. Its [`Peer`] stays the address that it called from.
#[derive(Component)]
pub(super) struct Migrated(pub SocketAddr);

impl Peer {
    /// What limits count by. One IPv6 subscriber has a whole /64, so that is one address.
    pub fn address(self) -> Option<IpAddr> {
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
            // A port that takes both kinds gives an IPv4 address in the form of IPv6.
            Self::Remote(socket) => {
                SocketAddr::new(socket.ip().to_canonical(), socket.port()).fmt(f)
            }
            Self::Host | Self::Guest => f.write_str("in-process"),
        }
    }
}

//! Where a session stands, and the events that change that.

use std::{net::SocketAddr, sync::Arc};

use bevy::prelude::*;
use farstep_server::game::embed::{EmbedError, Embedded};
use farstep_shared::{
    game::{
        address::{NotFound, ServerAddress},
        language::{tr, translated},
        name::{NameTaken, PlayerName},
        net::Breach,
        protocol::{Credentials, Crowded},
        secret::{Digest, Secret},
    },
    teleport::WorldId,
};
use thiserror::Error;

use super::{download::DownloadError, keyring::KeyringError};

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Title,
    /// Connecting, logging in and loading, behind the cover.
    Entering,
    Playing,
    /// The last view stays up, with the reason and an offer to reconnect.
    Disconnected,
}

#[derive(Clone, Debug)]
pub enum Server {
    /// Embedded, and listening for others if it has an address.
    Own(Option<SocketAddr>),
    Remote(ServerAddress),
    /// Whoever asked spawns a `Link` with [`CurrentConnection`] and a `LocalContent`, and gives those to each
    /// `Remote` that appears.
    Linked,
}

/// Starts a session.
#[derive(Event, Clone, Debug)]
pub struct Connect {
    pub server: Server,
    pub name: PlayerName,
    /// A one-time code, from `link` on another device or from the operator.
    pub claim: Option<Secret>,
    /// The only server key to accept, whichever is pinned.
    pub trust: Option<Digest>,
}

/// Logs out, and returns to the title screen.
#[derive(Event)]
pub struct Leave;

/// The connection has ended, or could not be made. In a realm, the session may go on at another world.
#[derive(Event)]
pub(super) struct Dropped(pub Arc<Failure>);

/// The session has ended against the player's will, or could not start.
#[derive(Event, Clone, Debug)]
pub struct Failed(pub Arc<Failure>);

impl Failed {
    pub fn new(why: impl Into<Failure>) -> Self {
        Self(Arc::new(why.into()))
    }
}

#[derive(Debug, Error)]
pub enum Failure {
    #[error(transparent)]
    Embedded(#[from] EmbedError),
    #[error(transparent)]
    Keyring(#[from] KeyringError),
    #[error(transparent)]
    NameTaken(#[from] NameTaken),
    #[error(transparent)]
    NotFound(#[from] NotFound),
    #[cfg_attr(
        not(target_family = "wasm"),
        error("{}", tr!("failure-unreachable", address = _0.to_string()))
    )]
    #[cfg_attr(target_family = "wasm", error("{}", tr!("failure-unreachable-in-browser", address = _0.to_string())))]
    Unreachable(ServerAddress),
    #[error("{}", tr!("failure-key-changed", address = _0.to_string(), fingerprint = _1.to_string()))]
    KeyChanged(ServerAddress, Digest),
    #[error("{}", tr!("failure-not-trusted", address = _0.to_string()))]
    NotTrusted(ServerAddress),
    #[error("{}", tr!("failure-busy", address = _0.to_string()))]
    Busy(ServerAddress),
    #[error("{}", tr!("failure-older-server", address = _0.to_string()))]
    OlderServer(ServerAddress),
    #[error("{}", tr!("failure-breach", breach = _0.to_string()))]
    Breach(Breach),
    #[error("{}", tr!("failure-content", why = _0.to_string()))]
    Content(#[from] DownloadError),
    /// In the server's own words.
    #[error("{}", translated(_0))]
    Dismissed(String),
    #[error("{}", tr!("failure-sent-in-circles"))]
    SentInCircles,
    #[error("{}", tr!("failure-no-page", world = _0))]
    NoPage(WorldId),
    #[error("{}", tr!("failure-lost"))]
    Lost,
}

impl Failure {
    pub(super) fn said(words: &str) -> Self {
        /// More than any honest server says.
        const LONGEST: usize = 400;
        Self::Dismissed(words.chars().filter(|c| !c.is_control()).take(LONGEST).collect())
    }

    /// Whether the server had no place just then, so that calling again will do.
    pub(super) fn is_crowded(&self) -> bool {
        match self {
            Self::Dismissed(words) => Crowded::is_said_by(words),
            other => matches!(other, Self::Busy(_)),
        }
    }
}

/// The entity that carries the session's messages.
#[derive(Component)]
pub struct CurrentConnection;

#[derive(Resource, Default)]
pub struct Session {
    /// What reconnecting would repeat.
    pub attempt: Option<Connect>,
    pub embedded: Option<Embedded>,
    /// What the latest login was made from.
    pub(super) login: Option<Credentials>,
    /// The key that the server has proved. Any other world of its realm must show the same.
    pub(super) key: Option<Digest>,
    /// Why the last attempt ended.
    pub failure: Option<Arc<Failure>>,
}

impl Session {
    /// The others who are playing on the player's own server.
    pub fn guests(&self) -> usize {
        self.embedded.as_ref().map_or(0, Embedded::guests)
    }
}

//! The network's end of a connection, whichever transport carries it.

use std::sync::Arc;

use bevy_replicon::prelude::{Channel, RepliconChannels};
use tokio::sync::oneshot;

use super::connection::{Connection, Farewell, Inbox, Outbox};
#[cfg(not(target_family = "wasm"))]
use super::session::Pages;
use crate::game::content::SharedContent;

/// What one end sends, and what it will put up with.
#[derive(Clone)]
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page is never a server"))]
pub struct Terms {
    outgoing: Arc<[Channel]>,
    pub(super) largest_message: usize,
    /// What may wait to be received, beyond the largest message.
    spare_room: usize,
    pub(super) packets_per_second: Option<u64>,
    /// What the other end may fetch.
    pub(super) shared_content: Option<SharedContent>,
    /// With none, a server takes no browser.
    #[cfg(not(target_family = "wasm"))]
    pub pages: Option<Pages>,
}

impl Terms {
    pub fn client(channels: &RepliconChannels) -> Self {
        Self {
            outgoing: channels.client_channels().into(),
            largest_message: 1 << 20,
            spare_room: 3 << 20,
            packets_per_second: None,
            shared_content: None,
            #[cfg(not(target_family = "wasm"))]
            pages: None,
        }
    }

    pub fn server(
        channels: &RepliconChannels,
        largest_message: usize,
        packets_per_second: u64,
        shared_content: SharedContent,
    ) -> Self {
        Self {
            outgoing: channels.server_channels().into(),
            largest_message,
            spare_room: 16 << 10,
            packets_per_second: Some(packets_per_second),
            shared_content: Some(shared_content),
            #[cfg(not(target_family = "wasm"))]
            pages: None,
        }
    }

    pub(super) fn is_unreliable(&self, channel: usize) -> bool {
        self.outgoing.get(channel) == Some(&Channel::Unreliable)
    }
}

pub struct ConnectionTask {
    pub(super) terms: Terms,
    pub(super) inbox: Inbox,
    pub(super) outbox: Outbox,
    pub(super) farewell: oneshot::Receiver<Farewell>,
}

impl ConnectionTask {
    pub fn new(terms: Terms) -> (Self, Connection) {
        let (connection, inbox, outbox, farewell) =
            Connection::new(terms.largest_message + terms.spare_room);
        (Self { terms, inbox, outbox, farewell }, connection)
    }
}

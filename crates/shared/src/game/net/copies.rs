//! Spares a small reliable message the wait for QUIC to send it again.
//!
//! Quinn's probes carry no stream data, so a loss with nothing after it costs two round trips. A copy
//! therefore follows the message once, in a datagram, and whichever comes first is heard. Nothing
//! depends on the copy: it is never acknowledged or repeated.

use std::time::Duration;

use tokio::time::sleep;

use super::{
    session::Session,
    wire::{self, Ordinal},
};

const LARGEST: usize = 512;
const MOST_AT_ONCE: usize = 4;
/// Long enough for the originals to have left, in another packet.
const LAG: Duration = Duration::from_millis(2);

/// Of the messages that have just been written to their lanes.
#[derive(Default)]
pub(super) struct Copies<'a>(Vec<(usize, Ordinal, &'a [u8])>);

impl<'a> Copies<'a> {
    pub fn offer(&mut self, channel: usize, ordinal: Ordinal, message: &'a [u8]) {
        if message.len() <= LARGEST && self.0.len() < MOST_AT_ONCE {
            self.0.push((channel, ordinal, message));
        }
    }

    pub async fn send(self, session: &Session) {
        // A client says too little to learn whether it loses packets, and too little for copies to cost.
        let is_worthwhile = || {
            let path = session.connection.stats().path;
            session.connection.side().is_client() || 100 * path.lost_packets > path.sent_packets
        };
        if !self.0.is_empty() && is_worthwhile() {
            sleep(LAG).await;
            for (channel, ordinal, message) in self.0 {
                let copy = wire::datagram(session.id, channel, Some(ordinal), message);
                _ = session.connection.send_datagram(copy);
            }
        }
    }
}

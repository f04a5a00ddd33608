//! Hears each reliable message once and in order, whether it comes on its lane or as a copy in a datagram.

use std::{collections::BTreeMap, sync::Arc};

use tokio::sync::Mutex;

use super::{
    connection::Inbox,
    ending::Breach,
    wire::{Deframer, Ordinal, Parcel},
};

/// For each open lane's channel, the message that is to be heard next.
#[derive(Clone, Default)]
pub(super) struct Turns(Arc<Mutex<BTreeMap<usize, Ordinal>>>);

impl Turns {
    pub async fn open(&self, channel: usize, largest_message: usize) -> LaneReader {
        self.0.lock().await.entry(channel).or_insert(Ordinal::MIN);
        let deframer = Deframer::new(largest_message);
        LaneReader { turns: self.clone(), channel, deframer, next: Ordinal::MIN }
    }

    /// Passes over a message that has been heard, and a copy that is ahead of its turn. An unreliable message has no
    /// ordinal.
    pub async fn deliver(&self, inbox: &Inbox, parcel: Parcel, ordinal: Option<Ordinal>) {
        let Some(ordinal) = ordinal else { return inbox.deliver(parcel).await };
        let mut turns = self.0.lock().await;
        if let Some(next) = turns.get_mut(&parcel.0).filter(|next| **next == ordinal) {
            *next = next.saturating_add(1);
            inbox.deliver(parcel).await;
        }
    }
}

pub(super) struct LaneReader {
    turns: Turns,
    channel: usize,
    deframer: Deframer,
    next: Ordinal,
}

impl LaneReader {
    /// Delivers each message that these bytes complete.
    pub async fn deliver(&mut self, inbox: &Inbox, bytes: &[u8]) -> Result<(), Breach> {
        self.deframer.push(bytes);
        while let Some(message) = self.deframer.pop()? {
            self.turns.deliver(inbox, (self.channel, message), Some(self.next)).await;
            self.next = self.next.saturating_add(1);
        }
        Ok(())
    }
}

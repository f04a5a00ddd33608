//! Where the simulation leaves a connection's messages for the network.
//!
//! With a thousand connections, the cost of each is mostly its misses of the processor's cache. So what both threads
//! touch lies together, and three buffers go round, which spares either from freeing what the other allocated.

use std::{
    future::poll_fn,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    task::{Poll, Waker},
};

use bytes::{Buf, BufMut};

/// The room that an emptied buffer keeps: enough for a snapshot of a crowd.
const SPARE_ROOM: usize = 2 << 10;
const HEADER: usize = 2 * size_of::<u64>();

/// Messages end to end, each after its channel and its length.
#[derive(Default)]
pub(super) struct Batch(Vec<u8>);

impl Batch {
    pub fn push(&mut self, channel: usize, message: &[u8]) {
        self.0.put_u64_ne(channel as u64);
        self.0.put_u64_ne(message.len() as u64);
        self.0.put_slice(message);
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (channel, length) = (rest.try_get_u64_ne().ok()?, rest.try_get_u64_ne().ok()?);
            Some((channel as usize, rest.split_off(..length as usize)?))
        })
    }
}

#[derive(Default)]
pub(super) struct SendQueue {
    /// It is held only to move a batch in or out.
    waiting: Mutex<(Batch, Option<Waker>)>,
    backlog: AtomicUsize,
}

impl SendQueue {
    /// Leaves `batch` empty.
    pub fn put(&self, batch: &mut Batch) {
        if batch.0.is_empty() {
            return;
        }
        self.backlog.fetch_add(batch.0.len(), Relaxed);
        let taker = {
            let (waiting, taker) = &mut *self.lock();
            if waiting.0.is_empty() {
                std::mem::swap(waiting, batch);
            } else {
                waiting.0.append(&mut batch.0);
            }
            taker.take()
        };
        taker.into_iter().for_each(Waker::wake);
    }

    /// Waits for more messages, and gives them in exchange for those that have been sent.
    pub async fn exchange(&self, sent: &mut Batch) {
        sent.0.clear();
        sent.0.shrink_to(SPARE_ROOM);
        poll_fn(|context| {
            let (waiting, taker) = &mut *self.lock();
            if waiting.0.is_empty() {
                *taker = Some(context.waker().clone());
                return Poll::Pending;
            }
            std::mem::swap(waiting, sent);
            Poll::Ready(())
        })
        .await
    }

    pub fn count_sent(&self, message: &[u8]) {
        self.backlog.fetch_sub(HEADER + message.len(), Relaxed);
    }

    /// The bytes that have been put, and not yet sent.
    pub fn backlog(&self) -> usize {
        self.backlog.load(Relaxed)
    }

    fn lock(&self) -> MutexGuard<'_, (Batch, Option<Waker>)> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use bevy::tasks::futures::now_or_never;

    use super::*;

    #[test]
    fn batches_that_pile_up_come_out_whole_and_in_order() {
        let (send_queue, mut batch, mut taken) =
            (SendQueue::default(), Batch::default(), Batch::default());
        let large = vec![7; 10 * SPARE_ROOM];
        let messages: [(usize, &[u8]); 3] = [(3, b"one"), (0, b""), (usize::MAX, &large)];
        for (channel, message) in messages {
            batch.push(channel, message);
            send_queue.put(&mut batch);
        }
        now_or_never(send_queue.exchange(&mut taken)).unwrap();
        assert!(taken.iter().eq(messages));
        assert!(send_queue.backlog() > large.len());

        taken.iter().for_each(|(_, message)| send_queue.count_sent(message));
        assert_eq!(now_or_never(send_queue.exchange(&mut taken)), None);
        assert_eq!(send_queue.backlog(), 0);
        assert!(taken.0.capacity() <= SPARE_ROOM);
    }
}

//! Background work on a page's one thread.

use std::{
    cell::RefCell,
    future::poll_fn,
    task::{Poll, Waker},
    time::Duration,
};

use bevy::{
    platform::time::Instant,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task},
};

use crate::teleport::Transition;

const SHORTEST_SLICE: Duration = Duration::from_millis(4);
/// With the view covered, nobody sees a slow frame, and the player is waiting.
const SHORTEST_WHILE_COVERED: Duration = Duration::from_millis(10);
const LONGEST_SLICE: Duration = Duration::from_millis(100);

thread_local! {
    static SLICE: RefCell<Slice> = default();
}

#[derive(Default)]
struct Slice {
    length: Duration,
    /// `None` until the frame is drawn, and work begins.
    began: Option<Instant>,
    paused: Vec<(Priority, Waker)>,
}

pub(in crate::game) fn plugin(app: &mut App) {
    app.add_systems(Last, open_slice);
}

/// A slow machine gets longer slices, or warming would take it many seconds.
fn open_slice(time: Res<Time<Real>>, transition: Res<Transition>) {
    let shortest = if transition.cover() == 1.0 { SHORTEST_WHILE_COVERED } else { SHORTEST_SLICE };
    let length = (time.delta() / 3).clamp(shortest, LONGEST_SLICE);
    let mut paused = SLICE.replace(Slice { length, ..default() }).paused;
    paused.sort_by_key(|&(priority, _)| priority);
    paused.into_iter().for_each(|(_, waker)| waker.wake());
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::game) enum Priority {
    /// A player may be waiting for it.
    Urgent,
    Idle,
}

impl Priority {
    pub fn spawn<T: 'static>(self, work: impl Future<Output = T> + 'static) -> Task<T> {
        AsyncComputeTaskPool::get().spawn(async move {
            self.pause().await;
            work.await
        })
    }

    /// Goes on at once, or in the next slice if this one is used up.
    pub async fn pause(self) {
        poll_fn(|context| {
            SLICE.with_borrow_mut(|slice| {
                if slice.began.get_or_insert_with(Instant::now).elapsed() < slice.length {
                    return Poll::Ready(());
                }
                slice.paused.push((self, context.waker().clone()));
                Poll::Pending
            })
        })
        .await
    }
}

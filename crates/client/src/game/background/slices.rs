//! Background work on a page's one thread, in slices between the frames.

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
use wasm_bindgen::prelude::*;

use crate::game::session::Screen;

/// The length of a slice, in frames, and at least. A machine that is always due a frame runs one slice between two.
const IN_PLAY: (f64, Duration) = (0.75, Duration::from_millis(2));
/// Before play there is nothing to keep smooth but the loading screen.
const WHILE_ENTERING: (f64, Duration) = (8.0, Duration::from_millis(50));
const LONGEST_SLICE: Duration = Duration::from_millis(500);

#[wasm_bindgen(raw_module = "./frames.js")]
extern "C" {
    /// Resolves in a task of its own, to the milliseconds that a frame takes the page.
    #[wasm_bindgen(js_name = nextTask)]
    async fn next_task() -> JsValue;
}

thread_local! {
    static SLICES: RefCell<Slices> = default();
}

#[derive(Default)]
struct Slices {
    is_entering: bool,
    /// Of the latest.
    end: Option<Instant>,
    paused: Vec<(Priority, Waker)>,
}

pub(in crate::game) fn plugin(app: &mut App) {
    app.add_systems(Last, |screen: Res<State<Screen>>| {
        SLICES.with_borrow_mut(|slices| {
            (slices.is_entering, slices.end) = (*screen == Screen::Entering, None);
        });
    });
}

async fn open_slice() {
    let frame_ms = next_task().await.as_f64().unwrap_or_default();
    let mut paused = SLICES.with_borrow_mut(|slices| {
        let (frames, shortest) = if slices.is_entering { WHILE_ENTERING } else { IN_PLAY };
        let length = Duration::try_from_secs_f64(frames * frame_ms / 1000.0).unwrap_or_default();
        slices.end = Some(Instant::now() + length.clamp(shortest, LONGEST_SLICE));
        std::mem::take(&mut slices.paused)
    });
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
            SLICES.with_borrow_mut(|slices| {
                if slices.end.is_some_and(|end| Instant::now() < end) {
                    return Poll::Ready(());
                }
                if slices.paused.is_empty() {
                    AsyncComputeTaskPool::get().spawn(open_slice()).detach();
                }
                slices.paused.push((self, context.waker().clone()));
                Poll::Pending
            })
        })
        .await
    }
}

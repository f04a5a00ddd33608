//! Background work on Bevy's task pools.

use bevy::tasks::{AsyncComputeTaskPool, IoTaskPool, Task, futures_lite::future::yield_now};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::game) enum Priority {
    /// A player may be waiting for it.
    Urgent,
    Idle,
}

impl Priority {
    pub fn spawn<T: Send + 'static>(
        self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Task<T> {
        match self {
            Self::Urgent => AsyncComputeTaskPool::get().spawn(work),
            Self::Idle => IoTaskPool::get().spawn(work),
        }
    }

    /// Idle work shares its pool with loading shaders and looking up servers, so it makes way for those.
    pub async fn pause(self) {
        if self == Self::Idle {
            yield_now().await;
        }
    }
}

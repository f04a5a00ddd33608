use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use bevy::prelude::*;

/// The time of day. It is used for one thing: to tell how long a character was offline.
#[derive(Resource, Clone)]
pub struct WallClock(Arc<dyn Fn() -> Timestamp + Send + Sync>);

impl WallClock {
    pub fn new(now: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    pub fn system() -> Self {
        Self::new(|| Timestamp(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()))
    }

    pub fn now(&self) -> Timestamp {
        self.0()
    }

    /// Zero if the clock has been set back since then.
    pub fn since(&self, then: Timestamp) -> Duration {
        self.now().0.saturating_sub(then.0)
    }
}

/// Time since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timestamp(pub Duration);

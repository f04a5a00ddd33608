//! A limit of so many in any stretch of time.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// How much longer each recent act counts, oldest first. It holds no clock reading, so it can be saved and
/// taken to another server.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub struct RateWindow(Vec<Duration>);

impl RateWindow {
    /// Counts one more act, or says how long it is until there is room for one.
    pub fn count(&mut self, most: usize, within: Duration) -> Result<(), Duration> {
        if let Some(excess) = self.0.len().checked_sub(most) {
            return Err(self.0.get(excess).copied().unwrap_or(within));
        }
        self.0.push(within);
        Ok(())
    }

    /// Lets time pass.
    pub fn tick(&mut self, time: Duration) {
        self.0.retain_mut(|left| {
            *left = left.saturating_sub(time);
            !left.is_zero()
        });
    }
}

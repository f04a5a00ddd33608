//! Whether the database is there.

use std::{sync::Arc, time::Duration};

use crate::game::store::StoreError;

const RETRY_INTERVAL: Duration = Duration::from_millis(250);
/// An answer that takes this long is trouble.
const SLOW: Duration = Duration::from_secs(1);
/// Trouble that lasts this long is an outage. A connection that is reset and made again is none.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
#[error("it does not answer")]
pub struct NoAnswer;

#[derive(Default)]
pub struct Contact {
    asked_at: Option<Duration>,
    retry_at: Duration,
    /// Since when, and the latest cause.
    trouble: Option<(Duration, StoreError)>,
}

impl Contact {
    pub fn may_ask(&self, now: Duration) -> bool {
        self.asked_at.is_none() && self.retry_at <= now
    }

    /// Cuts short the pause that follows a failure.
    pub fn retry_at_once(&mut self) {
        self.retry_at = Duration::ZERO;
    }

    pub fn ask(&mut self, now: Duration) {
        self.asked_at = Some(now);
    }

    pub fn tick(&mut self, now: Duration) {
        if self.asked_at.is_some_and(|then| then + SLOW <= now) {
            self.trouble.get_or_insert((now, StoreError::Away(Arc::new(NoAnswer))));
        }
    }

    /// A database that answers but will not write is still in trouble.
    pub fn succeed(&mut self, can_write: bool) {
        self.asked_at = None;
        self.trouble.take_if(|_| can_write);
    }

    pub fn fail(&mut self, now: Duration, cause: StoreError) {
        let since = self.trouble.take().map_or(now, |(since, _)| since);
        *self =
            Self { asked_at: None, retry_at: now + RETRY_INTERVAL, trouble: Some((since, cause)) };
    }

    pub fn trouble(&self) -> Option<&StoreError> {
        self.trouble.as_ref().map(|(_, cause)| cause)
    }

    pub fn outage(&self, now: Duration) -> Option<&StoreError> {
        self.trouble.as_ref().filter(|(since, _)| *since + PATIENCE <= now).map(|(_, cause)| cause)
    }
}

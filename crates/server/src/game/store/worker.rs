//! Takes work from the queue to the back end, in batches, for as long as it takes.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::prelude::*;

use super::{
    backend::Backend,
    keeper::{Ack, Backlog, Fetched},
    queue::{Queue, SharedQueue},
    record::{Record, StoreError},
};

pub(super) const RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Worker {
    pub backend: Box<dyn Backend>,
    pub backlog: Arc<SharedQueue>,
}

impl Worker {
    /// Works until the queue is closed, and leaves the rest to whoever joins it.
    pub fn run(mut self) -> Self {
        while !self.backlog.lock().is_closed {
            _ = self.work();
            let is_idle = |queue: &mut Queue| {
                let can_write = queue.has_writes() && queue.failure.is_none();
                !(can_write || queue.has_claims() || queue.is_closed)
            };
            drop(self.backlog.changed.wait_timeout_while(
                self.backlog.lock(),
                RETRY_INTERVAL,
                is_idle,
            ));
        }
        self
    }

    /// Does everything that waits, once.
    pub fn work(&mut self) -> Result<(), StoreError> {
        let claims = self.backlog.lock().take_claims();
        for name in claims {
            // A character whose save still waits has never been released.
            let unwritten =
                self.backlog.lock().saves().get(&name).map(|it| Record::clone(&it.record));
            let record = unwritten.map_or_else(|| self.backend.claim(&name), |it| Ok(Some(it)));
            let fetched = |record| Box::new(Fetched { record, age: None, luggage: None });
            let fetched = record.map(|record| record.map(fetched)).map_err(Into::into);
            self.backlog.lock().acks.push(Ack::Claimed(name, fetched));
        }
        let result =
            self.save().and_then(|()| self.release()).and_then(|()| self.backend.maintain());
        match (std::mem::replace(&mut self.backlog.lock().failure, result.clone().err()), &result) {
            (None, Err(cause)) => {
                error!(%cause, "saving failed; play is kept in memory until it works")
            }
            (Some(_), Ok(())) => info!("saving works again"),
            _ => (),
        }
        result
    }

    /// The last try of a server that stops. What cannot be saved is left for the next start.
    pub fn finish(&mut self) -> Result<(), StoreError> {
        self.work().or_else(|cause| {
            let unwritten = self.backlog.unwritten();
            let records: Vec<_> = unwritten.iter().map(|it| &**it).collect();
            let is_safe = !records.is_empty() && self.backend.leave_unsaved(&records);
            if is_safe { Ok(()) } else { Err(cause) }
        })
    }

    fn save(&mut self) -> Result<(), StoreError> {
        let (copied_at, saves) = (Instant::now(), self.backlog.lock().saves().clone());
        if !saves.is_empty() {
            self.backend.save(&saves.values().map(|it| &*it.record).collect::<Vec<_>>())?;
            self.backlog.lock().finish_saves(saves, copied_at);
        }
        Ok(())
    }

    fn release(&mut self) -> Result<(), StoreError> {
        let names = self.backlog.lock().due_releases();
        if !names.is_empty() {
            self.backend.release(&names.iter().collect::<Vec<_>>())?;
            self.backlog.lock().finish_releases(names);
        }
        Ok(())
    }
}

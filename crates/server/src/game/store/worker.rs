//! Takes work from the queue to the back end, in batches, for as long as it takes.

use std::{mem::take, sync::Arc, time::Duration};

use bevy::prelude::*;

use super::{
    backend::Backend,
    driver::{Ack, Backlog, Fetched, Finished},
    queue::{Queue, SharedQueue},
    record::StoreError,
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
                let can_write = queue.writes.depth() > 0 && queue.failure.is_none();
                !(can_write || !queue.claims.is_empty() || queue.is_closed)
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
        let claims = take(&mut self.backlog.lock().claims);
        for name in claims {
            // A character whose save still waits has never been released.
            let unwritten = self.backlog.lock().writes.unwritten_save(&name).cloned();
            let record = unwritten.map_or_else(|| self.backend.claim(&name), |it| Ok(Some(it)));
            let fetched = |record| Box::new(Fetched { record, age: None, handoff: None });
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
    pub fn finish(&mut self) -> Result<Finished, StoreError> {
        self.work().map(|()| Finished::Written).or_else(|cause| {
            let unwritten = self.backlog.unwritten();
            let records: Vec<_> = unwritten.iter().map(|it| &**it).collect();
            let is_safe = !records.is_empty() && self.backend.leave_unsaved(&records);
            if is_safe { Ok(Finished::SetAside) } else { Err(cause) }
        })
    }

    fn save(&mut self) -> Result<(), StoreError> {
        let batch = self.backlog.lock().writes.batch();
        if !batch.is_empty() {
            self.backend.save(&batch.iter().map(|(_, it)| &*it.record).collect::<Vec<_>>())?;
        }
        let mut queue = self.backlog.lock();
        for (name, save) in batch {
            queue.writes.finish_save(&name, save.number);
            queue.acks.push(Ack::Saved(name, save.number));
        }
        Ok(())
    }

    fn release(&mut self) -> Result<(), StoreError> {
        let names: Vec<_> = self.backlog.lock().writes.due_releases().cloned().collect();
        if !names.is_empty() {
            self.backend.release(&names.iter().collect::<Vec<_>>())?;
        }
        let mut queue = self.backlog.lock();
        for name in names {
            // A character that has been saved again meanwhile is released again after that save.
            if queue.writes.unwritten_save(&name).is_none() {
                queue.writes.remove_release(&name);
            }
            queue.acks.push(Ack::Released(name));
        }
        Ok(())
    }
}

//! The way from one world to the modelled database, and what can go wrong on it.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use farstep_server::game::{
    realm::database::{Database, Reply, Request},
    store::{Copier, StoreError},
};
use fastrand::Rng;

use super::model::Model;

#[derive(Clone)]
pub struct Wiring {
    model: Arc<Mutex<Model>>,
    faults: Arc<Mutex<Faults>>,
}

pub struct Faults {
    pub is_cut: bool,
    /// The chance that a request is lost, is done and goes unanswered, or is done late.
    pub loss: f32,
    /// The next save fails, and is kept in `late` until the test delivers it.
    pub holds_next_save: bool,
    /// Each with when it is to be done.
    pub late: Vec<(Duration, Request)>,
    rng: Rng,
}

impl Wiring {
    pub fn new(model: Arc<Mutex<Model>>, seed: u64) -> Self {
        let rng = Rng::with_seed(seed);
        let faults =
            Faults { is_cut: false, loss: 0.0, holds_next_save: false, late: Vec::new(), rng };
        Self { model, faults: Arc::new(faults.into()) }
    }

    pub fn faults(&self) -> MutexGuard<'_, Faults> {
        self.faults.lock().unwrap()
    }

    pub fn deliver_late_requests(&self) {
        let mut model = self.model.lock().unwrap();
        let now = model.now;
        self.faults()
            .late
            .extract_if(.., |(due, _)| *due <= now)
            .for_each(|(_, it)| _ = model.apply(&it));
    }
}

impl Database for Wiring {
    fn call(&mut self, request: &Request) -> Result<Reply, StoreError> {
        let (mut model, mut faults) = (self.model.lock().unwrap(), self.faults());
        let is_lost = faults.rng.f32() < faults.loss && !matches!(request, Request::Join(_));
        match faults.rng.u8(..3) {
            _ if faults.is_cut => (),
            _ if matches!(request, Request::Save { .. })
                && std::mem::take(&mut faults.holds_next_save) =>
            {
                faults.late.push((Duration::MAX, request.clone()))
            }
            _ if !is_lost => return Ok(model.apply(request)),
            0 => (),
            1 => _ = model.apply(request),
            _ => {
                let due = model.now + Duration::from_millis(faults.rng.u64(..4000));
                faults.late.push((due, request.clone()));
            }
        }
        Err(StoreError::failed("the connection was lost"))
    }

    fn copier(&self) -> Copier {
        Arc::new(|_, _| Err(StoreError::failed("a model has no files")))
    }
}

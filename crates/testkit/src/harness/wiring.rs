//! The way from one world to the modelled database, and what can go wrong on it.

use std::{
    net::IpAddr,
    ops::Range,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use farstep_server::game::{
    play::{
        admin_actions::{ActionNumber, AdminAction, LoggedAction},
        parties::{PartyRow, PartyWrite, Revision},
    },
    realm::database::{Database, Reply, Request},
    store::{
        ActionError, Archive, Deletion, Export, Exported, Record, StoreError, Visitor,
        clock::Timestamp,
        history::{Entry, EntryNumber},
    },
};
use farstep_shared::game::name::{NameKey, PlayerName};
use fastrand::Rng;

use super::{admin_actions::clear_ignore_list, model::Model};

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
    /// Claims are done, and go unanswered.
    pub mutes_claims: bool,
    /// Each with when it is to be done.
    pub late: Vec<(Duration, Request)>,
    rng: Rng,
}

impl Wiring {
    pub fn new(model: Arc<Mutex<Model>>, seed: u64) -> Self {
        let rng = Rng::with_seed(seed);
        let faults = Faults {
            is_cut: false,
            loss: 0.0,
            holds_next_save: false,
            mutes_claims: false,
            late: Vec::new(),
            rng,
        };
        Self { model, faults: Arc::new(faults.into()) }
    }

    pub fn faults(&self) -> MutexGuard<'_, Faults> {
        self.faults.lock().unwrap()
    }

    fn reach(&self) -> Result<MutexGuard<'_, Model>, StoreError> {
        let is_cut = self.faults().is_cut;
        if is_cut {
            Err(StoreError::failed("the connection was lost"))
        } else {
            Ok(self.model.lock().unwrap())
        }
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
            _ if matches!(request, Request::Save(_))
                && std::mem::take(&mut faults.holds_next_save) =>
            {
                faults.late.push((Duration::MAX, request.clone()))
            }
            _ if matches!(request, Request::Claim(_)) && faults.mutes_claims => {
                _ = model.apply(request)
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

    fn archive(&self) -> Arc<dyn Archive> {
        Arc::new(self.clone())
    }
}

impl Export for Wiring {
    fn export(&self, _: Timestamp, visit: Visitor) -> Result<(), StoreError> {
        let model = self.reach()?;
        model.admin_actions.export(visit)?;
        model.parties.export(visit)?;
        model.characters.values().try_for_each(|saved| match &saved.record {
            Some(it) => {
                visit(Exported::Character(Record::clone(it).into(), model.now - saved.saved_at))
            }
            None => Ok(()),
        })
    }
}

impl Archive for Wiring {
    fn delete(&self, deletion: &Deletion, _: Timestamp) -> Result<(), ActionError> {
        let mut model = self.reach()?;
        let owner = model.characters.get(&deletion.name).ok_or(ActionError::InUse)?.owner;
        if owner.is_some_and(|run| model.world(run).is_some()) {
            return Err(ActionError::InUse);
        }
        let now = model.now;
        model.characters.remove(&deletion.name);
        model.admin_actions.note_deletion(deletion, now);
        drop(model);
        Ok(self.scrub(deletion)?)
    }

    fn scrub(&self, deletion: &Deletion) -> Result<(), StoreError> {
        self.reach()?.history.erase(deletion);
        for record in self.reach()?.characters.values_mut().filter_map(|it| it.record.as_mut()) {
            clear_ignore_list(Arc::make_mut(record), deletion);
        }
        Ok(())
    }

    fn propagation_time(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn admin_actions(
        &self,
        after: ActionNumber,
        _: Timestamp,
    ) -> Result<Vec<LoggedAction>, StoreError> {
        self.reach().map(|model| model.admin_actions.since(after, model.now))
    }

    fn history(
        &self,
        name: &NameKey,
        numbers: Range<EntryNumber>,
        most: usize,
    ) -> Result<Vec<Entry>, StoreError> {
        Ok(self.reach()?.history.latest(name, numbers, most))
    }

    fn logged_in_from(
        &self,
        address: IpAddr,
        since: EntryNumber,
        most: usize,
    ) -> Result<Vec<PlayerName>, StoreError> {
        let model = self.reach()?;
        let names = model.history.logged_in_from(address, since).take(most);
        Ok(names
            .filter_map(|name| Some(model.characters[name].record.as_ref()?.account.name.clone()))
            .collect())
    }

    fn parties(&self, after: Revision) -> Result<Vec<PartyRow>, StoreError> {
        Ok(self.reach()?.parties.since(after))
    }

    fn write_parties(&self, seen: Revision, writes: &[PartyWrite]) -> Result<bool, StoreError> {
        let mut model = self.reach()?;
        let mut faults = self.faults();
        if faults.rng.f32() >= faults.loss {
            return Ok(model.parties.write(seen, writes));
        }
        // It is lost on the way there, or its answer on the way back.
        if faults.rng.bool() {
            model.parties.write(seen, writes);
        }
        Err(StoreError::failed("the connection was lost"))
    }

    fn record_action(&self, action: &AdminAction, _: Timestamp) -> Result<(), ActionError> {
        self.reach()?.record_action(action)
    }
}

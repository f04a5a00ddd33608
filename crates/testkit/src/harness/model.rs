//! A realm's database in memory, on virtual time. A test holds it to PostgreSQL's own answers.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use farstep_server::game::{
    play::admin_actions::AdminAction,
    realm::database::*,
    store::{ActionError, PartyTable, Record},
};
use farstep_shared::{
    game::{
        name::{Likeness, NameKey, PlayerName},
        realm::{WorldCard, WorldState},
        secret::Digest,
    },
    teleport::{Obstacle, WorldId},
};

use super::admin_actions::ActionLog;
use crate::harness::history::HistoryTable;

/// A clone of it is a backup.
#[derive(Clone, Default)]
pub struct Model {
    pub now: Duration,
    key: Option<Digest>,
    pub worlds: BTreeMap<WorldId, (WorldRow, Tenure)>,
    pub characters: BTreeMap<NameKey, Saved>,
    /// Each with when it expires.
    reservations: BTreeMap<NameKey, (Reservation, Duration)>,
    mail: Vec<(WorldId, Duration, String)>,
    pub admin_actions: ActionLog,
    pub parties: PartyTable,
    pub history: HistoryTable,
}

/// What the database keeps of a world, and tells no other.
#[derive(Clone)]
pub struct Tenure {
    folder: Digest,
    seen_at: Duration,
    latest_save: Serial,
    former_runs: Vec<RunId>,
}

#[derive(Clone, Debug)]
pub struct Saved {
    likenesses: Arc<[Likeness]>,
    pub owner: Option<RunId>,
    pub version: Version,
    pub record: Option<Arc<Record>>,
    pub saved_at: Duration,
    pub ticket: Option<Ticket>,
}

/// An entry for a world with room for `capacity`, which is always run from one folder.
pub fn entry(name: &str, run: i64, capacity: u32, lease: Duration) -> Entry {
    let address = format!("{name}.test").parse().unwrap();
    let card = WorldCard {
        name: name.into(),
        address,
        web: None,
        state: WorldState::Up,
        players: 0,
        capacity,
        compatible: true,
    };
    let [folder, key, build] = [name, "key", "build"].map(|text| Digest::of(text.as_bytes()));
    Entry { run: RunId(run), card, folder, key, build, lease }
}

impl Model {
    pub fn apply(&mut self, request: &Request) -> Reply {
        let now = self.now;
        match request {
            Request::Join(entry) => return self.join(entry),
            Request::Beat { run, known, .. } | Request::Save(Batch { run, known, .. })
                if self.is_rewound(*run, *known) =>
            {
                return Reply::Rewound;
            }
            Request::Beat { run, heartbeat, state, players, .. } => {
                let own = self.world_mut(*run).filter(|it| it.0.heartbeat < *heartbeat);
                if let Some((world, tenure)) = own {
                    (world.heartbeat, world.card.state, world.card.players, tenure.seen_at) =
                        (*heartbeat, *state, *players, now);
                }
                let listed = self.worlds.values().filter(|(world, tenure)| {
                    let is_down = world.card.state == WorldState::Down;
                    !is_down || world.run == *run || now < tenure.seen_at + RETIREMENT
                });
                return Reply::Worlds(listed.map(|(world, _)| world.clone()).collect());
            }
            Request::Mourn { run, heartbeat } => {
                let silent = self.world_mut(*run).filter(|it| it.0.heartbeat == *heartbeat);
                if let Some((world, tenure)) = silent {
                    (world.card.state, tenure.seen_at) = (WorldState::Down, now);
                    world.lapses.advance();
                }
            }
            Request::Read(name) => return self.read(name),
            Request::Claim(claim) => return self.claim(claim),
            Request::Save(Batch { run, number, saves, .. }) => {
                if let Some((_, tenure)) = self.world_mut(*run) {
                    tenure.latest_save = tenure.latest_save.max(*number);
                }
                let lost = saves.iter().filter(|save| self.save(*run, *number, save).is_none());
                return Reply::Lost(lost.map(|save| save.hold.0.clone()).collect());
            }
            Request::Release { run, holds } => {
                for hold in holds {
                    match self.held(*run, hold) {
                        Some(saved) if saved.record.is_some() => saved.owner = None,
                        Some(_) => _ = self.characters.remove(&hold.0),
                        None => (),
                    }
                }
            }
            Request::Verify { run, holds } => {
                let lost = holds.iter().filter(|hold| self.held(*run, hold).is_none());
                return Reply::Lost(lost.map(|(name, _)| name.clone()).collect());
            }
            Request::Reserve(reservation) => {
                return self.reserve(reservation).map_or_else(Reply::Refused, |()| Reply::Done);
            }
            Request::Unreserve { run, reservations } => {
                self.reservations.retain(|name, (reservation, _)| {
                    !reservations.iter().any(|(it, latest)| {
                        it == name && reservation.run == *run && reservation.number <= *latest
                    })
                })
            }
            Request::Mail { here, messages } => {
                self.mail.retain(|(_, sent, _)| now < *sent + MESSAGE_LIFE);
                let taken =
                    self.mail.extract_if(.., |(to, ..)| to == here).map(|it| it.2).collect();
                self.mail.extend(
                    messages.iter().map(|(to, message)| (to.clone(), now, message.clone())),
                );
                return Reply::Messages(taken);
            }
        }
        Reply::Done
    }

    pub fn record_action(&mut self, action: &AdminAction) -> Result<(), ActionError> {
        if let Some(name) = action.character().map(PlayerName::key) {
            let saved = self.characters.get(&name).filter(|it| it.owner.is_none()).cloned();
            let mut saved = saved.ok_or(ActionError::InUse)?;
            if let AdminAction::Rename { new, .. } = action {
                let alike = new.likenesses();
                let mut others = self.characters.iter().filter(|(other, _)| **other != name);
                if others.any(|(other, it)| {
                    *other == new.key() || it.likenesses.iter().any(|it| alike.contains(it))
                }) {
                    return Err(ActionError::NameTaken);
                }
                if let Some(it) = &mut saved.record {
                    Arc::make_mut(it).account.name = new.clone();
                }
                (saved.likenesses, saved.ticket) =
                    ([&*saved.likenesses, &alike].concat().into(), None);
                saved.version.epoch.0 += 1;
                self.characters.remove(&name);
                self.history.rename(&name, new.key());
                self.characters.insert(new.key(), saved);
            } else {
                self.characters.remove(&name);
            }
        }
        self.admin_actions.0.push((action.clone(), self.now));
        Ok(())
    }

    pub fn world(&self, run: RunId) -> Option<&WorldRow> {
        self.worlds.values().map(|(world, _)| world).find(|world| world.run == run)
    }

    pub fn saved(&self, name: &str) -> &Saved {
        &self.characters[&name.parse::<PlayerName>().unwrap().key()]
    }

    pub fn owner_of(&self, name: &str) -> Option<&str> {
        Some(self.world(self.saved(name).owner?)?.card.name.as_str())
    }

    /// Those that have not expired.
    pub fn reservations(&self) -> impl Iterator<Item = &Reservation> {
        self.reservations
            .values()
            .filter(|(_, until)| *until > self.now)
            .map(|(reservation, _)| reservation)
    }

    fn world_mut(&mut self, run: RunId) -> Option<&mut (WorldRow, Tenure)> {
        self.worlds.values_mut().find(|(world, _)| world.run == run)
    }

    fn is_rewound(&self, run: RunId, known: Watermark) -> bool {
        let knows_of_it = |(world, tenure): &(WorldRow, Tenure)| {
            let is_abreast = world.heartbeat >= known.heartbeat && tenure.latest_save >= known.save;
            (world.run == run && is_abreast) || tenure.former_runs.contains(&run)
        };
        known.action.0 > self.admin_actions.0.len() as i64 || !self.worlds.values().any(knows_of_it)
    }

    /// Puts a backup in its place, as an operator might under running worlds.
    pub fn restore(&mut self, backup: Self) {
        *self = Self { now: self.now, ..backup };
    }

    fn held(&mut self, run: RunId, (name, epoch): &Hold) -> Option<&mut Saved> {
        self.characters
            .get_mut(name)
            .filter(|it| it.owner == Some(run) && it.version.epoch == *epoch)
    }

    fn join(&mut self, Entry { run, card, folder, key, build, lease }: &Entry) -> Reply {
        match (self.key, self.worlds.get(&card.name)) {
            (Some(pinned), _) if pinned != *key => return Reply::OtherKey(pinned),
            (_, Some((holder, its)))
                if its.folder != *folder && holder.card.state != WorldState::Down =>
            {
                return Reply::Worlds(vec![holder.clone()]);
            }
            _ => self.key = Some(*key),
        }
        let (heartbeat, lapses) = Default::default();
        let row = WorldRow {
            run: *run,
            card: card.clone(),
            build: *build,
            lease: *lease,
            heartbeat,
            lapses,
        };
        let before = self.worlds.remove(&card.name).into_iter();
        let runs = before.flat_map(|(world, its)| [world.run].into_iter().chain(its.former_runs));
        let former_runs = runs.filter(|it| it != run).take(32).collect();
        let tenure =
            Tenure { folder: *folder, seen_at: self.now, latest_save: Serial(0), former_runs };
        self.worlds.insert(card.name.clone(), (row, tenure));
        Reply::Done
    }

    fn read(&self, name: &PlayerName) -> Reply {
        let Some(saved) = self.characters.get(&name.key()) else {
            let (own, mut all) = (name.likenesses(), self.characters.values());
            return Reply::Nobody {
                has_look_alike: all.any(|it| it.likenesses.iter().any(|it| own.contains(it))),
            };
        };
        Reply::Row(Box::new(Row {
            version: saved.version,
            owner: saved.owner.and_then(|run| self.world(run)).cloned(),
            record: Ok(saved.record.as_deref().cloned()),
            age: self.now - saved.saved_at,
            ticket: saved.ticket.clone(),
        }))
    }

    fn claim(&mut self, Claim { run, name, from, epoch, reach }: &Claim) -> Reply {
        let key = name.key();
        if self.held(*run, &(key.clone(), *epoch)).is_some() {
            return Reply::Done;
        }
        let saved = self.characters.get(&key);
        let is_in_reach = match (saved.and_then(|it| self.world(it.owner?)), reach) {
            (None, _) | (_, Reach::Anyone) => true,
            (Some(owner), Reach::TheLapsed) => owner.card.state == WorldState::Down,
            (Some(_), Reach::Nobody) => false,
        };
        if saved.map(|it| it.version) != *from || !is_in_reach {
            return Reply::Changed;
        } else if *reach == Reach::TheLapsed && !self.has_room(*run, &key) {
            return Reply::Refused(Obstacle::Full);
        }
        let (owner, version, saved_at) =
            (Some(*run), Version { epoch: *epoch, save: Serial(0) }, self.now);
        if let Some(saved) = self.characters.get_mut(&key) {
            (saved.owner, saved.version, saved.ticket) = (owner, version, None);
            self.reservations.remove(&key);
        } else {
            let likenesses = name.likenesses().into();
            self.characters.insert(
                key,
                Saved { likenesses, owner, version, record: None, saved_at, ticket: None },
            );
        }
        Reply::Done
    }

    fn save(&mut self, run: RunId, number: Serial, save: &Save) -> Option<()> {
        let saved_at = self.now.saturating_sub(save.age);
        let has_partner =
            save.pact.as_ref().is_some_and(|pact| self.held(run, &pact.partner).is_some());
        let saved = self.held(run, &save.hold).filter(|it| it.version.save < number)?;
        if save.pact.as_ref().is_some_and(|pact| !has_partner && saved.version.save < pact.since) {
            return None;
        }
        (saved.version.save, saved.saved_at) = (number, saved_at);
        (saved.record, saved.ticket) = (Some(save.record.as_stored().into()), save.ticket.clone());
        self.history.write(&save.record);
        Some(())
    }

    fn has_room(&self, run: RunId, who: &NameKey) -> bool {
        self.world(run).is_some_and(|world| {
            let owned =
                self.characters.iter().filter(|(name, it)| it.owner == Some(run) && *name != who);
            let seated =
                self.reservations().filter(|it| it.world == world.card.name && it.name != *who);
            owned.count() + seated.count() < world.card.capacity as usize
        })
    }

    fn reserve(&mut self, reservation: &Reservation) -> Result<(), Obstacle> {
        let (world, _) = self.worlds.get(&reservation.world).ok_or(Obstacle::Down)?;
        match world.card.state {
            WorldState::Down => return Err(Obstacle::Down),
            WorldState::Draining => return Err(Obstacle::Draining),
            WorldState::Up if world.build != reservation.build => {
                return Err(Obstacle::Incompatible);
            }
            WorldState::Up if !self.has_room(world.run, &reservation.name) => {
                return Err(Obstacle::Full);
            }
            WorldState::Up => (),
        }
        if self
            .reservations
            .get(&reservation.name)
            .is_none_or(|(it, _)| it.run != reservation.run || it.number <= reservation.number)
        {
            self.reservations.insert(
                reservation.name.clone(),
                (reservation.clone(), self.now + reservation.lifetime),
            );
        }
        Ok(())
    }
}

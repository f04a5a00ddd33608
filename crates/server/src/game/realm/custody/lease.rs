//! This world's heartbeat, and its watch on the others'. No two clocks are ever compared.

use std::time::Duration;

use farstep_shared::game::realm::{WorldCard, WorldState};

use crate::game::realm::database::{Entry, Request, RunId, Serial, Watermark, WorldRow};

pub const BEAT: Duration = Duration::from_millis(500);
/// After a longer gap between two looks, a heartbeat may have stood still for want of the database.
const LONGEST_GAP: Duration = BEAT.saturating_mul(3);
/// Nobody is sent to a world that has been silent this long, though its lease has time to run.
const SILENT: Duration = BEAT.saturating_mul(4);

pub struct Lease {
    entry: Entry,
    heartbeat: Serial,
    due: Duration,
    lapses: Serial,
    looked_at: Option<Duration>,
    /// Every world, with how long its heartbeat has been seen to stand still.
    worlds: Vec<(WorldRow, Duration)>,
}

/// What a heartbeat shows of this world's own lease.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Kept,
    /// It had lapsed, so other worlds may have claimed its characters.
    Regained,
    Ousted,
}

impl Lease {
    pub fn new(entry: Entry) -> Self {
        let (heartbeat, due, lapses, looked_at, worlds) = Default::default();
        Self { entry, heartbeat, due, lapses, looked_at, worlds }
    }

    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    pub fn set_players(&mut self, players: u32) {
        self.entry.card.players = players;
    }

    pub fn set_state(&mut self, state: WorldState) {
        if std::mem::replace(&mut self.entry.card.state, state) != state {
            self.due = Duration::ZERO;
        }
    }

    pub fn request(&mut self, now: Duration, known: Watermark) -> Option<Request> {
        if self.due <= now {
            self.due = now + BEAT;
            let Entry { run, card: WorldCard { state, players, .. }, .. } = self.entry;
            return Some(Request::Beat {
                run,
                heartbeat: self.heartbeat.advance(),
                state,
                players,
                known,
            });
        }
        let has_lapsed = |(world, still): &&mut (WorldRow, Duration)| {
            world.card.state != WorldState::Down && *still >= world.lease
        };
        let (world, _) = self.worlds.iter_mut().find(has_lapsed)?;
        // Once is enough. The next heartbeat shows whether it took.
        world.card.state = WorldState::Down;
        Some(Request::Mourn { run: world.run, heartbeat: world.heartbeat })
    }

    pub fn hear(&mut self, now: Duration, worlds: Vec<WorldRow>) -> Standing {
        let gap =
            self.looked_at.replace(now).map(|then| now - then).filter(|&it| it <= LONGEST_GAP);
        let watch = |world: WorldRow| {
            let mut before = self.worlds.iter();
            let same =
                before.find(|(it, _)| (it.run, it.heartbeat) == (world.run, world.heartbeat));
            (world, same.zip(gap).map_or(Duration::ZERO, |((_, still), gap)| *still + gap))
        };
        self.worlds = worlds.into_iter().map(watch).collect();
        match self.find(self.entry.run).map(|own| own.lapses) {
            None => Standing::Ousted,
            Some(lapses) if std::mem::replace(&mut self.lapses, lapses) == lapses => Standing::Kept,
            Some(_) => Standing::Regained,
        }
    }

    /// The watch starts again, since the others may have been cut off too.
    pub fn fail(&mut self) {
        (self.looked_at, self.due) = (None, Duration::ZERO);
        self.worlds.iter_mut().for_each(|(_, still)| *still = Duration::ZERO);
    }

    pub fn find(&self, run: RunId) -> Option<&WorldRow> {
        self.worlds.iter().map(|(world, _)| world).find(|world| world.run == run)
    }

    /// The worlds as players are shown them: a silent one counts as down.
    pub fn worlds(&self) -> impl Iterator<Item = WorldRow> {
        self.worlds.iter().cloned().map(|(mut world, still)| {
            if world.card.state == WorldState::Down || still >= SILENT {
                (world.card.state, world.card.players) = (WorldState::Down, 0);
            }
            world
        })
    }

    /// The compatible world that has the most room, if another has any.
    pub fn roomiest(&self) -> Option<WorldCard> {
        let others =
            self.worlds().filter(|it| it.run != self.entry.run && it.build == self.entry.build);
        let open = others.map(|world| world.card).filter(|card| card.state == WorldState::Up);
        open.filter(|card| card.players < card.capacity).max_by_key(|it| it.capacity - it.players)
    }
}

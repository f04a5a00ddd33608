//! All that a world asks of its realm's database.
//!
//! Each request is one transaction. Any may be lost, be done and go unanswered, or be done late, after
//! those that followed it, and none does harm then.

use std::{sync::Arc, time::Duration};

use farstep_shared::{
    game::{
        name::{NameKey, PlayerName},
        realm::{WorldCard, WorldState},
        secret::Digest,
    },
    teleport::{Obstacle, WorldId},
};
use serde::{Deserialize, Serialize};

use crate::game::{
    play::{admin_actions::ActionNumber, claim::HandoffState},
    store::{Archive, Record, SaveNumber, StoreError},
};

/// How long a message may wait to be collected. It is dropped after that.
pub const MESSAGE_LIFE: Duration = Duration::from_secs(3);

/// A world that has been down for this long is listed no more.
pub const RETIREMENT: Duration = Duration::from_secs(3600);

pub trait Database: Send {
    /// It blocks, but not for long.
    fn call(&mut self, request: &Request) -> Result<Reply, StoreError>;

    fn archive(&self) -> Arc<dyn Archive>;
}

/// One world, from its start to its exit. A restart is another run, and owns nothing of the last one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunId(pub i64);

/// Counts a character's claims, though it may skip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Epoch(pub i64);

/// Orders one run's heartbeats, saves or reservations, so that a late one cannot undo a newer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Serial(pub i64);

impl Serial {
    pub fn advance(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

/// It changes with every claim and every save of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub epoch: Epoch,
    pub save: Serial,
}

/// The latest of each kind of write that a run knows the database to have. One that lacks any of them has
/// been rewound: restored from a backup, or replaced by a standby that was behind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watermark {
    pub heartbeat: Serial,
    pub save: Serial,
    pub action: ActionNumber,
}

#[derive(Clone, Debug)]
pub enum Request {
    /// Takes the name if it is free, its world is down, or it was last run from the same folder.
    Join(Entry),
    /// Renews a lease, and lists every world that has not retired.
    Beat {
        run: RunId,
        heartbeat: Serial,
        state: WorldState,
        players: u32,
        known: Watermark,
    },
    /// Marks a world as down, if its heartbeat still stands there.
    Mourn {
        run: RunId,
        heartbeat: Serial,
    },
    Read(PlayerName),
    Claim(Claim),
    /// Writes those that the run still owns and whose [`Pact`]s hold, and lists the rest as lost.
    Save(Batch),
    /// A ticket that is out stays good.
    Release {
        run: RunId,
        holds: Vec<Hold>,
    },
    /// Lists as lost those that the run no longer owns.
    Verify {
        run: RunId,
        holds: Vec<Hold>,
    },
    Reserve(Reservation),
    /// Frees the reservations that the run reserved for these characters, up to these numbers.
    Unreserve {
        run: RunId,
        reservations: Vec<(NameKey, Serial)>,
    },
    /// Posts these messages, and takes away those for this world.
    Mail {
        here: WorldId,
        messages: Vec<(WorldId, String)>,
    },
}

pub type Hold = (NameKey, Epoch);

#[derive(Clone, Debug)]
pub enum Reply {
    Done,
    /// The realm has this key, which is not the one offered.
    OtherKey(Digest),
    /// To a heartbeat; or to a join, with the world that has the name.
    Worlds(Vec<WorldRow>),
    Row(Box<Row>),
    /// No character has the name.
    Nobody {
        has_look_alike: bool,
    },
    /// The character is not as the claim supposed.
    Changed,
    Refused(Obstacle),
    Lost(Vec<NameKey>),
    Messages(Vec<String>),
    /// To a heartbeat or a save, which is not written: the database is below the run's watermark.
    Rewound,
}

/// What a world says of itself as it joins.
#[derive(Clone, Debug)]
pub struct Entry {
    pub run: RunId,
    pub card: WorldCard,
    /// Stands for its data folder, which only one server can have open.
    pub folder: Digest,
    /// The fingerprint of its TLS key.
    pub key: Digest,
    /// Stands for its protocol. Worlds are compatible if these are equal.
    pub build: Digest,
    pub lease: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WorldRow {
    pub run: RunId,
    pub card: WorldCard,
    pub build: Digest,
    pub lease: Duration,
    pub heartbeat: Serial,
    /// How often it has been mourned.
    pub lapses: Serial,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub version: Version,
    /// `None` also if the owner's run has been replaced.
    pub owner: Option<WorldRow>,
    /// `None` if the name has been claimed and nothing saved yet.
    pub record: Result<Option<Record>, StoreError>,
    /// Since it was saved, by the database's clock.
    pub age: Duration,
    pub ticket: Option<Ticket>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ticket {
    pub digest: Digest,
    pub world: WorldId,
    pub handoff: HandoffState,
}

/// Makes a run the owner, voids any ticket and frees any reservation. To repeat one that was won wins again.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub run: RunId,
    pub name: PlayerName,
    /// What was read; `None` if there was no row.
    pub from: Option<Version>,
    /// Higher than the row's, and than any that the run has asked for before.
    pub epoch: Epoch,
    pub reach: Reach,
}

/// Whom a claim may take a character from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Nobody,
    /// A world that is down. Such a claim is a login's, and needs room.
    TheLapsed,
    /// Any world, since the version that it names is a ticket's.
    Anyone,
}

#[derive(Clone, Debug)]
pub struct Batch {
    pub run: RunId,
    pub number: Serial,
    pub known: Watermark,
    pub saves: Vec<Save>,
}

#[derive(Clone, Debug)]
pub struct Save {
    pub hold: Hold,
    pub record: Arc<Record>,
    /// How long it has waited.
    pub age: Duration,
    pub ticket: Option<Ticket>,
    pub pact: Option<Pact>,
    /// For the acknowledgement.
    pub label: SaveNumber,
}

/// Binds a save that has one side of a gift to the save that has the other. It holds if the run still owns the partner,
/// whose save is then in the same batch, or if an earlier batch has written both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pact {
    pub partner: Hold,
    /// The first batch that had the gift.
    pub since: Serial,
}

/// Room for one character in a world that is up, compatible and not full. A character has at most one.
#[derive(Clone, Debug, PartialEq)]
pub struct Reservation {
    pub run: RunId,
    pub number: Serial,
    pub name: NameKey,
    pub world: WorldId,
    pub build: Digest,
    pub lifetime: Duration,
}

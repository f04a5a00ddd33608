//! All that the checkers get to see.

use std::{sync::LazyLock, time::Duration};

use bevy::prelude::*;
use farstep_server::game::{
    play::{
        account::{Account, Credential, Proof},
        chat::Mute,
    },
    realm::database::{Request, RunId},
    store::Record,
};
use farstep_shared::{
    game::{
        name::{NameKey, PlayerName},
        secret::{Digest, Secret},
    },
    teleport::{Arrival, WorldId},
};

use crate::harness::model::Saved;

pub const WORLDS: [&str; 3] = ["east", "north", "west"];
pub const PLAYERS: usize = 12;

/// A character is known by its index in this.
pub static NAMES: LazyLock<[(PlayerName, NameKey, Proof); PLAYERS]> = LazyLock::new(|| {
    std::array::from_fn(|who| {
        let name: PlayerName = format!("p{}", char::from(b'a' + who as u8)).parse().unwrap();
        (name.clone(), name.key(), Proof::of(&Secret::from_code(name.as_str())))
    })
});

pub fn index_of(name: &NameKey) -> usize {
    usize::from(name.as_str().as_bytes()[1] - b'a')
}

/// The toy game's whole character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// It rises with every change.
    pub play: u32,
    /// How many crossings it has paid for.
    pub paid: u32,
}

impl State {
    pub fn of(record: &Record) -> Self {
        Self { play: record.stance.position.x as u32, paid: record.stance.position.y as u32 }
    }

    pub fn record(self, who: usize) -> Record {
        let (name, _, proof) = &NAMES[who];
        Record {
            history: Default::default(),
            account: Account {
                mute_reason: None,
                last_address: None,
                name: name.clone(),
                credential: Credential::key(proof.key),
                ban: None,
            },
            stance: Arrival {
                position: Vec3::new(self.play as f32, self.paid as f32, 0.0),
                ..default()
            }
            .into(),
            health: 1,
            sheet: default(),
            teleblock: Duration::ZERO,
            cooldowns: default(),
            mute: Mute::Off,
            saved_at: default(),
        }
    }
}

/// Why a world asks for a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Login,
    WrongKey,
    Reading,
    Editing,
    /// With the digest of the ticket shown.
    Crossing(Digest),
}

/// Numbers the crossings of one seed.
pub type CrossingId = u64;

#[derive(Debug)]
pub enum Fact {
    /// The database has done this, and these rows were so before.
    Applied(Request, Vec<(usize, Option<Saved>)>),
    Asked(RunId, usize, Purpose),
    /// Its claim has been answered, in whichever way.
    Answered(RunId, usize),
    /// It is in play there, and has come by a claim unless it was turned back.
    Entered {
        run: RunId,
        who: usize,
        state: State,
        crossing: Option<CrossingId>,
        by_claim: bool,
    },
    Seated(RunId, usize, WorldId),
    HandedOver {
        run: RunId,
        who: usize,
        state: State,
        id: CrossingId,
        ticket: Digest,
        to: WorldId,
    },
    TicketOut(usize, Digest),
    Crossed(RunId, usize),
    Fenced(RunId, usize),
    /// The store says that this is written.
    Saved(usize, State),
    Killed(RunId),
    /// Its world has started again, and this is how these characters stood when the run was stopped.
    Succeeded(RunId, Vec<(usize, State)>),
}

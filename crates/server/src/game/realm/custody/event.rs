use farstep_shared::{
    game::{name::NameKey, secret::Secret},
    teleport::{Obstacle, WorldId},
};

use crate::game::{
    realm::database::WorldRow,
    store::{Ack, StoreError},
};

/// What a world learns of its realm, besides the store's acknowledgements.
#[derive(Debug)]
pub enum CustodyEvent {
    /// After each heartbeat. A world that has been silent for a while is listed as down.
    Worlds(Vec<WorldRow>),
    Reservation(NameKey, Result<(), Obstacle>),
    /// The character is saved with this ticket, which its player may now be given.
    Ticket(NameKey, Secret),
    /// Another world has claimed a character whose ticket was out.
    Crossed(NameKey),
    /// Its crossing's time is up, and the database is not there to say whose the character is.
    Stuck(NameKey),
    /// A login waits for this world, which has the character, to answer or to lapse.
    Waiting(NameKey, WorldId),
    WorldMessage(String),
    Failed(StoreError),
    /// Another server has taken this world's name.
    Ousted,
    /// The database has lost something that it had acknowledged. Nothing more is asked of it.
    Rewound,
}

#[derive(Default)]
pub struct Outcomes {
    pub acks: Vec<Ack>,
    pub events: Vec<CustodyEvent>,
}

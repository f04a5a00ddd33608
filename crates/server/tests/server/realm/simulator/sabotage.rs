//! Deliberate breaks, made between the state machine and the database, for the checkers to catch.

use farstep_server::game::realm::database::{Batch, Reach, Reply, Request, Serial};
use farstep_shared::game::realm::WorldState;

use crate::harness::model::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sabotage {
    /// A save is written whoever owns the character.
    NoFencing,
    /// A ticket's save is acknowledged and never written.
    TicketBeforeCommit,
    /// A reservation is granted in any world.
    SeatsForAll,
    /// The others' leases are taken for a quarter of what they are.
    ShortWatch,
    /// An operator's edit takes a character from a world that is cut off.
    EditBehindItsBack,
    /// The saves that waited at a stop are not handed in at the next start.
    LeftoversDropped,
    /// The database is never asked whether it has what it acknowledged.
    BlindToRewinds,
}

impl Sabotage {
    /// Each with the rule that it breaks.
    pub const ALL: [(u8, Self); 7] = [
        (14, Self::NoFencing),
        (15, Self::TicketBeforeCommit),
        (16, Self::SeatsForAll),
        (17, Self::ShortWatch),
        (18, Self::EditBehindItsBack),
        (18, Self::LeftoversDropped),
        (14, Self::BlindToRewinds),
    ];

    pub fn apply(self, model: &mut Model, request: &Request) -> Reply {
        match (self, request.clone()) {
            (Self::NoFencing, Request::Save(Batch { run, saves, .. })) => {
                for save in saves {
                    let row = model.characters.get_mut(&save.hold.0).unwrap();
                    (row.owner, row.version.epoch, row.version.save) =
                        (Some(run), save.hold.1, Serial(0));
                }
                model.apply(request)
            }
            (Self::TicketBeforeCommit, Request::Save(mut batch)) => {
                batch.saves.retain(|save| save.ticket.is_none());
                model.apply(&Request::Save(batch))
            }
            (Self::BlindToRewinds, Request::Beat { run, heartbeat, state, players, .. }) => {
                let known = Default::default();
                model.apply(&Request::Beat { run, heartbeat, state, players, known })
            }
            (Self::BlindToRewinds, Request::Save(batch)) => {
                model.apply(&Request::Save(Batch { known: Default::default(), ..batch }))
            }
            (Self::SeatsForAll, Request::Reserve(_)) => Reply::Done,
            (Self::EditBehindItsBack, Request::Claim(mut claim))
                if claim.reach == Reach::Nobody =>
            {
                claim.reach = Reach::Anyone;
                model.apply(&Request::Claim(claim))
            }
            _ => {
                let mut reply = model.apply(request);
                match (self, &mut reply) {
                    (Self::ShortWatch, Reply::Worlds(worlds)) => {
                        worlds.iter_mut().for_each(|it| it.lease /= 4)
                    }
                    (Self::EditBehindItsBack, Reply::Row(row)) => {
                        row.owner.take_if(|owner| owner.card.state == WorldState::Down);
                    }
                    _ => (),
                }
                reply
            }
        }
    }
}

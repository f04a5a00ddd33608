use std::collections::BTreeMap;

use farstep_shared::{game::secret::Digest, teleport::WorldId};

use super::{
    super::fact::{CrossingId, PLAYERS, Purpose},
    *,
};

#[derive(Default)]
pub struct Checker {
    crossings: BTreeMap<CrossingId, Crossing>,
    /// The tickets that have been in each character's row, of late.
    committed: [Vec<Digest>; PLAYERS],
    shown: BTreeMap<(RunId, usize), Digest>,
    /// What each run's latest claim of each character found there.
    found: BTreeMap<(RunId, usize), State>,
}

struct Crossing {
    origin: RunId,
    state: State,
    ticket: Digest,
    to: WorldId,
    has_arrived: bool,
}

impl Rule for Checker {
    fn hear(&mut self, fact: &Fact, scene: &Scene) -> Verdict {
        if let Some((claim, who, before)) = scene.won(fact) {
            self.found.insert((claim.run, who), state(before));
        }
        match fact {
            Fact::HandedOver { run, state, id, ticket, to, .. } => {
                let (origin, state, ticket, to) = (*run, *state, *ticket, to.clone());
                self.crossings
                    .insert(*id, Crossing { origin, state, ticket, to, has_arrived: false });
            }
            Fact::Applied(Request::Save(_), rows) => {
                for (who, _) in rows {
                    self.committed[*who]
                        .extend(scene.row(*who).and_then(|row| Some(row.ticket.as_ref()?.digest)));
                }
            }
            Fact::TicketOut(who, ticket) => {
                require!(
                    self.committed[*who].iter().rev().any(|it| it == ticket),
                    "{who} has a ticket that is not saved"
                );
            }
            Fact::Asked(run, who, Purpose::Crossing(ticket)) => {
                _ = self.shown.insert((*run, *who), *ticket)
            }
            Fact::Entered { run, who, state, crossing, by_claim } => {
                let found = self.found.get(&(*run, *who));
                require!(
                    !by_claim || found == Some(state),
                    "{who} entered as {state:?}, and was saved as {found:?}"
                );
                let Some(crossing) = crossing.and_then(|id| self.crossings.get_mut(&id)) else {
                    return Ok(());
                };
                require!(
                    !std::mem::replace(&mut crossing.has_arrived, true),
                    "{who} arrived twice"
                );
                require!(
                    crossing.state == *state,
                    "{who} paid as {:?}, and arrived as {state:?}",
                    crossing.state
                );
                let has_ticket = self.shown.get(&(*run, *who)) == Some(&crossing.ticket)
                    && scene.model.world(*run).is_some_and(|world| world.card.name == crossing.to);
                require!(
                    if *by_claim { has_ticket } else { *run == crossing.origin },
                    "{who} arrived with no ticket"
                );
            }
            _ => (),
        }
        Ok(())
    }

    fn check(&mut self, _: &Scene, _: bool) -> Verdict {
        Ok(())
    }
}

//! The store has each character in one party at most, of two to five. Nobody joins one but by their own invitation or their
//! own Yes, and nobody is out of one but by leaving, by a dismissal or by being its last member. A client is shown its own
//! party alone, and in the end as the store has it.

use std::{collections::BTreeMap, time::Duration};

use farstep_shared::{
    game::protocol::orders::{Order, Social},
    teleport::{OfferId, OfferKind},
};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker {
    /// The sender and the guest of each invitation that has been shown.
    invitations: BTreeMap<(Boot, OfferId), [usize; 2]>,
    /// The Yeses that each has given or got, and that have not put them in a party.
    yeses: EachCharacter<u32>,
    /// Whether each has asked to leave, or been dismissed, and is not out yet.
    may_leave: EachCharacter<bool>,
    /// When each server last had each pair in one party, by its clock.
    together_at: BTreeMap<(Boot, usize, usize), Duration>,
}

fn party_of(moment: &Moment, who: usize) -> &[usize] {
    moment.parties.iter().find(|party| party.contains(&who)).map_or(&[], Vec::as_slice)
}

impl Checker {
    fn hear(&mut self, server: &Server, Entry { who, fact, state, .. }: &Entry) {
        match *fact {
            Fact::Offered(id, guest, OfferKind::Party) => {
                _ = self.invitations.insert((server.boot, id), [*who, guest])
            }
            Fact::OfferedFromAbroad(id, host, OfferKind::Party) => {
                _ = self.invitations.insert((server.boot, id), [host, *who])
            }
            Fact::Ordered(_, Order::Social(ref social)) => match *social {
                Social::Answer { offer: Some(id), yes: true, .. } => {
                    let pair =
                        self.invitations.get(&(server.boot, id)).filter(|[_, guest]| guest == who);
                    pair.into_iter().flatten().for_each(|&it| self.yeses[it] += 1);
                }
                Social::LeaveParty => self.may_leave[*who] |= state.fellows.contains(&true),
                Social::Dismiss(ref member) => {
                    let member = index_of(member.as_str()).unwrap();
                    self.may_leave[member] |= state.fellows[member];
                }
                _ => (),
            },
            _ => (),
        }
    }

    fn check_store(&mut self, scene: &Scene) -> Verdict {
        let parties = &scene.now.parties;
        require!(
            parties.iter().all(|it| (2..=5).contains(&it.len())),
            "the parties are {parties:?}"
        );
        let may_leave = self.may_leave;
        for (who, name) in NAMES.into_iter().enumerate() {
            let places = parties.iter().flatten().filter(|&&it| it == who).count();
            require!(places <= 1, "{name} is in {places} parties");
            let [before, now] = [scene.before, scene.now].map(|it| party_of(it, who));
            if before.is_empty() && !now.is_empty() {
                self.yeses[who] = self.yeses[who]
                    .checked_sub(1)
                    .ok_or(format!("{name} has joined with no Yes"))?;
            } else if now.is_empty() && !before.is_empty() {
                let is_last = before.iter().all(|&it| it == who || may_leave[it]);
                require!(may_leave[who] || is_last, "{name} is out of the party for no reason");
                self.may_leave[who] = false;
            }
        }
        Ok(())
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        scene.now.entries().for_each(|(server, entry)| self.hear(server, entry));
        self.check_store(scene)?;
        for (server, who, state) in scene.now.states() {
            let fellows = (0..NAMES.len()).filter(|&it| state.fellows[it]);
            self.together_at
                .extend(fellows.map(|fellow| ((server.boot, who, fellow), server.clock)));
        }
        for (_, before, frame) in scene.frames() {
            let shown = frame.party_views.iter().flat_map(|view| view.names());
            for other in
                shown.filter_map(|name| index_of(name.as_str())).filter(|&it| it != frame.who)
            {
                let at = frame
                    .connection
                    .and_then(|it| self.together_at.get(&(it.boot, frame.who, other)));
                require!(
                    at.is_some_and(|&at| at >= before.heard.min(frame.heard)),
                    "{} was shown {}, who is not in their party",
                    frame.name,
                    NAMES[other]
                );
            }
        }
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for frame in moment.frames.iter().filter(|frame| frame.connected) {
            let saved = party_of(moment, frame.who);
            require!(
                frame.party == saved,
                "{} shows the party {:?}, and the store has {saved:?}",
                frame.name,
                frame.party
            );
        }
        Ok(())
    }
}

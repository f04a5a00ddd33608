//! A gift is made on its receiver's Yes, within 4 m, and as it was offered. It reaches no bag before the store has it. And
//! at every step, whatever has crashed, the store holds exactly as many as there ever were of an item that only gifts move.

use std::collections::BTreeMap;

use farstep_shared::{
    game::{
        gift::Gift,
        protocol::orders::{Order, Social},
    },
    teleport::{OfferId, OfferKind},
};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

/// Nothing in the script drops it, pays with it or earns it.
const KEEPSAKE: &str = "sun_sigil";

#[derive(Default)]
pub struct Checker {
    total: Option<u32>,
    /// What each has asked to hand to each other.
    asked: BTreeMap<(ServerEntity, usize), Vec<Gift>>,
    /// With the giver, the receiver and what it may hold.
    offers: BTreeMap<(Boot, OfferId), (usize, usize, Vec<Gift>)>,
}

impl Checker {
    fn check_server(&mut self, scene: &Scene, server: &Server) -> Verdict {
        let mut yes = None;
        for entry @ Entry { who, fact, state, .. } in &server.entries {
            match fact {
                Fact::Ordered(_, Order::Social(Social::Hand(to, gift))) => {
                    let asked =
                        self.asked.entry((state.life, index_of(to.as_str()).unwrap())).or_default();
                    // In a realm, earlier ones may be waiting for the other to be found.
                    asked.retain(|_| server.world.is_some());
                    asked.push(gift.clone());
                }
                &Fact::Offered(id, to, OfferKind::Gift) => {
                    let asked = self.asked.get(&(state.life, to)).cloned().unwrap_or_default();
                    self.offers.insert((server.boot, id), (*who, to, asked));
                }
                &Fact::Ordered(_, Order::Social(Social::Answer { offer, yes: is_yes, .. })) => {
                    yes = offer.filter(|_| is_yes).map(|id| (id, entry));
                }
                Fact::Gave(to, gift) => {
                    let yes = yes.take().filter(|(_, answer)| answer.who == *to);
                    let agreed = yes.and_then(|(id, answer)| {
                        Some((self.offers.remove(&(server.boot, id))?, answer))
                    });
                    let ((from, receiver, asked), answer) =
                        agreed.ok_or(format!("{} gives with no Yes", NAMES[*who]))?;
                    require!(
                        (from, receiver) == (*who, *to) && asked.contains(gift),
                        "{gift:?} was never offered"
                    );
                    let distance =
                        answer.state.metres_to(&state.stance.space, state.stance.position);
                    require!(distance <= 4.0, "{} hands over across {distance} m", NAMES[*who]);
                }
                Fact::Got(gift)
                    if gift.item.as_str() == KEEPSAKE
                        && scene.owns(server, *who)
                        && server.is_healthy() =>
                {
                    let saved = scene.now.saves[*who].record.sheet.count(KEEPSAKE);
                    require!(
                        saved >= gift.count,
                        "{} has a gift that the store lacks",
                        NAMES[*who]
                    );
                }
                _ => (),
            }
        }
        Ok(())
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        scene.now.servers.iter().try_for_each(|server| self.check_server(scene, server))?;
        let saved = scene.now.saves.each_ref().map(|save| save.record.sheet.count(KEEPSAKE));
        let total = *self.total.get_or_insert(saved.iter().sum());
        require!(
            saved.iter().sum::<u32>() == total,
            "the saves hold {saved:?}, which do not add up to {total}"
        );
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        let held: u32 = moment.characters().map(|(.., it)| it.sheet.count(KEEPSAKE)).sum();
        require!(
            Some(held) == self.total,
            "the bags hold {held}, which do not add up to {:?}",
            self.total
        );
        Ok(())
    }
}

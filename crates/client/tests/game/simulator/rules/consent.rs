//! A visit starts only on a Yes that names an open offer. It moves the one who agreed to travel, to where
//! the other stood at that Yes, and once.

use std::{collections::BTreeMap, time::Duration};

use farstep_shared::{
    game::protocol::orders::{Order, Social},
    teleport::{Arrival, Journey, OfferId, OfferKind, RouteId},
};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker {
    open: BTreeMap<OfferId, Offer>,
}

struct Offer {
    from: usize,
    to: usize,
    kind: OfferKind,
    expires: Duration,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let now = scene.now.now;
        // Logins, logouts and deaths all come before the step's answers.
        let stays = |who: usize| {
            let [before, now] = [scene.before, scene.now].map(|it| it.characters[who].as_ref());
            before.zip(now).is_some_and(|(before, now)| before.owner == now.owner && now.health > 0)
        };
        self.open.retain(|_, offer| now < offer.expires && stays(offer.from) && stays(offer.to));
        let mut latest = scene.before.characters.each_ref().map(Option::as_ref);
        let (mut asking, mut agreed) = (None, None::<(OfferId, usize, Arrival)>);
        for Entry { who, fact, state } in &scene.now.entries {
            latest[*who] = Some(state);
            let (name, question) = (NAMES[*who], asking.take());
            match fact {
                Fact::Ordered(_, Order::Social(Social::Offer(to, kind))) => {
                    asking = Some((*who, to.as_str(), *kind))
                }
                &Fact::Offered(id, to, kind) => {
                    require!(
                        question == Some((*who, NAMES[to], kind)),
                        "{name} never asked for {id:?}"
                    );
                    self.open.insert(
                        id,
                        Offer { from: *who, to, kind, expires: now + scene.offer_lifetime },
                    );
                }
                &Fact::Ordered(_, Order::Social(Social::Answer { offer: Some(id), yes, .. })) => {
                    agreed = None;
                    match self.open.get(&id).filter(|offer| offer.to == *who) {
                        Some(&Offer { from, to, kind, .. }) if yes => {
                            let (traveller, host) =
                                if kind == OfferKind::Visit { (from, to) } else { (to, from) };
                            agreed = latest[host].map(|host| (id, traveller, host.stance));
                        }
                        Some(_) => _ = self.open.remove(&id),
                        None => (),
                    }
                }
                Fact::Started(route) if *route == RouteId::VISIT => {
                    let (id, traveller, meeting) =
                        agreed.take().ok_or(format!("{name} visits with no Yes"))?;
                    let bound_for = state.journey.as_ref().map(Journey::arrival).unwrap().position;
                    // A reload may have had the host step aside earlier in this step.
                    let slack = if scene.reloaded() { 3.0 } else { 0.0 };
                    require!(
                        traveller == *who && bound_for.distance(meeting.position) <= slack,
                        "{name} leaves for {bound_for}, and the Yes sent {} to {meeting:?}",
                        NAMES[traveller]
                    );
                    self.open.remove(&id);
                }
                Fact::Asked(_) => (),
                _ => agreed = None,
            }
        }
        Ok(())
    }
}

//! A visit starts only on a Yes that names an open offer. It moves the one who agreed to travel, to where
//! the other stood at that Yes, and once. No offer outlives a withdrawal, an ignoring, the acceptance of its
//! reverse or, for a summons, a walk of 30 m. Nobody makes more than five a minute, however often they log in.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::protocol::orders::{Order, Social},
    teleport::{Arrival, Journey, OfferId, OfferKind, RouteId},
};

use super::{Rule, Verdict};
use crate::{harness::STEP, simulator::moment::*};

#[derive(Default)]
pub struct Checker {
    open: BTreeMap<OfferId, Offer>,
    /// When each made its offers of the last minute.
    recent: EachCharacter<Vec<Duration>>,
}

struct Offer {
    from: usize,
    to: usize,
    kind: OfferKind,
    expires: Duration,
    made_at: Vec3,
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
        self.open.retain(|_, offer| {
            let asker = scene.before.characters[offer.from].as_ref();
            offer.kind != OfferKind::Summon
                || asker.is_some_and(|it| it.stance.position.distance(offer.made_at) < 30.0)
        });
        // Time offline goes by the wall clock, and a crash may lose the latest count.
        let is_away = |who: usize| scene.before.characters[who].is_none();
        for (who, recent) in self.recent.iter_mut().enumerate() {
            let is_lost =
                scene.now.deeds.rebooted || (scene.now.deeds.clock_stepped && is_away(who));
            recent.retain(|&then| !is_lost && now + STEP < then + Duration::from_secs(60));
        }
        let mut latest = scene.before.characters.each_ref().map(Option::as_ref);
        let mut turned_on = EachCharacter::<bool>::default();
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
                    self.recent[*who].push(now);
                    require!(self.recent[*who].len() <= 5, "{name} has made too many offers");
                    let is_unwanted =
                        latest[to].is_some_and(|it| it.sheet.refuses_offers) && !turned_on[to];
                    require!(!is_unwanted, "{} has turned offers off, and got {id:?}", NAMES[to]);
                    let (expires, made_at) = (now + scene.offer_lifetime, state.stance.position);
                    self.open.insert(id, Offer { from: *who, to, kind, expires, made_at });
                }
                Fact::Ordered(_, Order::Social(Social::Withdraw(other))) => {
                    self.open.retain(|_, it| (it.from, NAMES[it.to]) != (*who, other.as_str()))
                }
                Fact::Ordered(_, Order::Social(Social::Ignore(other))) => {
                    let pair = [name, other.as_str()];
                    self.open.retain(|_, it| {
                        ![it.from, it.to].iter().all(|&it| pair.contains(&NAMES[it]))
                    })
                }
                &Fact::Ordered(_, Order::Social(Social::TakeOffers(are_taken))) => {
                    turned_on[*who] = are_taken;
                    self.open.retain(|_, it| are_taken || it.to != *who)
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
                    let Offer { from, to, .. } = self.open[&id];
                    self.open.retain(|_, it| ![(from, to), (to, from)].contains(&(it.from, it.to)));
                }
                Fact::Asked(_) => (),
                _ => agreed = None,
            }
        }
        Ok(())
    }
}

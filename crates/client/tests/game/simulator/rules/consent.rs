//! A visit starts only on a Yes that names an open offer. It moves the one who agreed to travel, to where
//! the other stood at that Yes, and once. No offer outlives a withdrawal, an ignoring, the acceptance of its
//! reverse or, for a summons, a walk of 30 m. Nobody makes more than five a minute, however often they log in.
//!
//! Invitations and gifts count against the same limit. What their Yes does is for other checkers, as are a led trip's asks.
//!
//! An offer between two worlds is open in each of them, and a visit needs it open in the traveller's.

use std::{collections::BTreeMap, time::Duration};

use farstep_shared::{
    game::protocol::orders::{Order, Social},
    teleport::{Location, OfferId, OfferKind, RouteId},
};

use super::{Rule, Verdict};
use crate::{harness::STEP, simulator::moment::*};

const MINUTE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Checker {
    /// By the id that each has on its server.
    open: BTreeMap<(Boot, OfferId), Offer>,
    /// The offers that each has asked for, and that may be waiting for the other to be found.
    asked: EachLife<Vec<Terms>>,
    /// When each made its offers of the last minute.
    recent: EachCharacter<Vec<Duration>>,
    /// The offers that have been sent to another world, and have not been shown there.
    sent: Vec<Terms>,
    agreements: Vec<Agreement>,
}

#[derive(Clone, Copy, PartialEq)]
struct Terms {
    from: usize,
    to: usize,
    kind: OfferKind,
}

impl Terms {
    fn traveller_and_host(self) -> (usize, usize) {
        if self.kind == OfferKind::Visit { (self.from, self.to) } else { (self.to, self.from) }
    }

    fn is_between(self, one: usize, other: usize) -> bool {
        [(one, other), (other, one)].contains(&(self.from, self.to))
    }
}

struct Offer {
    terms: Terms,
    /// The party who is in another world.
    absent: Option<usize>,
    made_at: Duration,
    /// By its server's clock.
    expires: Duration,
    /// Where the asker stood, if the asker is on its server.
    made_from: Option<Location>,
}

/// A Yes to an offer between two worlds.
struct Agreement {
    terms: Terms,
    given_at: Duration,
    /// Where the host stood at the Yes. A summoner is asked that by letter, so for a summons it has
    /// everywhere that they have stood since.
    spots: Vec<(Option<&'static str>, Location)>,
}

impl Offer {
    fn outlasts(&self, scene: &Scene, server: &Server) -> bool {
        let stays = |who: usize| {
            let Some(before) = scene.character_before(server, who) else { return false };
            // Logins, logouts and deaths all come before the step's answers. Crossings come after them.
            let mut leaving = server.entries.iter().filter(|it| it.who == who);
            let leaving = leaving.find(|it| matches!(it.fact, Fact::HandedOver) || it.at_shutdown);
            let now = leaving.map(|it| &it.state).or(server.characters[who].as_ref());
            now.is_some_and(|now| before.owner == now.owner && now.health > 0)
        };
        let Terms { from, to, kind } = self.terms;
        let asker = scene.character_before(server, from).zip(self.made_from.as_ref());
        let has_strayed =
            asker.is_some_and(|(it, spot)| it.metres_to(&spot.space, spot.position) >= 30.0);
        server.clock < self.expires
            && [from, to].into_iter().all(|who| self.absent == Some(who) || stays(who))
            && !(kind == OfferKind::Summon && has_strayed)
    }
}

impl Checker {
    /// Ends offers. A letter can start a visit early in a step, so offers between worlds end after it.
    fn lapse(&mut self, scene: &Scene, between_worlds: bool) {
        self.open.retain(|(boot, _), offer| {
            let is_spared =
                offer.absent.is_some() != between_worlds || offer.made_at == scene.now.now;
            scene.now.server(*boot).is_some_and(|it| is_spared || offer.outlasts(scene, it))
        });
    }

    fn end(&mut self, server: &Server, is_over: impl Fn(Terms) -> bool) {
        self.open.retain(|(boot, _), offer| *boot != server.boot || !is_over(offer.terms));
    }

    fn check_server(&mut self, scene: &Scene, server: &Server) -> Verdict {
        let mut latest: EachCharacter<_> =
            std::array::from_fn(|who| scene.character_before(server, who));
        let (mut turned_on, mut agreed) = (EachCharacter::<bool>::default(), None);
        for entry @ Entry { who, fact, state, .. } in &server.entries {
            // A request that waits is recorded only as the next one is planned, which may be this Yes's.
            let yes = agreed.take_if(|_| !matches!(fact, Fact::Deferred(_)));
            let (name, who) = (NAMES[*who], *who);
            latest[who] = Some(state).filter(|_| !matches!(fact, Fact::Left | Fact::HandedOver));
            match *fact {
                Fact::Offered(_, _, OfferKind::Lead) => (),
                Fact::Offered(id, other, kind) | Fact::OfferedFromAbroad(id, other, kind) => {
                    let is_own = matches!(fact, Fact::Offered(..));
                    let (from, to) = if is_own { (who, other) } else { (other, who) };
                    let offer = Offer {
                        terms: Terms { from, to, kind },
                        absent: (!is_own || latest[to].is_none()).then_some(other),
                        made_at: scene.now.now,
                        expires: server.clock + scene.config.offer_lifetime,
                        made_from: is_own.then(|| state.stance.clone()),
                    };
                    let is_unwanted = latest[to].is_some_and(|it| it.sheet.refuses_offers)
                        && !state.fellows[other]
                        && !turned_on[to];
                    require!(!is_unwanted, "{} has turned offers off, and got {id:?}", NAMES[to]);
                    self.check_making(scene, server, entry, &offer)?;
                    if kind.is_meeting() {
                        self.open.insert((server.boot, id), offer);
                    }
                }
                Fact::Ordered(_, Order::Social(ref social)) => match *social {
                    Social::Offer(ref to, _) | Social::Hand(ref to, _) => {
                        let kind = if let Social::Offer(_, kind) = *social {
                            kind
                        } else {
                            OfferKind::Gift
                        };
                        let asked = self.asked.entry(state.life).or_default();
                        // A lone server has nobody to look for, so it makes an offer at once or never.
                        asked.retain(|_| server.world.is_some());
                        asked.extend(index_of(to.as_str()).map(|to| Terms { from: who, to, kind }));
                    }
                    Social::Withdraw(ref other) => {
                        self.end(server, |it| (it.from, NAMES[it.to]) == (who, other.as_str()))
                    }
                    Social::Ignore(ref other) => {
                        let other = index_of(other.as_str()).unwrap();
                        self.end(server, |it| it.is_between(who, other))
                    }
                    Social::TakeOffers(are_taken) => {
                        turned_on[who] = are_taken;
                        self.end(server, |it| !are_taken && it.to == who && !state.fellows[it.from])
                    }
                    Social::Answer { offer: Some(id), yes, .. } => {
                        let key = (server.boot, id);
                        match self.open.get(&key).filter(|it| it.terms.to == who) {
                            Some(&Offer { terms, absent, .. }) if yes => {
                                let host = latest[terms.traveller_and_host().1];
                                let spot = host.map(|it| (server.world, it.stance.clone()));
                                let (given_at, spots) = (scene.now.now, Vec::from_iter(spot));
                                let agreement = Agreement { terms, given_at, spots };
                                match absent {
                                    Some(_) => self.agreements.push(agreement),
                                    None => agreed = Some(agreement),
                                }
                            }
                            Some(_) => _ = self.open.remove(&key),
                            None => (),
                        }
                    }
                    _ => (),
                },
                Fact::Started(ref route) if *route == RouteId::VISIT => {
                    let journey = state.journey.as_ref().ok_or("a visit with no journey")?;
                    let is_open = |it: &&Agreement| {
                        self.open.iter().any(|((boot, _), offer)| {
                            (*boot, offer.terms) == (server.boot, it.terms)
                                && offer.made_at <= it.given_at
                        })
                    };
                    let abroad = self.agreements.iter().filter(|_| is_visit_abroad(journey));
                    let mut agreements = yes.iter().chain(abroad).filter(is_open).peekable();
                    require!(agreements.peek().is_some(), "{name} visits with no Yes");
                    let (world, point) = (target_world(journey).or(server.world), journey.target());
                    let kept = agreements.find(|it| {
                        it.terms.traveller_and_host().0 == who
                            && it.spots.iter().any(|it| {
                                it.0 == world && metres(point, &it.1.space, it.1.position) == 0.0
                            })
                    });
                    let Terms { from, to, .. } = kept
                        .ok_or_else(|| format!("{name} leaves for {point:?}, where no Yes leads"))?
                        .terms;
                    self.end(server, |it| it.is_between(from, to));
                }
                _ => (),
            }
        }
        Ok(())
    }

    fn check_making(
        &mut self,
        scene: &Scene,
        server: &Server,
        entry: &Entry,
        offer: &Offer,
    ) -> Verdict {
        let (terms, name) = (offer.terms, NAMES[offer.terms.from]);
        let is_own = terms.from == entry.who;
        let asked =
            if is_own { self.asked.entry(entry.state.life).or_default() } else { &mut self.sent };
        let index = asked.iter().rposition(|it| *it == terms);
        asked.remove(index.ok_or_else(|| format!("{name} never asked {}", NAMES[terms.to]))?);
        if is_own {
            self.sent.extend(offer.absent.map(|_| terms));
            let recent = &mut self.recent[terms.from];
            recent.extend(scene.owns(server, terms.from).then_some(scene.now.now));
            require!(recent.len() <= 5, "{name} has made too many offers");
        }
        Ok(())
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let now = scene.now.now;
        for (who, recent) in self.recent.iter_mut().enumerate() {
            // Time offline goes by the wall clock, and a fault may lose the latest count.
            let is_away = || {
                let mut own = scene.before.characters().filter(|it| it.1 == who);
                own.all(|(server, ..)| scene.now.server(server.boot).is_none_or(|it| it.has_ended))
            };
            let is_lost =
                scene.may_lose_play(who) || (scene.now.actions.clock_stepped && is_away());
            recent.retain(|&then| !is_lost && now + STEP < then + MINUTE);
        }
        self.agreements.retain(|it| now < it.given_at + MINUTE);
        for agreement in self.agreements.iter_mut().filter(|it| it.terms.kind == OfferKind::Summon)
        {
            let states = scene.before.characters().chain(scene.now.states());
            for (server, _, host) in states.filter(|it| it.1 == agreement.terms.from) {
                let spot = (server.world, host.stance.clone());
                if agreement.spots.last() != Some(&spot) {
                    agreement.spots.push(spot);
                }
            }
        }
        self.lapse(scene, false);
        scene.now.servers.iter().try_for_each(|server| self.check_server(scene, server))?;
        self.lapse(scene, true);
        Ok(())
    }
}

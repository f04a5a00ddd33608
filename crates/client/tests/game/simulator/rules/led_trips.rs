//! Only a member who was within 10 m as the cast began, and said Yes during it, is taken along. Members set out in the step
//! that the cast is paid for, and all move in one step. Rules 1 to 3 check each of them alone.

use std::{collections::BTreeMap, time::Duration};

use farstep_shared::{
    game::{
        protocol::orders::{Order, Social},
        routes::LEAD,
    },
    teleport::{OfferId, OfferKind},
};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker {
    /// Each caster's latest.
    casts: BTreeMap<(Boot, usize), Cast>,
    /// When the trip that each is flying on is to move, by its server's clock.
    moves_at: EachLife<Duration>,
}

#[derive(Default)]
struct Cast {
    asks: Vec<(OfferId, usize)>,
    /// Those who have said Yes, each with the connection that it came on.
    willing: Vec<(usize, Option<ServerEntity>)>,
    /// When it was paid for, and when its flight ends.
    flight: Option<(Duration, Duration)>,
}

impl Checker {
    fn hear(&mut self, scene: &Scene, server: &Server, entry: &Entry) -> Verdict {
        let (Entry { who, fact, state, answers, .. }, name) = (entry, NAMES[entry.who]);
        let leader = answers.as_ref().and_then(|it| it.0.leader.as_ref());
        match (fact, leader) {
            (Fact::Started(route), None) if *route == LEAD => {
                _ = self.casts.insert((server.boot, *who), Cast::default())
            }
            (&Fact::Offered(id, member, OfferKind::Lead), _) => {
                let states =
                    server.entries.iter().filter(|it| it.who == member).map(|it| &it.state);
                let mut states = states.chain(scene.character_before(server, member));
                let is_near = states
                    .any(|it| it.metres_to(&state.stance.space, state.stance.position) <= 10.0);
                require!(
                    is_near && state.fellows[member],
                    "{name} asks {}, who is no member nearby",
                    NAMES[member]
                );
                self.casts
                    .get_mut(&(server.boot, *who))
                    .ok_or("an ask with no cast")?
                    .asks
                    .push((id, member));
            }
            (
                &Fact::Ordered(_, Order::Social(Social::Answer { offer: Some(id), yes: true, .. })),
                _,
            ) => {
                let casts = self.casts.iter_mut().filter(|((boot, _), _)| *boot == server.boot);
                for (_, cast) in casts.filter(|(_, cast)| cast.asks.contains(&(id, *who))) {
                    cast.willing.push((*who, state.owner));
                }
            }
            (Fact::CastFinished, _) => {
                if let Some(route) =
                    state.journey.as_ref().map(|it| it.route()).filter(|it| it.id == LEAD)
                {
                    let cast = self
                        .casts
                        .get_mut(&(server.boot, *who))
                        .ok_or("a cast that never began")?;
                    cast.flight = Some((server.clock, server.clock + route.flight));
                    self.moves_at.insert(state.life, server.clock + route.flight);
                }
            }
            (Fact::Started(_), Some(leader)) => {
                let cast = self.casts.get(&(server.boot, leader.who)).ok_or("led with no cast")?;
                require!(
                    cast.willing.contains(&(*who, state.owner)),
                    "{name} is taken along with no Yes"
                );
                let (_, end) = cast
                    .flight
                    .filter(|it| it.0 == server.clock)
                    .ok_or(format!("{name} sets out apart from the caster"))?;
                self.moves_at.insert(state.life, end);
            }
            (Fact::Moved(..) | Fact::HandedOver | Fact::Cancelled(..), _) => {
                let due = self
                    .moves_at
                    .remove(&state.life)
                    .filter(|_| !matches!(fact, Fact::Cancelled(..)));
                require!(
                    due.is_none_or(|due| due == server.clock) || entry.at_shutdown,
                    "{name} moves apart from the rest"
                );
            }
            _ => (),
        }
        Ok(())
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        scene.now.entries().try_for_each(|(server, entry)| self.hear(scene, server, entry))
    }
}

//! Rule 15. A character that has been handed over arrives at most once, as it left, in the world that it set
//! out for or else in the one that it left. A visit is made in the friend's world or not at all.

use std::time::Duration;

use farstep_shared::teleport::Journey;

use super::{Rule, Verdict};
use crate::{
    harness::STEP,
    simulator::{
        model::{Purse, with_pending},
        moment::*,
    },
};

#[derive(Default)]
pub struct Checker {
    /// How and when each left a world, for the crossings that have not ended.
    departures: EachCharacter<Vec<(Character, Duration)>>,
}

impl Checker {
    fn check_arrival(&mut self, now: Duration, server: &Server, entry: &Entry) -> Verdict {
        let (name, state, departures) =
            (NAMES[entry.who], &entry.state, &mut self.departures[entry.who]);
        let is_it = |(left, _): &(Character, _)| match (&left.journey, &state.journey) {
            (Some(one), Some(other)) => {
                Journey::attempt(one) == other.attempt() && left.jumps.next() == state.jumps
            }
            (Some(cancelled), None) => is_visit_abroad(cancelled) && left.jumps == state.jumps,
            (None, _) => false,
        };
        let index = departures.iter().rposition(is_it).ok_or(format!("{name} arrived twice"))?;
        let (left, since) = departures.remove(index);
        let is_back = left.life.boot == server.boot;
        let Some(journey) = &state.journey else {
            require!(is_back, "{name}'s visit was cancelled in another world");
            return Ok(());
        };
        require!(
            target_world(journey) == server.world || (is_back && !is_visit_abroad(journey)),
            "{name} arrived in the wrong world"
        );
        // A share that was saved meanwhile is taken between its entering and its move.
        let is_rewarded = server.facts(entry.who).any(|fact| matches!(fact, Fact::Rewarded));
        let entered = server.entries.iter().find(|it| it.state.life == state.life && is_rewarded);
        let brought = entered.map_or(state, |it| &it.state);
        // A gift may have been saved or undone on the way.
        let [purse, before @ ..] =
            [(brought, Side::Receiver), (&left, Side::Receiver), (&left, Side::Giver)]
                .map(|(it, winner)| Purse::of(&with_pending(it, winner)));
        let is_repaid = left.sheet.gate_deposit.is_some() && state.sheet.untold_refund.is_some();
        require!(
            (is_repaid || before.contains(&purse))
                && left.health == state.health
                && left.afflictions.teleblock == state.afflictions.teleblock,
            "{name} left as {left:?}, and arrived as {state:?}"
        );
        let (before, after) = (left.home_cooldown, state.home_cooldown);
        require!(
            (before.saturating_sub(now - since + STEP)..=before).contains(&after)
                || journey.route().id.as_str() == "home",
            "{name}'s cooldown went from {before:?} to {after:?}"
        );
        Ok(())
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (server, entry) in scene.now.entries() {
            match (&entry.fact, &entry.state.journey) {
                (Fact::HandedOver, _) => {
                    self.departures[entry.who].push((entry.state.clone(), scene.now.now))
                }
                _ if entry.ends_crossing => self.check_arrival(scene.now.now, server, entry)?,
                (Fact::Moved(..), Some(journey)) => {
                    require!(
                        !is_visit_abroad(journey),
                        "{} has visited the wrong world",
                        NAMES[entry.who]
                    );
                }
                _ => (),
            }
        }
        Ok(())
    }
}

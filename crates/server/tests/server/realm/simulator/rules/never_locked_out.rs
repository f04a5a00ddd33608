use std::collections::BTreeMap;

use farstep_server::game::realm::database::{Reach, Serial};
use farstep_shared::{
    game::{STEP, realm::WorldState},
    teleport::CROSSING_TIME,
};

use super::{super::fact::PLAYERS, *};

/// For the heartbeats on either side of a wait.
const SLACK: Duration = Duration::from_secs(2);
/// A request that is given up on can be done this much later.
const LATEST_REQUEST: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Checker {
    /// Each run's heartbeat, and since when it has stood there.
    heartbeats: BTreeMap<RunId, (Serial, Duration)>,
    /// The runs that have said themselves that they are down.
    closed: Vec<RunId>,
    asked: BTreeMap<(RunId, usize), Duration>,
}

impl Rule for Checker {
    fn hear(&mut self, fact: &Fact, scene: &Scene) -> Verdict {
        let now = scene.model.now;
        if let Some((claim, who, Some(before))) = scene.won(fact)
            && let Some(owner) = before.owner.and_then(|run| scene.model.world(run))
            && claim.reach != Reach::Anyone
            && !self.closed.contains(&owner.run)
        {
            let still = self.heartbeats.get(&owner.run).map_or(now, |(_, since)| now - *since);
            require!(
                still + STEP >= scene.lease,
                "{who} was taken from a world that beat {still:?} ago"
            );
        }
        match fact {
            Fact::Applied(Request::Beat { run, heartbeat, state, .. }, _) => {
                if self.heartbeats.get(run).is_none_or(|(latest, _)| latest < heartbeat) {
                    self.heartbeats.insert(*run, (*heartbeat, now));
                }
                self.closed.extend((*state == WorldState::Down).then_some(*run));
            }
            Fact::Asked(run, who, _) => _ = self.asked.insert((*run, *who), now),
            Fact::Answered(run, who) => _ = self.asked.remove(&(*run, *who)),
            Fact::Killed(dead) => self.asked.retain(|(run, _), _| run != dead),
            _ => (),
        }
        Ok(())
    }

    fn check(&mut self, scene: &Scene, at_rest: bool) -> Verdict {
        for (&(run, who), &since) in &self.asked {
            let waited = (scene.model.now - since).min(scene.calm_for(run));
            require!(
                waited < scene.lease.max(CROSSING_TIME) + LATEST_REQUEST + SLACK,
                "{who} waits on and on"
            );
        }
        for who in (0..PLAYERS).filter(|_| at_rest) {
            let hosts = scene.hosts().filter(|(host, _)| host.characters[who].is_some());
            let runs: Vec<_> = hosts.map(|(host, _)| host.run).collect();
            let owner = scene.row(who).and_then(|row| row.owner);
            require!(
                runs == Vec::from_iter(owner) && owner.is_some(),
                "{who} is in {runs:?}, and is {owner:?}'s"
            );
        }
        Ok(())
    }
}

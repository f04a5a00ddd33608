use std::collections::{BTreeMap, BTreeSet};

use farstep_shared::{game::realm::WorldState, teleport::CROSSING_TIME};

use super::{super::fact::index_of, *};

/// To claim a character back, once there is nothing in the way.
const TIME_TO_TURN_BACK: Duration = Duration::from_millis(600);

#[derive(Default)]
pub struct Checker {
    /// The reservations that there was room for, and that have not been paid on.
    deserved: BTreeSet<(RunId, usize)>,
    /// Since when each run has had a character between worlds, and whether another has claimed it.
    open: BTreeMap<(RunId, usize), (Duration, bool)>,
}

impl Rule for Checker {
    fn hear(&mut self, fact: &Fact, scene: &Scene) -> Verdict {
        if let Some((claim, who, _)) = scene.won(fact) {
            let others =
                self.open.iter_mut().filter(|((run, it), _)| *it == who && *run != claim.run);
            others.for_each(|(_, (_, is_claimed))| *is_claimed = true);
        }
        match fact {
            Fact::Applied(Request::Reserve(reservation), _) => {
                let Some((world, _)) = scene.model.worlds.get(&reservation.world) else {
                    return Ok(());
                };
                let owned =
                    scene.model.characters.iter().filter(|(_, it)| it.owner == Some(world.run));
                let seated = scene
                    .model
                    .reservations()
                    .filter(|it| it.world == reservation.world)
                    .map(|it| &it.name);
                let others = owned
                    .map(|(name, _)| name)
                    .chain(seated)
                    .filter(|&name| *name != reservation.name);
                if world.card.state == WorldState::Up
                    && others.count() < world.card.capacity as usize
                {
                    self.deserved.insert((reservation.run, index_of(&reservation.name)));
                }
            }
            Fact::Seated(run, who, to) => {
                require!(
                    self.deserved.remove(&(*run, *who)),
                    "{who} paid for {to}, which had no room"
                );
            }
            Fact::HandedOver { run, who, .. } => {
                _ = self.open.insert((*run, *who), (scene.model.now, false))
            }
            Fact::Crossed(run, who) => {
                let ended = self.open.remove(&(*run, *who));
                require!(
                    ended.is_none_or(|(_, is_claimed)| is_claimed),
                    "{who} crossed, and nobody has it"
                );
            }
            Fact::Entered { run, who, .. } | Fact::Fenced(run, who) => {
                _ = self.open.remove(&(*run, *who))
            }
            Fact::Killed(dead) => self.open.retain(|(run, _), _| run != dead),
            _ => (),
        }
        Ok(())
    }

    fn check(&mut self, scene: &Scene, at_rest: bool) -> Verdict {
        for (&(run, who), &(since, _)) in &self.open {
            // A world that is paused counts no time.
            let machine =
                scene.machines.iter().find(|it| it.host.as_ref().is_some_and(|it| it.run == run));
            let since = machine.map_or(since, |machine| since.max(machine.paused));
            let overdue = scene
                .model
                .now
                .saturating_sub(since)
                .saturating_sub(CROSSING_TIME)
                .min(scene.calm_for(run));
            require!(overdue < TIME_TO_TURN_BACK, "{who} is still between worlds");
        }
        require!(!at_rest || scene.model.reservations().next().is_none(), "a seat is still held");
        Ok(())
    }
}

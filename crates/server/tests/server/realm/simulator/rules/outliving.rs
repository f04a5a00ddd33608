use std::collections::{BTreeMap, BTreeSet};

use farstep_server::game::realm::database::Reach;
use farstep_shared::game::STEP;

use super::{
    super::fact::{PLAYERS, Purpose},
    *,
};

/// The longest that a claim waits for a database that is away, and that a save waits for one that is back.
const PATIENCE: Duration = Duration::from_millis(2300);
const TIME_TO_SAVE: Duration = Duration::from_millis(600);

#[derive(Default)]
pub struct Checker {
    /// Each run from which a character's own player has claimed it away.
    forfeits: BTreeSet<(RunId, usize)>,
    /// The same, but they stay when the run has heard of it.
    overtaken: BTreeSet<(RunId, usize)>,
    /// For how long each claim has waited while its world ran and was cut off.
    waits: BTreeMap<(RunId, usize), Duration>,
    /// The latest that the database has had of each character.
    written: [u32; PLAYERS],
}

impl Rule for Checker {
    fn hear(&mut self, fact: &Fact, scene: &Scene) -> Verdict {
        if let Some((claim, who, Some(before))) = scene.won(fact)
            && let Some(loser) = before.owner.filter(|&run| scene.model.world(run).is_some())
        {
            require!(
                claim.reach != Reach::Nobody,
                "an edit took {who} from a world that was cut off"
            );
            self.forfeits.insert((loser, who));
            self.overtaken.insert((loser, who));
        }
        match fact {
            Fact::Applied(_, rows) => {
                rows.iter().for_each(|&(who, _)| self.written[who] = state(scene.row(who)).play)
            }
            Fact::Saved(who, saved) => {
                require!(
                    saved.play <= self.written[*who],
                    "{who}'s {saved:?} was acknowledged and not written"
                );
            }
            Fact::Fenced(run, who) => {
                require!(
                    self.forfeits.remove(&(*run, *who)),
                    "{run:?} lost {who}, whom nobody had claimed"
                );
            }
            Fact::Succeeded(run, characters) => {
                for (who, last) in characters {
                    require!(
                        last.play <= state(scene.row(*who)).play
                            || self.overtaken.contains(&(*run, *who)),
                        "the stop of {run:?} lost play of {who}, whom nobody had claimed"
                    );
                }
            }
            Fact::Asked(run, who, Purpose::Login) => {
                _ = self.waits.insert((*run, *who), Duration::ZERO)
            }
            Fact::Answered(run, who) => _ = self.waits.remove(&(*run, *who)),
            _ => (),
        }
        Ok(())
    }

    fn check(&mut self, scene: &Scene, at_rest: bool) -> Verdict {
        let now = scene.model.now;
        for machine in scene.machines {
            let Some(host) = &machine.host else { continue };
            for (_, wait) in self.waits.iter_mut().filter(|((run, _), _)| *run == host.run) {
                *wait = if now < machine.cut && machine.paused <= now && machine.answered_at < now {
                    *wait + STEP
                } else {
                    Duration::ZERO
                };
                require!(*wait < PATIENCE, "a login is not told that the database is away");
            }
            let (lag, calm) = (host.custody.lag(), scene.calm_for(host.run));
            require!(lag.min(calm) < TIME_TO_SAVE, "{:?} has not caught up", host.run);
            require!(host.custody.unwritten().len() <= PLAYERS, "more than the newest saves wait");
            for (who, character) in host.characters.iter().enumerate().filter(|_| at_rest) {
                let saved = state(scene.row(who));
                require!(
                    character.as_ref().is_none_or(|it| it.state == saved),
                    "play of {who} is lost"
                );
            }
        }
        Ok(())
    }
}

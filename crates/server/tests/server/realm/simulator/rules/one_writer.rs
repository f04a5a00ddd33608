use std::collections::{BTreeMap, BTreeSet};

use farstep_server::game::realm::database::Batch;

use super::{
    super::fact::{PLAYERS, Purpose},
    *,
};

/// A heartbeat, and the check that follows it.
const TIME_TO_NOTICE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Checker {
    /// The run whose claim was won last.
    writers: [Option<RunId>; PLAYERS],
    /// When that was.
    claimed_at: [Duration; PLAYERS],
    /// Who has ever had a right to claim each character.
    entitled: BTreeSet<(RunId, usize)>,
    /// What each run was last asked for each character for.
    purposes: BTreeMap<(RunId, usize), Purpose>,
}

impl Rule for Checker {
    fn hear(&mut self, fact: &Fact, scene: &Scene) -> Verdict {
        if let Some((claim, who, before)) = scene.won(fact) {
            require!(self.entitled.contains(&(claim.run, who)), "{claim:?} had no grounds");
            require!(
                before.is_none_or(|row| row.version.epoch < claim.epoch),
                "{claim:?} lowered an epoch"
            );
            (self.writers[who], self.claimed_at[who]) = (Some(claim.run), scene.model.now);
        }
        match fact {
            Fact::Asked(run, who, purpose) => {
                self.purposes.insert((*run, *who), *purpose);
                if !matches!(purpose, Purpose::WrongKey | Purpose::Reading) {
                    self.entitled.insert((*run, *who));
                }
            }
            Fact::Entered { run, who, by_claim: true, .. } => {
                let purpose = self.purposes[&(*run, *who)];
                require!(
                    !matches!(purpose, Purpose::WrongKey | Purpose::Reading),
                    "{purpose:?} claimed {who}"
                );
            }
            Fact::Applied(
                Request::Save(Batch { run, .. }) | Request::Release { run, .. },
                rows,
            ) => {
                for (who, before) in rows {
                    let (before, after) = (before.as_ref(), scene.row(*who));
                    let outline = |row: Option<&Saved>| row.map(|row| (row.owner, row.version));
                    let is_writer = self.writers[*who] == Some(*run);
                    require!(
                        is_writer || outline(before) == outline(after),
                        "{run:?} wrote {who}, not its own"
                    );
                    require!(
                        state(before).play <= state(after).play,
                        "a save took {who} back in time"
                    );
                    let epochs = before.zip(after).map(|(a, b)| (a.version.epoch, b.version.epoch));
                    require!(
                        epochs.is_none_or(|(a, b)| a == b),
                        "no claim changed the epoch of {who}"
                    );
                }
            }
            _ => (),
        }
        Ok(())
    }

    fn check(&mut self, scene: &Scene, _: bool) -> Verdict {
        for (host, calm) in scene.hosts() {
            for who in (0..PLAYERS).filter(|&who| host.characters[who].is_some()) {
                let known_for = calm.min(scene.model.now - self.claimed_at[who]);
                let is_writer = self.writers[who] == Some(host.run);
                require!(
                    is_writer || known_for < TIME_TO_NOTICE,
                    "{:?} plays on with {who}",
                    host.run
                );
            }
        }
        Ok(())
    }
}

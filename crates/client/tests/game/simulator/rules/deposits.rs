//! A caster holds a deposit of a gate's runes for just as long as the gate stands unused. The checker of
//! crashes sees that one which outlives its server is given back.

use std::time::Duration;

use farstep_shared::teleport::{Journey, TeleportRequest};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, STEP},
    simulator::moment::*,
};

/// For a caster who is offline to be fetched and saved.
const STRIKING_OFF: Duration = STEP.saturating_mul(4);

#[derive(Default)]
pub struct Checker {
    deposits: EachCharacter<Option<Deposit>>,
}

struct Deposit {
    /// The request that enters its gate.
    entering: TeleportRequest,
    /// When its gate was first used, or else closes.
    spent_at: Duration,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let now = scene.now.now;
        for Entry { who, fact, state } in &scene.now.entries {
            match fact {
                Fact::OpenedGate(spell, gate) => {
                    let runes = CONTENT.catalogue.spells[spell].runes.iter();
                    let due = runes.map(|(rune, count)| (rune.clone(), 3 * count)).collect();
                    let held = state.sheet.gate_deposit.clone().map(|it| it.runes);
                    require!(held == Some(due), "{}'s deposit is {held:?}", NAMES[*who]);
                    self.deposits[*who] = Some(Deposit {
                        entering: gate.request(),
                        spent_at: now + scene.gate_lifetime,
                    });
                }
                Fact::Started(_) => {
                    let request = state.journey.as_ref().and_then(Journey::request);
                    for used in self
                        .deposits
                        .iter_mut()
                        .flatten()
                        .filter(|it| Some(&it.entering) == request)
                    {
                        used.spent_at = used.spent_at.min(now);
                    }
                }
                _ => (),
            }
        }
        if scene.now.deeds.rebooted {
            self.deposits = Default::default();
        }
        for (who, (deposit, name)) in self.deposits.iter().zip(NAMES).enumerate() {
            let is_unused = deposit.as_ref().is_some_and(|it| now < it.spent_at);
            if let Some(character) = &scene.now.characters[who] {
                let held = &character.sheet.gate_deposit;
                require!(held.is_some() == is_unused, "{name}'s deposit is {held:?}");
            }
            let is_overdue = deposit.as_ref().is_some_and(|it| now >= it.spent_at + STRIKING_OFF);
            require!(
                !is_overdue
                    || scene.now.disk_is_full
                    || scene.now.saves[who].sheet.gate_deposit.is_none(),
                "a crash would repay {name} for a gate that is spent"
            );
        }
        Ok(())
    }
}

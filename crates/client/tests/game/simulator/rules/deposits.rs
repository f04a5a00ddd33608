//! A caster holds a deposit of a gate's runes for just as long as the gate stands unused, in whichever world.
//! It is repaid if the gate's server ends first, and not otherwise. The checker of crashes covers the refunds
//! that are made as a character is fetched.

use std::time::Duration;

use farstep_shared::teleport::{CROSSING_TIME, Journey, TeleportRequest};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, STEP},
    simulator::moment::*,
};

/// For a caster who is offline to be fetched and saved.
const STRIKING_OFF: Duration = STEP.saturating_mul(4);
/// For one who was being fetched for something else just then, and is tried again. It is rule 12's second.
const STRIKING_OFF_LATER: Duration = Duration::from_secs(1);
/// For a caster to be found in another world, after a crossing that takes all its time.
const STRIKING_OFF_ABROAD: Duration = CROSSING_TIME.saturating_add(Duration::from_secs(3));

#[derive(Default)]
pub struct Checker {
    /// The latest of each.
    deposits: EachCharacter<Option<Deposit>>,
}

struct Deposit {
    server: Boot,
    /// The request that enters its gate.
    entering: TeleportRequest,
    /// When its gate was first used, or else closes, by its server's clock.
    spent_at: Duration,
    is_spent: bool,
    /// Since it was spent, its caster has been fetched for something else.
    was_wanted: bool,
    /// Its server has ended.
    is_orphaned: bool,
    /// A fault may have lost a save, or kept the two worlds apart.
    is_in_doubt: bool,
}

impl Checker {
    fn hear(&mut self, scene: &Scene, server: &Server, entry: &Entry) -> Verdict {
        let (Entry { who, fact, state, .. }, name) = (entry, NAMES[entry.who]);
        match fact {
            Fact::OpenedGate(spell, gate) => {
                let runes = CONTENT.catalogue.spells[spell].runes.iter();
                let due = runes.map(|(rune, count)| (rune.clone(), 3 * count)).collect();
                let held = state.sheet.gate_deposit.clone().map(|it| it.runes);
                require!(held == Some(due), "{name}'s deposit is {held:?}");
                self.deposits[*who] = Some(Deposit {
                    server: server.boot,
                    entering: gate.request(),
                    spent_at: server.clock + scene.config.gate_lifetime,
                    is_spent: false,
                    was_wanted: false,
                    is_orphaned: false,
                    is_in_doubt: !scene.owns(server, *who),
                });
            }
            Fact::Started(_) => {
                let request = state.journey.as_ref().and_then(Journey::request);
                for deposit in self.deposits.iter_mut().flatten() {
                    if deposit.server == server.boot && Some(&deposit.entering) == request {
                        deposit.spent_at = deposit.spent_at.min(server.clock);
                    }
                }
            }
            Fact::DepositSettled => {
                let deposit = self.deposits[*who].as_ref().filter(|it| !it.is_in_doubt);
                let Some(deposit) = deposit else { return Ok(()) };
                let had_one = scene
                    .character_before(server, *who)
                    .is_some_and(|it| it.sheet.gate_deposit.is_some());
                let is_repaid = state.sheet.untold_refund.is_some();
                require!(
                    !had_one || !is_repaid || deposit.is_orphaned,
                    "{name} was repaid for a gate whose server runs on"
                );
                require!(
                    !had_one || is_repaid || !deposit.is_orphaned || deposit.is_spent,
                    "{name} was not repaid for a gate that nobody used"
                );
            }
            _ => (),
        }
        Ok(())
    }
}

impl Deposit {
    fn check(&mut self, scene: &Scene, who: usize) -> Verdict {
        let (name, Some(home)) = (NAMES[who], scene.now.server(self.server)) else { return Ok(()) };
        self.is_spent = home.clock >= self.spent_at;
        self.is_orphaned = home.has_ended;
        if self.is_orphaned || self.is_in_doubt {
            return Ok(());
        }
        for (server, _, character) in scene.now.characters().filter(|it| it.1 == who) {
            let held = &character.sheet.gate_deposit;
            let may_lag = self.is_spent && server.boot != self.server;
            require!(
                held.is_some() != self.is_spent || may_lag || !scene.owns(server, who),
                "{name}'s deposit is {held:?}"
            );
        }
        self.was_wanted |= self.is_spent
            && home.facts(who).any(|it| matches!(it, Fact::Entered))
            && !home.facts(who).any(|it| matches!(it, Fact::DepositSettled));
        let lag = match home.world {
            Some(_) => STRIKING_OFF_ABROAD,
            None if self.was_wanted => STRIKING_OFF_LATER,
            None => STRIKING_OFF,
        };
        let is_overdue = home.clock >= self.spent_at + lag && home.is_healthy();
        require!(
            !is_overdue || scene.now.saves[who].record.sheet.gate_deposit.is_none(),
            "a crash would repay {name} for a gate that is spent"
        );
        Ok(())
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (who, deposit) in self.deposits.iter_mut().enumerate() {
            let Some(deposit) = deposit else { continue };
            let home = scene.now.server(deposit.server);
            let is_cut_off = home.is_some_and(|it| it.world.is_some() && !it.is_healthy());
            let is_elsewhere = scene.now.saves[who].owner != Some(deposit.server);
            deposit.is_in_doubt |= is_cut_off || (scene.may_lose_play(who) && is_elsewhere);
        }
        scene.now.entries().try_for_each(|(server, entry)| self.hear(scene, server, entry))?;
        let mut deposits = self.deposits.iter_mut().enumerate();
        deposits.try_for_each(|(who, it)| it.as_mut().map_or(Ok(()), |it| it.check(scene, who)))
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for (who, deposit) in self.deposits.iter().enumerate() {
            let is_open = deposit.as_ref().is_some_and(|it| {
                moment
                    .server(it.server)
                    .is_some_and(|home| home.clock < it.spent_at + STRIKING_OFF_ABROAD)
            });
            let held = &moment.saves[who].record.sheet.gate_deposit;
            require!(is_open || held.is_none(), "{} still has {held:?}", NAMES[who]);
        }
        Ok(())
    }
}

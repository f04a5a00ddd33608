//! The ledger: runes and experience change by exactly the spells that were started, and each flight
//! arrives on time unless a death, a teleblock or an operator stops it.

use std::time::Duration;

use farstep_shared::{
    game::{sheet::Sheet, skills::MAGIC},
    teleport::{Cancellation, Journey, Phase, Route, TeleportRequest},
};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, STEP},
    simulator::moment::*,
};

const LONGEST_LINGER: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Checker {
    accounts: EachCharacter<Account>,
}

#[derive(Default)]
struct Account {
    /// `None` after a crash, until the save has been read.
    sheet: Option<Sheet>,
    /// What has been paid for, and when.
    flight: Option<(Route, Duration)>,
    /// When its player was last there, in this life.
    played_at: Option<Duration>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let (now, stopped) = (scene.now.now, scene.now.deeds.stopped);
        for (account, character) in self.accounts.iter_mut().zip(&scene.before.characters) {
            account.sheet =
                account.sheet.take().or_else(|| Some(character.as_ref()?.sheet.clone()));
        }
        for Entry { who, fact, state } in &scene.now.entries {
            let (name, account) = (NAMES[*who], &mut self.accounts[*who]);
            let sheet = account.sheet.get_or_insert_with(|| state.sheet.clone());
            match fact {
                Fact::Entered => account.played_at = None,
                Fact::Started(_) => {
                    if let Some(TeleportRequest::Spell(id)) =
                        state.journey.as_ref().and_then(Journey::request)
                    {
                        let spell = &CONTENT.catalogue.spells[id];
                        spell.runes.iter().for_each(|(rune, &count)| sheet.take(rune, count));
                        sheet.train(&MAGIC, spell.experience);
                    }
                    require!(
                        account.flight.is_none(),
                        "{name}'s flight was replaced without a word"
                    );
                    account.flight = state
                        .in_phase(Phase::Departing)
                        .map(|journey| (journey.route().clone(), now));
                }
                Fact::Moved(..) => {
                    if let Some((route, paid_at)) = account.flight.take() {
                        require!(
                            stopped || now - paid_at >= route.flight,
                            "{name}'s flight was cut short"
                        );
                    }
                }
                Fact::Cancelled(route, reason) if account.flight.take().is_some() => {
                    let has_cause = match reason {
                        Cancellation::Dead => state.health == 0,
                        Cancellation::Teleblocked => !state.afflictions.teleblock.is_zero(),
                        Cancellation::Cancelled => [Operation::Cancel, Operation::Place]
                            .iter()
                            .any(|&by| scene.operated(*who, by)),
                        _ => false,
                    };
                    require!(has_cause, "{name} paid for {route}, and lost it as {reason:?}");
                }
                Fact::Left => {
                    require!(account.flight.is_none(), "{name} left the world in mid-flight");
                    let may_go = stopped
                        || account.played_at.is_none_or(|then| now - then >= LONGEST_LINGER - STEP);
                    require!(
                        may_go || !state.afflictions.in_combat(),
                        "{name} left the world in combat"
                    );
                }
                _ => (),
            }
            require!(
                state.sheet == *sheet,
                "{name} has {:?}, and should have {sheet:?}",
                state.sheet
            );
        }
        if scene.now.deeds.rebooted {
            self.accounts = Default::default();
        }

        for ((account, character), name) in
            self.accounts.iter_mut().zip(&scene.now.characters).zip(NAMES)
        {
            let Some(character) = character else { continue };
            account.played_at = character.owner.map(|_| now).or(account.played_at);
            let sheet = account.sheet.as_ref();
            require!(
                sheet == Some(&character.sheet),
                "{name} has {:?}, and should have {sheet:?}",
                character.sheet
            );
            if let Some((route, paid_at)) = &account.flight {
                require!(
                    character.in_phase(Phase::Departing).is_some(),
                    "{name}'s flight has vanished"
                );
                require!(now - *paid_at < longest_flight(route), "{name}'s {} is late", route.id);
            }
        }
        for (who, before, now) in
            scene.characters().filter(|(_, before, now)| before.owner != now.owner)
        {
            let [before, now] = [before, now]
                .map(|character| character.in_phase(Phase::Casting).map(Journey::attempt));
            require!(
                before.is_none() || before != now,
                "{}'s cast outlived its player",
                NAMES[who]
            );
        }
        Ok(())
    }
}

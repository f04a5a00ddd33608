//! The ledger: items and experience change by exactly the runes, fares and tablets paid, blows struck and loot taken, and each flight
//! arrives on time unless a death, a teleblock or an operator stops it.

use std::time::Duration;

use farstep_shared::teleport::{Cancellation, Journey, Phase, Route};

use super::{Rule, Verdict};
use crate::{
    harness::STEP,
    simulator::{model::Purse, moment::*},
};

const LONGEST_LINGER: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Checker {
    accounts: EachCharacter<Account>,
}

#[derive(Default)]
struct Account {
    /// `None` after a crash, until the save has been read.
    purse: Option<Purse>,
    /// What has been paid for, and when.
    flight: Option<(Route, Duration)>,
    /// When its player was last there, in this life.
    played_at: Option<Duration>,
}

/// Credits a purse with what its character can have won in this step. It must then be right.
fn balance(
    purse: &mut Purse,
    now: &Character,
    before: Option<&Character>,
    spoils: &mut Spoils,
    name: &str,
) -> Verdict {
    const EXPERIENCE_PER_DAMAGE: i64 = 4;
    const PICKING_REACH: f32 = 1.8;
    let held = Purse::of(&now.sheet);
    if let Some(before) = before {
        let damage = (held.experience - purse.experience) / EXPERIENCE_PER_DAMAGE;
        if before.swings != now.swings && (0..=spoils.damage.into()).contains(&damage) {
            spoils.damage -= damage as u32;
            purse.experience += damage * EXPERIENCE_PER_DAMAGE;
        }
        spoils.piles.retain(|(item, count, at)| {
            let is_taken = held.items[item.as_str()] > purse.items[item.as_str()]
                && at.distance(before.stance.position) <= PICKING_REACH;
            purse.add(item.as_str(), if is_taken { (*count).into() } else { 0 });
            !is_taken
        });
    }
    require!(held == *purse, "{name} has {held:?}, and should have {purse:?}");
    Ok(())
}

/// A character as the step began or, since one can log in on a pile of loot, as it entered the world.
fn at_first<'a>(scene: &'a Scene, who: usize) -> Option<&'a Character> {
    let entered = |entry: &&Entry| entry.who == who && matches!(entry.fact, Fact::Entered);
    scene.before.characters[who]
        .as_ref()
        .or_else(|| Some(&scene.now.entries.iter().find(entered)?.state))
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let (now, stopped) = (scene.now.now, scene.now.deeds.stopped);
        for (account, character) in self.accounts.iter_mut().zip(&scene.before.characters) {
            account.purse =
                account.purse.take().or_else(|| Some(Purse::of(&character.as_ref()?.sheet)));
        }
        let mut spoils = scene.now.spoils.clone();
        for Entry { who, fact, state } in &scene.now.entries {
            let (name, account) = (NAMES[*who], &mut self.accounts[*who]);
            let purse = account.purse.get_or_insert_with(|| Purse::of(&state.sheet));
            match fact {
                Fact::Entered => account.played_at = None,
                Fact::OpenedGate(spell, _) => purse.pay_for_a_gate(spell),
                Fact::Started(_) | Fact::CastFinished => {
                    if let Some(request) =
                        state.in_phase(Phase::Departing).and_then(Journey::request)
                    {
                        purse.pay_for(request, &scene.now.atlas);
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
                    let (route, paid_at) =
                        account.flight.take().ok_or(format!("{name} moved unpaid"))?;
                    require!(
                        stopped || now - paid_at >= route.flight,
                        "{name}'s flight was cut short"
                    );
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
            balance(purse, state, at_first(scene, *who), &mut spoils, name)?;
        }
        if scene.now.deeds.rebooted {
            self.accounts = Default::default();
        }

        for (who, (account, name)) in self.accounts.iter_mut().zip(NAMES).enumerate() {
            let Some(character) = &scene.now.characters[who] else { continue };
            account.played_at = character.owner.map(|_| now).or(account.played_at);
            let purse = account.purse.as_mut().ok_or(format!("{name} came from nowhere"))?;
            balance(purse, character, at_first(scene, who), &mut spoils, name)?;
            if let Some((route, paid_at)) = &account.flight {
                require!(
                    character.in_phase(Phase::Departing).is_some(),
                    "{name}'s flight has vanished"
                );
                require!(now - *paid_at < longest_flight(route), "{name}'s {} is late", route.id);
            }
        }
        require!(spoils.damage == 0, "nobody got the experience for {} damage", spoils.damage);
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

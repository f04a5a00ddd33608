//! Rule 3. Items and experience change by exactly the runes, fares and tablets paid, blows struck, loot taken,
//! gifts and prices given back. A party shares the experience of a blow within 30 m, and each member there rolls for loot.
//! Each flight arrives on time unless a death, a teleblock or an operator stops it.
//!
//! The ledger is for one life. The checker of crashes holds each life to the one before it.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::sheet::Sheet,
    teleport::{Cancellation, Journey, Phase, Space},
};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, STEP, WARDENS_DROP},
    simulator::{model::Purse, moment::*},
};

const LONGEST_LINGER: Duration = Duration::from_secs(60);
const EXPERIENCE_PER_DAMAGE: i64 = 4;

#[derive(Default)]
pub struct Checker {
    accounts: EachLife<Account>,
}

struct Account {
    purse: Purse,
    /// The latest sheet that agreed with the purse.
    sheet: Arc<Sheet>,
    /// What has been paid for, and when.
    flight: Option<(Journey, Duration)>,
    /// When its player was last there.
    played_at: Option<Duration>,
}

/// What is left to be won of one step's fighting.
struct Booty {
    spoils: Spoils,
    experience: i64,
    has_swung: EachCharacter<bool>,
}

impl Account {
    /// Credits the purse with what its character can have won in this step. It must then be right.
    fn balance(&mut self, now: &Character, first: &Character, booty: &mut Booty) -> Verdict {
        const SHARING_RANGE: f32 = 30.0;
        const PICKING_REACH: f32 = 1.8;
        let (held, purse) = (Purse::of(&now.sheet), &mut self.purse);
        let Booty { spoils, experience, has_swung } = booty;
        // An operator may have put it there earlier in the step.
        let is_near = |(space, at): &(Space, Vec3)| {
            [first, now].iter().any(|it| it.metres_to(space, *at) <= SHARING_RANGE)
        };
        let has_fighting_fellow = (0..NAMES.len()).any(|it| now.fellows[it] && has_swung[it]);
        let has_struck = first.swings != now.swings;
        let gain = held.experience - purse.experience;
        if (has_struck || (has_fighting_fellow && spoils.struck.iter().any(is_near)))
            && (0..=*experience).contains(&gain)
        {
            *experience -= gain;
            purse.experience += gain;
        }
        spoils.piles.retain(|(item, count, at)| {
            let is_taken = held.items[item.as_str()] > purse.items[item.as_str()]
                && at.distance(first.stance.position) <= PICKING_REACH;
            purse.add(item.as_str(), if is_taken { (*count).into() } else { 0 });
            !is_taken
        });
        let shares = now.fellows.contains(&true) && (has_struck || has_fighting_fellow);
        let fallen =
            spoils.fallen.iter().filter(|(_, at)| shares && at.0.copy.is_none() && is_near(at));
        for drop in fallen.flat_map(|(kind, _)| &CONTENT.catalogue.monsters[kind].drops) {
            let (item, count) = (drop.item.as_str(), i64::from(drop.count));
            purse.add(item, if held.items[item] >= purse.items[item] + count { count } else { 0 });
        }
        require!(held == *purse, "has {held:?}, and should have {purse:?}");
        self.sheet = now.sheet.clone();
        Ok(())
    }

    fn hear(&mut self, scene: &Scene, server: &Server, entry: &Entry) -> Verdict {
        let (Entry { who, fact, state, .. }, now) = (entry, server.clock);
        match fact {
            Fact::OpenedGate(spell, _) => self.purse.pay_for_a_gate(spell),
            // The checker of items holds these to a Yes, and to each other.
            Fact::Gave(_, gift) => self.purse.add(gift.item.as_str(), -i64::from(gift.count)),
            Fact::Got(gift) => self.purse.add(gift.item.as_str(), gift.count.into()),
            // The checker of rewards says how many are due.
            Fact::Rewarded => {
                let shares =
                    state.sheet.count(WARDENS_DROP).saturating_sub(self.sheet.count(WARDENS_DROP));
                for drop in &CONTENT.catalogue.monsters["crypt_warden"].drops {
                    self.purse.add(drop.item.as_str(), (shares * drop.count).into());
                }
            }
            // The checker of deposits says whether a refund is due.
            Fact::DepositSettled if state.sheet.untold_refund.is_some() => {
                for (rune, &count) in self.sheet.gate_deposit.iter().flat_map(|it| &it.runes) {
                    self.purse.add(rune.as_str(), count.into());
                }
            }
            Fact::Started(_) | Fact::CastFinished => {
                let flight = state.in_phase(Phase::Departing);
                if let Some(request) = flight.and_then(Journey::request) {
                    let is_led = entry.answers.as_ref().is_some_and(|it| it.0.leader.is_some());
                    self.purse.pay_for(request, is_led, &server.atlas);
                }
                require!(self.flight.is_none(), "had a flight replaced without a word");
                self.flight = flight.map(|journey| (journey.clone(), now));
            }
            // A visitor is fetched as if it had not paid.
            Fact::Moved(..) if entry.ends_crossing => {
                self.purse
                    .add("law_rune", -i64::from(state.journey.as_ref().map_or(0, fare_abroad)));
            }
            Fact::Moved(..) | Fact::HandedOver => {
                let (journey, paid_at) = self.flight.take().ok_or("moved unpaid")?;
                let is_on_time = now - paid_at >= journey.route().flight;
                require!(is_on_time || entry.at_shutdown, "had a flight cut short");
            }
            Fact::Cancelled(route, reason) => {
                let Some((journey, _)) = self.flight.take() else { return Ok(()) };
                let fare = fare_abroad(&journey);
                let is_repaid = is_visit_abroad(&journey)
                    && state.sheet.count("law_rune") >= self.sheet.count("law_rune") + fare;
                self.purse.add("law_rune", if is_repaid { fare.into() } else { 0 });
                let has_cause = match reason {
                    Cancellation::Dead => state.health == 0,
                    Cancellation::Teleblocked => !state.afflictions.teleblock.is_zero(),
                    Cancellation::Cancelled => [Operation::Cancel, Operation::Place]
                        .iter()
                        .any(|&by| scene.operated(*who, by)),
                    _ => false,
                };
                require!(has_cause || is_repaid, "paid for {route}, and lost it as {reason:?}");
            }
            // A world must drop a character that another has claimed.
            Fact::Left if scene.now.saves[*who].owner == server.world.map(|_| server.boot) => {
                require!(self.flight.is_none(), "left the world in mid-flight");
                let may_go = entry.at_shutdown
                    || self.played_at.is_none_or(|then| now - then >= LONGEST_LINGER - STEP);
                require!(may_go || !state.afflictions.in_combat(), "left the world in combat");
            }
            _ => (),
        }
        Ok(())
    }

    fn check_flight(&self, character: &Character, now: Duration) -> Verdict {
        let Some((journey, paid_at)) = &self.flight else { return Ok(()) };
        require!(character.in_phase(Phase::Departing).is_some(), "has lost a flight");
        let route = journey.route();
        require!(now - *paid_at < longest_flight(route), "is late by {}", route.id);
        Ok(())
    }
}

impl Checker {
    fn check_server(&mut self, scene: &Scene, server: &Server) -> Verdict {
        let of = |who: usize| move |why: String| format!("{} {why}", NAMES[who]);
        // A character as the step began or, since one can log in on a pile of loot, as it entered.
        let at_first = |who, life| {
            let entered = server.entries.iter().map(|entry| &entry.state);
            let mut states = scene.character_before(server, who).into_iter().chain(entered);
            states.find(|it| it.life == life).ok_or_else(|| of(who)("came from nowhere".into()))
        };
        let has_swung = std::array::from_fn(|who| {
            let mut states = server
                .entries
                .iter()
                .filter(|it| it.who == who)
                .map(|it| &it.state)
                .chain(&server.characters[who]);
            states.any(|now| at_first(who, now.life).is_ok_and(|first| first.swings != now.swings))
        });
        let experience = i64::from(server.spoils.damage) * EXPERIENCE_PER_DAMAGE;
        let mut booty = Booty { spoils: server.spoils.clone(), experience, has_swung };
        for entry @ Entry { who, state, .. } in &server.entries {
            let account = self.accounts.entry(state.life).or_insert_with(|| Account {
                purse: Purse::of(&state.sheet),
                sheet: state.sheet.clone(),
                flight: None,
                played_at: None,
            });
            account.hear(scene, server, entry).map_err(of(*who))?;
            account.balance(state, at_first(*who, state.life)?, &mut booty).map_err(of(*who))?;
        }
        for (who, character) in server.characters.iter().enumerate() {
            let Some(character) = character else { continue };
            let first = at_first(who, character.life)?;
            let account = self.accounts.get_mut(&character.life).ok_or("a life has no entry")?;
            account.played_at = character.owner.map(|_| server.clock).or(account.played_at);
            if !Arc::ptr_eq(&account.sheet, &character.sheet) {
                account.balance(character, first, &mut booty).map_err(of(who))?;
            }
            account.check_flight(character, server.clock).map_err(of(who))?;
        }
        require!(booty.experience == 0, "nobody got {} of the experience", booty.experience);
        Ok(())
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        scene.now.servers.iter().try_for_each(|server| self.check_server(scene, server))?;
        for (_, who, before, now) in scene.characters().filter(|it| it.2.owner != it.3.owner) {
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

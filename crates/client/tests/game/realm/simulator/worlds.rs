//! A realm's five rules, as the worlds and their database must keep them.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_server::{
    game::{
        play::roster::Roster,
        realm::{Member, crossing::Crossings, database::RunId},
    },
    teleport::Owner,
};
use farstep_shared::{
    game::{name::PlayerName, routes::LANDING_RADIUS, sheet::Sheet},
    teleport::{CROSSING_TIME, Phase},
};

use super::{
    script::Script,
    tap::{Entry, Fact, Life, Moment, NAMES, WORLDS},
};
use crate::{
    harness::{CONTENT, STEP},
    simulator::model::Purse,
    verdict::Verdict,
};

/// A heartbeat, and the requests that follow it.
const TIME_TO_NOTICE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Checker {
    /// What each must have, by a ledger of what it has paid for.
    purses: BTreeMap<Life, Purse>,
    /// Each journey that has started, as it stood when it was last heard of.
    journeys: BTreeMap<Life, Entry>,
    /// Those who have left a world and arrived in none, and when.
    crossings: Vec<(Entry, Duration)>,
    experience: [i64; NAMES.len()],
    /// Since when each world has had each character without owning it.
    strays: BTreeMap<(usize, usize), Duration>,
}

impl Checker {
    pub fn check(&mut self, script: &mut Script, moment: &Moment, at_rest: bool) -> Verdict {
        moment.entries.iter().try_for_each(|entry| self.hear(script, entry))?;
        (0..NAMES.len()).try_for_each(|who| self.check_character(script, who, at_rest))
    }

    fn hear(&mut self, script: &Script, entry: &Entry) -> Verdict {
        let (name, now) = (NAMES[entry.who], script.game.now());
        let is_known = self.purses.contains_key(&entry.life);
        let purse = self.purses.entry(entry.life).or_insert_with(|| entry.purse.clone());
        let is_paid =
            entry.journey.as_ref().filter(|it| is_known && it.phase() == Phase::Departing);
        if let (Fact::Started | Fact::CastFinished, Some(request)) =
            (entry.fact, is_paid.and_then(|it| it.request()))
        {
            purse.pay_for(request, &CONTENT.atlas);
        }
        // A visitor is spawned as if it had not paid, in whichever world.
        let has_paid_here = self.journeys.contains_key(&entry.life);
        match (entry.fact, entry.journey.as_ref().filter(|it| it.is_visit_abroad())) {
            (Fact::VisitFailed, _) => {
                purse.add("law_rune", has_paid_here.into());
                return Ok(());
            }
            (Fact::Moved, Some(visit)) => {
                let is_there = visit.world().is_some_and(|it| it.as_str() == WORLDS[entry.world]);
                require!(is_there, "rule 16: {name} has visited the wrong world");
                purse.add("law_rune", -1);
            }
            _ => (),
        }
        require!(
            *purse == entry.purse,
            "rule 16: {name} has {:?}, and has paid for {purse:?}",
            entry.purse
        );

        match entry.fact {
            Fact::Started | Fact::CastFinished => {
                _ = self.journeys.insert(entry.life, entry.clone())
            }
            Fact::Cancelled => _ = self.journeys.remove(&entry.life),
            Fact::Leaving => {
                self.journeys.remove(&entry.life);
                self.crossings.push((entry.clone(), now));
            }
            Fact::Moved => {
                let start = self
                    .journeys
                    .remove(&entry.life)
                    .map_or_else(|| self.arrive(entry, now), Ok)?;
                let miss = start.journey.unwrap().arrival().position.distance(entry.position);
                require!(
                    miss <= LANDING_RADIUS + 1.0,
                    "rule 16: {name} landed {miss} m from its destination"
                );
            }
            Fact::Joined | Fact::Refused | Fact::VisitFailed => (),
        }
        Ok(())
    }

    /// For a move that did not start in the same life. Returns how it left.
    fn arrive(&mut self, entry: &Entry, now: Duration) -> Result<Entry, String> {
        let (name, journey) = (NAMES[entry.who], entry.journey.as_ref().unwrap());
        let is_it = |(left, _): &(Entry, _)| {
            let same = left.journey.as_ref().is_some_and(|it| it.attempt() == journey.attempt());
            same && left.who == entry.who && left.jumps.next() == entry.jumps
        };
        let index = self
            .crossings
            .iter()
            .rposition(is_it)
            .ok_or(format!("rule 15: {name} arrived twice"))?;
        let (left, since) = self.crossings.remove(index);
        let is_target = journey.world().is_some_and(|world| world.as_str() == WORLDS[entry.world]);
        require!(
            is_target || entry.life.0 == left.life.0,
            "rule 15: {name} arrived in a third world"
        );
        require!(
            (&left.purse, left.health) == (&entry.purse, entry.health),
            "rule 15: {name} has changed"
        );
        require!(left.teleblock == entry.teleblock, "rule 15: {name}'s teleblock has changed");
        let least = left.home_cooldown.saturating_sub(now - since + STEP);
        let is_right = (least..=left.home_cooldown).contains(&entry.home_cooldown);
        require!(
            is_right,
            "rule 15: {name}'s cooldown went from {:?} to {:?}",
            left.home_cooldown,
            entry.home_cooldown
        );
        Ok(left)
    }

    fn check_character(&mut self, script: &mut Script, who: usize, at_rest: bool) -> Verdict {
        let (name, now) = (NAMES[who].parse::<PlayerName>().unwrap(), script.game.now());
        let saved = script.game.database().saved(NAMES[who]).clone();
        let record = saved.record.unwrap();
        let experience = record.sheet.skills["magic"].0.into();
        require!(
            std::mem::replace(&mut self.experience[who], experience) <= experience,
            "rule 14: {name}'s save went back"
        );

        let mut played_in = Vec::new();
        for (world, host) in script.game.hosts().iter().enumerate() {
            let Some(server) = host.app.as_ref().map(App::world) else { continue };
            let (machine, run) = (&script.machines[world], run_of(server));
            let (calm, is_owner) = (now - machine.calm_since, saved.owner == Some(run));
            let character = server.resource::<Roster>().get(&name).map(|it| server.entity(it));

            if character.is_some() && !is_owner {
                let stray = now - *self.strays.entry((world, who)).or_insert(now);
                require!(
                    stray.min(calm) < TIME_TO_NOTICE,
                    "rule 14: {} plays on with {name}",
                    host.name
                );
            } else {
                self.strays.remove(&(world, who));
            }
            let flight = character.and_then(|it| self.journeys.get(&(machine.boot, it.id())));
            if let Some(Entry { purse, journey: Some(journey), .. }) = flight.filter(|_| is_owner)
                && journey.route().id.as_str() == "spell"
                && purse.experience == experience
            {
                require!(
                    record.stance == journey.arrival(),
                    "rule 15: {name}'s payment is saved without its arrival"
                );
            }
            if server.resource::<Crossings>().contains(&name.key()) {
                let mut left = self
                    .crossings
                    .iter()
                    .filter(|(it, _)| it.who == who && it.life.0 == machine.boot);
                let overdue = left.next_back().map(|(_, since)| {
                    (now - machine.awake_since.max(*since)).saturating_sub(CROSSING_TIME)
                });
                let is_unclaimed = overdue.filter(|_| is_owner);
                require!(
                    is_unclaimed.is_none_or(|it| it.min(calm) < TIME_TO_NOTICE),
                    "rule 16: {name} is between worlds"
                );
            }
            if let Some(character) = character.filter(|it| at_rest && it.contains::<Owner>()) {
                let (sheet, at) = character.components::<(&Sheet, &Transform)>();
                let saved = Sheet { recent: None, ..Sheet::clone(&record.sheet) };
                let is_saved = *sheet == saved && at.translation == record.stance.position;
                require!(is_owner && is_saved, "rule 18: {name}'s play is not in the database");
                played_in.push(host.name);
            }
        }
        if at_rest {
            let believed = script.game.view(script.players[who])["world"].clone();
            require!(
                played_in == [believed.as_str().unwrap_or_default()],
                "rule 17: {name} is in {played_in:?}, and sees {believed}"
            );
            require!(
                script.game.database().seats().next().is_none(),
                "rule 16: a seat is still held"
            );
        }
        Ok(())
    }
}

fn run_of(server: &World) -> RunId {
    server.resource::<Member>().with(|custody| custody.entry().run)
}

//! Travellers in parties of two, and a ledger of what the two must have between them.

use std::collections::BTreeSet;

use farstep_shared::game::{
    routes::{self, LEAD},
    sheet::Sheet,
    skills::Experience,
};
use serde_json::Value;

use super::{Traveller, Travellers};
use crate::{programs::Program, realm_site::RealmSite};

/// A spell into the Undercroft, which gives no experience.
const DELVE: &str = "delve";
/// What they hand to each other.
const TOKEN: &str = "sea_pearl";
const TOKENS_EACH: u32 = 100;

#[derive(Debug)]
pub struct Deeds {
    /// Counted by each who arrives.
    pub led_trips: u32,
    pub gifts: u32,
    /// Landings in a copy.
    pub delves: u32,
}

impl Deeds {
    pub fn has_each(&self) -> bool {
        self.led_trips.min(self.gifts).min(self.delves) > 0
    }
}

pub(super) fn add_their_spell(site: &RealmSite) {
    let spell = "name = 'Delve'\ndestination = 'undercroft'\nicon = 'icons/undercroft.png'\n\
                 level = 1\nexperience = 0\nrunes = { law_rune = 1, water_rune = 1 }";
    site.add_to_assets(&format!("spells/{DELVE}.toml"), spell);
}

impl Travellers {
    /// `home` is the world that they are all in.
    pub(super) fn pair_up(&mut self, home: &mut Program, pairs: usize) {
        for number in 0..2 * pairs {
            let (name, partner) = (self.all[number].player.bot.name.clone(), number ^ 1);
            home.say(&format!("give {name} {TOKEN} {TOKENS_EACH}"));
            home.say(&format!("quest {name} keepers_errand"));
            self.all[number].partner = Some(partner);
            if number > partner {
                self.all[partner].player.bot.invite(name);
            }
        }
        self.until("the parties", |it| it.bots().take(2 * pairs).all(|it| it.party().is_some()));
        self.all.iter_mut().for_each(|it| it.start = it.player.bot.sheet().cloned());
    }

    pub(super) fn deeds(&self) -> Deeds {
        Deeds {
            led_trips: self.all.iter().map(|it| it.arrivals(&LEAD)).sum(),
            gifts: self.all.iter().map(|it| it.tally.gifts).sum(),
            delves: self.delves,
        }
    }

    pub(super) fn forget_deeds(&mut self) {
        self.delves = 0;
        for traveller in &mut self.all {
            traveller.tally.gifts = 0;
            traveller.tally.teleports.remove(&LEAD);
        }
    }

    /// Together, the first leads, and the second hands over. Apart, both make for Tidewatch.
    pub(super) fn keep_company(&mut self, number: usize, partner: usize) {
        let [own, other] = self.all.get_disjoint_mut([number, partner]).unwrap();
        let (bot, chance) = (&mut own.player.bot, fastrand::f32());
        match (bot.has_company(), number < partner) {
            (true, true) if chance < 0.2 => {
                let spell = fastrand::choice([self.spells[0], self.spells[1], DELVE]).unwrap();
                bot.ask(routes::lead(&spell.into()));
                [own, other].into_iter().for_each(|it| it.asked += 1);
            }
            (true, false) if chance < 0.05 => bot.hand(other.player.bot.name.clone(), TOKEN.into()),
            (false, _) if chance < 0.1 => own.cast(self.spells[0]),
            _ => (),
        }
    }

    /// Each spell has a rune of its own, and one who follows pays a law rune alone.
    pub(super) fn check_partner(
        &self,
        [own, other]: [&Traveller; 2],
        status: &Value,
    ) -> Option<String> {
        let (start, sheet) = (own.start.as_ref()?, own.player.bot.sheet()?);
        let spent = |rune| start.count(rune).saturating_sub(sheet.count(rune));
        let mut expected = start.clone();
        for (id, rune) in self.spells.into_iter().zip(["fire_rune", "earth_rune"]) {
            let spell = &self.content.catalogue.spells[id];
            _ = expected.take(&"air_rune".into(), spell.runes["air_rune"] * spent(rune));
            expected.train(&"magic".into(), Experience(spell.experience.0 * spent(rune)));
        }
        let own_casts: u32 = ["fire_rune", "earth_rune", "water_rune"].map(spent).iter().sum();
        let tokens = |sheet: Option<&Sheet>| sheet.map_or(0, |it| it.count(TOKEN));
        let members = own.player.bot.party().into_iter().flat_map(|party| &party.members);
        let places =
            members.filter_map(|it| it.vitals.as_ref()).map(|it| (&it.world, it.space.copy));
        let copies: BTreeSet<_> = places.filter(|(_, copy)| copy.is_some()).collect();
        let faults = [
            (
                !(own.sure.max(own_casts)..=own.asked).contains(&own.casts()),
                "a trip was lost or doubled",
            ),
            (sheet.count("air_rune") != expected.count("air_rune"), "its runes are wrong"),
            (sheet.skills != expected.skills, "its experience is wrong"),
            (
                tokens(Some(sheet)) + tokens(other.player.bot.sheet()) != 2 * TOKENS_EACH,
                "a gift was lost or doubled",
            ),
            (status["party"].is_null(), "its party is gone"),
            (copies.len() > 1, "its party is in two copies"),
        ];
        let (_, fault) = faults.into_iter().find(|(holds, _)| *holds)?;
        Some(format!("{fault}, after {} trips, in {}", own.casts(), status["space"]))
    }
}

//! Bots that pay for one crossing after another, and a ledger of what they must have.

mod kills;
mod partners;

use std::{
    net::SocketAddr,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_server::game::bots::{Bot, Dialler, Playbook, Player, Tally};
use farstep_shared::{
    game::{
        STEP,
        content::{Content, Source},
        routes::{LANDING_RADIUS, WORLD},
        secret::Secret,
        sheet::Sheet,
    },
    teleport::{RouteId, TeleportRequest},
};
use serde_json::Value;

use crate::{programs::PATIENCE, realm_site::RealmSite};
pub use kills::{Aftermath, amid_kills};
pub use partners::Deeds;

/// Short flights, so that more of the time is spent between worlds.
pub const QUICK: &str =
    "--set spell.flight=100ms --set transition.fade_out=50ms --set realm.lease=2s";
const RUNES: [&str; 5] = ["law_rune", "air_rune", "earth_rune", "fire_rune", "water_rune"];
const GIFT: u32 = 20_000;
/// Logins under way at once. It is below the server's default limit for one address.
const AT_ONCE: usize = 16;

pub struct Travellers {
    all: Vec<Traveller>,
    content: Content,
    dialler: Dialler,
    home: SocketAddr,
    last_step: Instant,
    /// The spells that each casts by turns, and where they lead.
    spells: [&'static str; 2],
    /// The chance that one who is idle casts, in each step.
    pub eagerness: f32,
    pub crossings: u32,
    /// Landings in a private copy.
    delves: u32,
    /// Connections that ended by themselves.
    pub losses: u32,
}

struct Traveller {
    player: Player,
    start: Option<Sheet>,
    asked: u32,
    /// The casts that it had made when it last arrived in another world. No crash may undo those.
    sure: u32,
    world: Option<String>,
    /// The other member of its party, by number.
    partner: Option<usize>,
    tally: Tally,
}

impl Travellers {
    /// They start in the world `home`, and stand still.
    pub fn new(site: &mut RealmSite, home: &str, count: usize, spells: [&'static str; 2]) -> Self {
        let playbook = Arc::new(Playbook::new(Source::BuiltIn.load().unwrap()));
        let mut travellers = Self {
            all: Vec::new(),
            content: playbook.content.clone(),
            dialler: Dialler::new(playbook.terms.clone()),
            home: site.worlds[home].address,
            last_step: Instant::now(),
            spells,
            eagerness: 0.0,
            crossings: 0,
            delves: 0,
            losses: 0,
        };
        for number in 0..count {
            let name = format!("bot{}", 1000 + number);
            let mut bot =
                Bot::new(playbook.clone(), name.parse().unwrap(), Secret::from_code(&name), 0);
            bot.stay();
            let player = Player::new(bot, travellers.dialler.dial(travellers.home).unwrap());
            travellers.all.push(Traveller {
                player,
                start: None,
                asked: 0,
                sure: 0,
                world: None,
                partner: None,
                tally: default(),
            });
            let is_last = number + 1 == count;
            travellers.until("logins", |it| it.absent() < if is_last { 1 } else { AT_ONCE });
        }
        let gifts =
            |it: &Traveller| RUNES.map(|rune| format!("give {} {rune} {GIFT}", it.player.bot.name));
        site.at(home).say_all(&travellers.all.iter().flat_map(gifts).collect::<Vec<_>>());
        let is_rich =
            |it: &Traveller| it.player.bot.sheet().is_some_and(|it| it.count(RUNES[4]) >= GIFT);
        travellers.until("the gifts", |it| it.all.iter().all(is_rich));
        travellers.all.iter_mut().for_each(|it| it.start = it.player.bot.sheet().cloned());
        travellers.play(Duration::from_secs(1));
        travellers
    }

    pub fn bots(&self) -> impl Iterator<Item = &Bot> {
        self.all.iter().map(|it| &it.player.bot)
    }

    pub fn play(&mut self, time: Duration) {
        let end = Instant::now() + time;
        while Instant::now() < end {
            self.step();
        }
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + 2 * PATIENCE;
        while !done(self) {
            assert!(Instant::now() < deadline, "waited in vain for {what}");
            self.step();
        }
    }

    /// Those in a world that has been killed log in again at once, and do not wait to find out.
    pub fn flee(&mut self, world: &str) {
        for traveller in
            self.all.iter_mut().filter(|it| it.world.as_deref().is_none_or(|it| it == world))
        {
            traveller.log_in(&mut self.dialler, self.home);
        }
    }

    /// Stops casting, has everyone log in afresh if `relog`, and lists whatever does not add up.
    pub fn audit(&mut self, site: &mut RealmSite, relog: bool) -> Vec<String> {
        self.eagerness = 0.0;
        let is_settled =
            |it: &mut Self| it.all.iter().all(|it| it.player.bot.is_idle() && it.world.is_some());
        self.until("all to stand still", is_settled);
        if relog {
            self.all.iter_mut().for_each(|it| it.log_in(&mut self.dialler, self.home));
            self.until("all to log in", is_settled);
            // One who wakes in a copy that is in the other world is carried there.
            self.play(Duration::from_secs(3));
            self.until("all to stand still", is_settled);
        }
        let mut faults = Vec::new();
        for (&name, world) in &mut site.worlds {
            let present: Vec<_> =
                self.all.iter().filter(|it| it.world.as_deref() == Some(name)).collect();
            let commands: Vec<_> =
                present.iter().map(|it| format!("status {}", it.player.bot.name)).collect();
            for (traveller, status) in present.into_iter().zip(world.program.say_all(&commands)) {
                let fault = match traveller.partner {
                    None => self.check(traveller, &status),
                    Some(it) => self.check_partner([traveller, &self.all[it]], &status),
                };
                faults.extend(fault.map(|fault| format!("{}: {fault}", status["name"])));
            }
        }
        faults
    }

    fn check(&self, traveller: &Traveller, status: &Value) -> Option<String> {
        let position = Vec2::from([0, 2].map(|it| status["position"][it].as_f64().unwrap() as f32));
        let (mut expected, casts) = (traveller.start.clone()?, traveller.casts());
        let mut place = self.content.catalogue.origins.start.position;
        for id in self.spells.iter().cycle().take(casts as usize) {
            let spell = &self.content.catalogue.spells[*id];
            spell.runes.iter().for_each(|(rune, &count)| _ = expected.take(rune, count));
            expected.train(&"magic".into(), spell.experience);
            place = self.content.atlas.destinations[&spell.destination].arrival.position;
        }
        let sheet = traveller.player.bot.sheet()?;
        // A crowd spreads at each landing, and a drain that is turned back lands twice.
        let landings = u32::from(casts > 0) + traveller.arrivals(&WORLD);
        let reach = LANDING_RADIUS * landings as f32 + 0.01;
        let faults = [
            (!(traveller.sure..=traveller.asked).contains(&casts), "a cast was lost or doubled"),
            (sheet.items != expected.items, "its runes are wrong"),
            (sheet.skills != expected.skills, "its experience is wrong"),
            (position.distance(place.xz()) > reach, "it is not where it paid to be"),
        ];
        let (_, fault) = faults.into_iter().find(|(holds, _)| *holds)?;
        Some(format!("{fault}, after {casts} casts, at {position}"))
    }

    fn absent(&self) -> usize {
        self.all.iter().filter(|it| !it.player.bot.has_joined()).count()
    }

    fn step(&mut self) {
        thread::sleep(STEP.saturating_sub(self.last_step.elapsed()));
        self.hear();
        for number in 0..self.all.len() {
            let traveller = &mut self.all[number];
            if !traveller.player.bot.is_idle() || fastrand::f32() >= self.eagerness {
                continue;
            }
            match traveller.partner {
                Some(partner) => self.keep_company(number, partner),
                None => traveller.cast(self.spells[traveller.casts() as usize % 2]),
            }
        }
    }

    fn hear(&mut self) {
        let delta = std::mem::replace(&mut self.last_step, Instant::now()).elapsed();
        for traveller in &mut self.all {
            let was_in_a_copy = traveller.is_in_a_copy();
            if traveller.player.step(delta, &mut self.dialler, &mut traveller.tally).is_err() {
                self.losses += 1;
                traveller.log_in(&mut self.dialler, self.home);
            }
            self.delves += u32::from(traveller.is_in_a_copy() && !was_in_a_copy);
            let world = traveller.player.bot.world().map(ToString::to_string);
            if std::mem::replace(&mut traveller.world, world.clone())
                .zip(world)
                .is_some_and(|(a, b)| a != b)
            {
                traveller.sure = traveller.casts().max(traveller.sure);
                self.crossings += 1;
            }
        }
    }
}

impl Traveller {
    /// Each spell takes one law rune.
    fn casts(&self) -> u32 {
        let sheets = self.start.as_ref().zip(self.player.bot.sheet());
        sheets
            .map_or(0, |(start, now)| start.count("law_rune").saturating_sub(now.count("law_rune")))
    }

    fn cast(&mut self, spell: &str) {
        self.player.bot.ask(TeleportRequest::Spell(spell.into()));
        self.asked += 1;
    }

    fn arrivals(&self, route: &RouteId) -> u32 {
        self.tally.teleports.get(route).and_then(|ends| ends.get("arrived")).copied().unwrap_or(0)
    }

    fn is_in_a_copy(&self) -> bool {
        self.player.bot.space().copy.is_some()
    }

    fn log_in(&mut self, dialler: &mut Dialler, address: SocketAddr) {
        self.player.log_in_on(dialler.dial(address).unwrap());
        self.world = None;
    }
}

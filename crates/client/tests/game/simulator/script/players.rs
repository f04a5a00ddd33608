//! What the players type.

use bevy::prelude::*;
use farstep_client::{
    game::play::{offers::Offers, spaces::Elsewhere},
    teleport::{TeleportStatus, Transition},
};
use farstep_shared::teleport::Gate;

use super::{Script, parties::is_asked};
use crate::{
    client::whereabouts,
    harness::*,
    simulator::moment::{NAMES, WORLDS},
};

const MARKS: [&str; 5] = ["a", "A", "b", "c", "d"];

impl Script {
    /// One step of one player.
    pub(super) fn play(&mut self, device: usize) {
        let (player, is_hunting) = (self.players[device], self.game.now() < self.hunts[device]);
        let world = self.game.world(player);
        let Some(here) = whereabouts(world) else {
            if device < NAMES.len() && self.rng.f32() < 0.05 {
                self.log_in(device);
            }
            return;
        };
        let status = world.resource::<TeleportStatus>();
        if let Some(journey) = status.journey() {
            self.first_attempts[device].get_or_insert(journey.attempt());
        }
        let is_busy = is_hunting
            || status.awaits_answer()
            || status.is_under_way()
            || world.resource::<Transition>().is_locked();
        // Or a long cast would never be left to finish.
        let impatience = 0.04 / self.config.timings.home_cast.as_secs_f32().max(1.0).sqrt();
        let mut chance = match is_busy {
            true if is_asked(world) => 0.15,
            true => impatience,
            false => 0.6,
        };
        while self.rng.f32() < chance && !self.game.weather(player).frozen {
            let line = self
                .party_line(device)
                .or_else(|| self.delving_line(device, here))
                .unwrap_or_else(|| self.next_line(device, here));
            if line == "attack" {
                self.hunts[device] = self.game.now() + seconds(6.0);
            }
            self.game.say(player, &line);
            self.note(device, line);
            chance = 0.2;
        }
    }

    /// A line of chat or the name of a mark, which may have nothing to show or far too much.
    fn awkward_text(&mut self) -> String {
        let text = self.pick(&["\u{200b}", "\u{3164}", "a\u{200b}", "e"]);
        format!("{text}{}", "\u{301}".repeat(if text == "e" { 237 } else { 0 }))
    }

    fn next_line(&mut self, device: usize, here: Vec3) -> String {
        let station =
            CONTENT.atlas.stations.iter().find(|station| station.position.distance(here) < 8.0);
        let station = station.map_or("haven_tree", |station| station.id.as_str());
        let has_prey = [WISPS, WOLVES, WRAITHS].iter().any(|camp| camp.distance(here.xz()) < 30.0);
        let asking = &self.game.world(self.players[device]).resource::<Offers>().open;
        let asker = self.rng.choice(asking).map(|open| open.offer.from.to_string());
        let other = self.pick(&NAMES);
        let world = self.game.world(self.players[device]);
        let mut gates: Vec<_> = world
            .query_filtered::<&Gate, Without<Elsewhere>>()
            .iter(world)
            .filter(|it| it.at.position.distance(here) < 5.0)
            .map(|it| it.id.clone())
            .collect();
        gates.sort();
        let gate = self.rng.choice(gates);
        let is_by_a_hearth =
            CONTENT.catalogue.hearths.values().any(|it| it.position.distance(here) < 6.0);
        match self.rng.u8(..if self.is_realm() { 51 } else { 46 }) {
            _ if asker.is_some() && self.rng.bool() => {
                format!(
                    "{} {}",
                    self.pick(&["accept", "accept", "accept", "decline"]),
                    asker.unwrap()
                )
            }
            _ if has_prey && self.rng.u8(..4) > 0 => {
                // Where a monster has fallen, there is loot to walk over.
                let fallen =
                    in_sight(&mut self.game, self.players[device], is_loot).into_iter().next();
                let near =
                    fallen.map(|(_, pile)| pile.position).filter(|at| at.distance(here) < 10.0);
                near.map_or("attack".into(), |at| format!("walk {:.1} {:.1}", at.x, at.z))
            }
            _ if station.ends_with("_stone") && self.rng.bool() => {
                format!(
                    "travel {station} {}",
                    self.pick(&["haven_stone", "lark_stone", "anywhere", "moss_stone"])
                )
            }
            _ if gate.is_some() && self.rng.u8(..3) == 0 => format!("enter {}", gate.unwrap()),
            _ if is_by_a_hearth && self.rng.u8(..8) == 0 => "bind".into(),
            38 | 39 => format!(
                "gate {}",
                self.pick(&[
                    "tidewatch",
                    "elderwood",
                    "elderwood",
                    "emberfall",
                    "frostpeak",
                    "nowhere"
                ])
            ),
            40 => {
                format!("enter {}", self.pick(&["haven_gate", "inn_exit", "opened/1", "opened/9"]))
            }
            41 => format!("withdraw {other}"),
            42 => format!("offers {}", self.pick(&["on", "on", "on", "off"])),
            43 => format!("{} {}", self.pick(&["say", "reply", "mark"]), self.awkward_text()),
            45 => format!("world {}", self.pick(&["east", "nowhere"])),
            46.. => format!("world {}", self.pick(&WORLDS)),
            44 => format!("{} {other}", self.pick(&["visit", "summon"])),
            23..26 => "back".into(),
            26 | 27 => {
                format!("{} {}", self.pick(&["mark", "mark", "mark", "unmark"]), self.pick(&MARKS))
            }
            28..31 => format!("recall {}", self.pick(&MARKS)),
            31 | 32 => format!("{} {other}", self.pick(&["visit", "summon"])),
            33 => format!(
                "{} {other}",
                self.pick(&["accept", "accept", "ignore", "unignore", "unignore"])
            ),
            34 if self.rng.bool() => format!("whisper {other} hello"),
            34 => format!("{} hello", self.pick(&["say", "reply"])),
            35 => format!(
                "use {}",
                self.pick(&["haven_tablet", "haven_tablet", "haven_tablet", "law_rune"])
            ),
            36 => format!("{} wolf_pup", self.pick(&["equip", "equip", "unequip"])),
            19 => "bind".into(),
            20 | 21 => format!("{} fur_cloak", self.pick(&["equip", "equip", "unequip"])),
            0..4 => "home".into(),
            4..8 => format!("cast {}", self.pick(&["tidewatch", "elderwood"])),
            8 => format!("cast {}", self.pick(&["sunscar", "frostpeak", "nowhere"])),
            9..14 => format!(
                "travel {station} {}",
                self.pick(&["haven_grove", "tidewatch", "elderwood"])
            ),
            14 => format!("travel {station} {}", self.pick(&["emberfall", "haven_obelisk"])),
            15..19 => {
                let goal = here.xz() + (Vec2::new(self.rng.f32(), self.rng.f32()) - 0.5) * 4.0;
                format!("walk {:.1} {:.1}", goal.x, goal.y)
            }
            37 => {
                let goal = here.xz() + (Vec2::new(self.rng.f32(), self.rng.f32()) - 0.5) * 30.0;
                format!("blink {:.1} {:.1}", goal.x, goal.y)
            }
            _ => "stop".into(),
        }
    }
}

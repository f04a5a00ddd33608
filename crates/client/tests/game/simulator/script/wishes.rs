//! What a player types next.

use bevy::prelude::*;
use farstep_client::game::play::offers::Offers;
use farstep_shared::teleport::Gate;

use super::Script;
use crate::{harness::*, simulator::moment::NAMES};

const MARKS: [&str; 5] = ["a", "A", "b", "c", "d"];

impl Script {
    pub(super) fn wish(&mut self, device: usize, here: Vec3) -> String {
        let station =
            CONTENT.atlas.stations.iter().find(|station| station.position.distance(here) < 8.0);
        let station = station.map_or("haven_tree", |station| station.id.as_str());
        let has_prey = [WISPS, WOLVES, WRAITHS].iter().any(|camp| camp.distance(here.xz()) < 30.0);
        let asking = &self.game.world(self.players[device]).resource::<Offers>().open;
        let asker = self.rng.choice(asking).map(|open| open.offer.from.to_string());
        let other = self.pick(&NAMES);
        let world = self.game.world(self.players[device]);
        let mut gates: Vec<_> = world
            .query::<&Gate>()
            .iter(world)
            .filter(|it| it.at.position.distance(here) < 5.0)
            .map(|it| it.id.clone())
            .collect();
        gates.sort();
        let gate = self.rng.choice(gates);
        match self.rng.u8(..45) {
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
            40 => format!("enter {}", self.pick(&["haven_gate", "opened/1", "opened/9"])),
            41 => format!("withdraw {other}"),
            42 => format!("offers {}", self.pick(&["on", "on", "on", "off"])),
            43 => self
                .pick(&["reply hello", "say \u{200b}", "mark \u{3164}", "mark a\u{200b}"])
                .into(),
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
            34 => format!("{} hello", self.pick(&["say", "whisper ada"])),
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
            _ => "stop".into(),
        }
    }
}

use std::{sync::LazyLock, time::Duration};

use bevy::prelude::*;
use farstep_shared::game::{
    content::{Content, Source},
    world::EXTENT,
};
use farstep_shared::teleport::Space;
use fastrand::Rng;

pub static CONTENT: LazyLock<Content> =
    LazyLock::new(|| Source::BuiltIn.load().unwrap_or_else(|faults| panic!("{faults}")));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    /// Across the island, walking, and each teleporting about once a minute.
    Spread,
    /// Standing in the towns, until all go home in one second.
    Storm,
    /// In parties of five, each walking about its own copy of the Undercroft, and taking a gate about once a minute.
    Copies,
}

impl Workload {
    /// Teleports draw a crowd towards the towns, and it takes a minute to settle so.
    pub fn warm_up(self) -> Duration {
        Duration::from_secs(if self == Self::Storm { 4 } else { 60 })
    }

    pub fn length(self) -> Duration {
        Duration::from_secs(if self == Self::Storm { 16 } else { 30 })
    }

    /// The operator's commands that put a new player in its place, and unlock all but Frostpeak,
    /// which takes a worn cloak.
    pub fn outfit(self, name: &str, rng: &mut Rng) -> Vec<String> {
        let place = match self {
            Self::Spread => {
                std::iter::repeat_with(|| (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * EXTENT)
                    .filter_map(|point| {
                        CONTENT.grounds.island().footing(CONTENT.grounds.island().top(point)?).ok()
                    })
                    .find(|&point| CONTENT.catalogue.zone_at(&Space::MAIN, point).is_none())
            }
            Self::Storm => {
                let towns = CONTENT.atlas.destinations.values().filter(|it| it.space.is_main());
                rng.choice(towns.collect::<Vec<_>>()).map(|town| town.arrival.position)
            }
            Self::Copies => Some(CONTENT.atlas.destinations["undercroft_stair"].arrival.position),
        };
        let Vec3 { x, z, .. } = place.unwrap();
        vec![
            format!("skill {name} magic 58"),
            format!("give {name} sun_sigil 1"),
            format!("give {name} haven_tablet 2"),
            format!("quest {name} keepers_errand"),
            format!("place {name} {x} {z}"),
        ]
    }
}

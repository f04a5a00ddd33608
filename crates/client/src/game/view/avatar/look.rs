use farstep_shared::game::{appearance::Appearance, catalogue::MonsterModel, world::Biome};

use super::garb::{self, Garb};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Look {
    Mage(Appearance),
    Villager(Garb, usize),
    Monster(MonsterModel),
}

impl Look {
    pub fn villager(biome: Biome, index: usize) -> Self {
        Self::Villager(Garb::of(biome), index % garb::DYES)
    }

    /// From its feet to just above its head.
    pub fn height(self) -> f32 {
        match self {
            Self::Mage(_) | Self::Monster(MonsterModel::Wraith | MonsterModel::Golem) => 2.45,
            Self::Monster(MonsterModel::Regent) => 2.75,
            Self::Villager(..) => 2.2,
            Self::Monster(MonsterModel::Wisp | MonsterModel::Imp) => 1.8,
            Self::Monster(_) => 1.4,
        }
    }
}

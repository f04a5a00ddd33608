use farstep_shared::game::{catalogue::MonsterModel, name::PlayerName, world::Biome};

use super::{
    garb::{self, Garb},
    people,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Look {
    Mage(usize),
    Villager(Garb, usize),
    Monster(MonsterModel),
}

impl Look {
    /// The same on every client.
    pub fn player(name: &PlayerName) -> Self {
        Self::Mage(
            name.key().as_str().bytes().map(usize::from).sum::<usize>() % people::ROBES.len(),
        )
    }

    pub fn villager(biome: Biome, index: usize) -> Self {
        Self::Villager(Garb::of(biome), index % garb::DYES)
    }

    /// From its feet to just above its head.
    pub fn height(self) -> f32 {
        match self {
            Self::Mage(_) | Self::Monster(MonsterModel::Wraith) => 2.45,
            Self::Villager(..) => 2.2,
            Self::Monster(MonsterModel::Wisp | MonsterModel::Imp) => 1.8,
            Self::Monster(_) => 1.4,
        }
    }
}

use std::ops::{Add, Mul};

use serde::{Deserialize, Serialize};

use super::{floor_plan::Interior, prop::PropKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Biome {
    #[default]
    Meadow,
    Coast,
    Forest,
    Snow,
    Ash,
    Desert,
    Blight,
    /// Snow, at night.
    Aurora,
    /// Gardens in the evening sun, with cloud in place of the sea.
    Sky,
}

impl Biome {
    pub const ALL: [Self; 9] = [
        Self::Meadow,
        Self::Coast,
        Self::Forest,
        Self::Snow,
        Self::Ash,
        Self::Desert,
        Self::Blight,
        Self::Aurora,
        Self::Sky,
    ];

    /// The mean height, and the height of its hills and of its ridges.
    pub(super) fn relief(self) -> bevy::math::Vec3 {
        match self {
            Self::Meadow | Self::Sky => [12.0, 13.0, 0.0],
            Self::Coast => [6.0, 5.0, 0.0],
            Self::Forest => [14.0, 13.0, 3.0],
            Self::Snow => [44.0, 18.0, 16.0],
            Self::Aurora => [20.0, 8.0, 9.0],
            Self::Ash => [20.0, 12.0, 11.0],
            Self::Desert => [9.0, 5.0, 7.0],
            Self::Blight => [13.0, 8.0, 4.0],
        }
        .into()
    }

    /// What grows wild, with the chance of each in one plot.
    pub(super) fn flora(self) -> &'static [(PropKind, f32)] {
        use PropKind::*;
        match self {
            Self::Meadow => &[(Oak, 0.13), (Birch, 0.07), (Bush, 0.12), (Boulder, 0.04)],
            Self::Coast => &[(Palm, 0.14), (Bush, 0.08), (Boulder, 0.06)],
            Self::Forest => {
                &[(ElderTree, 0.17), (Pine, 0.3), (Mushroom, 0.14), (Fern, 0.25), (Boulder, 0.03)]
            }
            Self::Snow => &[(SnowPine, 0.3), (Boulder, 0.07), (IceCrystal, 0.05)],
            Self::Aurora => &[(SnowPine, 0.26), (IceCrystal, 0.1), (Boulder, 0.04)],
            Self::Sky => &[(Blossom, 0.12), (Birch, 0.05), (BrokenColumn, 0.03)],
            Self::Ash => &[(Basalt, 0.17), (DeadTree, 0.05), (EmberVent, 0.08)],
            Self::Desert => &[(Cactus, 0.07), (Sandstone, 0.05), (BrokenColumn, 0.015)],
            Self::Blight => &[(DeadTree, 0.42), (Gravestone, 0.08), (Boulder, 0.04)],
        }
    }
}

/// The share of each biome at a point. The shares add up to 1.
#[derive(Clone, Copy, Debug)]
pub struct Climate([f32; Biome::ALL.len()], Option<Interior>);

impl Climate {
    pub(super) const MEADOW: Self = Self([1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], None);

    /// Indoors, the biome only chooses the look of people, hearths and stations.
    pub(super) fn indoors(interior: Interior) -> Self {
        let mut climate = Self(Self::MEADOW.0, Some(interior));
        climate.overlay(Biome::Blight, f32::from(interior == Interior::Stone));
        climate
    }

    /// `None` outdoors.
    pub fn interior(&self) -> Option<Interior> {
        self.1
    }

    pub(super) fn overlay(&mut self, biome: Biome, share: f32) {
        self.0 = self.0.map(|other| other * (1.0 - share));
        self.0[biome as usize] += share;
    }

    /// The mean of a property over the biomes present.
    pub fn blend<T>(&self, property: impl Fn(Biome) -> T) -> T
    where
        T: Mul<f32, Output = T> + Add<Output = T>,
    {
        let present = Biome::ALL.into_iter().zip(self.0).skip(1).filter(|&(_, share)| share > 0.0);
        let meadow = property(Biome::Meadow) * self.0[0];
        present.fold(meadow, |sum, (biome, share)| sum + property(biome) * share)
    }

    pub fn share(&self, biome: Biome) -> f32 {
        self.0[biome as usize]
    }

    /// The biome with the largest share.
    pub fn main(&self) -> Biome {
        Biome::ALL.into_iter().max_by_key(|&biome| self.share(biome).to_bits()).unwrap_or_default()
    }

    /// One biome, as likely as its share, for a roll from 0 to 1.
    pub fn pick(&self, mut roll: f32) -> Biome {
        let mut shares = Biome::ALL.into_iter().zip(self.0);
        let picked = shares.find(|(_, share)| {
            roll -= share;
            roll < 0.0
        });
        picked.map_or(Biome::Meadow, |(biome, _)| biome)
    }
}

//! The colours and the hat that a player chooses.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::name::PlayerName;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::Args)]
pub struct Appearance {
    pub robe: Dye,
    pub skin: Complexion,
    pub hat: Hat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Dye {
    Green,
    Gold,
    Teal,
    Violet,
    White,
    Red,
    Blue,
    Black,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Complexion {
    Fair,
    Golden,
    Tan,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Hat {
    Pointed,
    Hood,
    Plumed,
    Turban,
    Bare,
}

impl Appearance {
    /// How a character looks until its player chooses. It is the same on every client.
    pub fn of_name(name: &PlayerName) -> Self {
        let mix = |code: u8, byte: u8| code.wrapping_mul(37).wrapping_add(byte);
        Self::from_code(name.key().as_str().bytes().fold(0, mix))
    }

    /// As it travels.
    pub(super) fn code(self) -> u8 {
        self.robe as u8 | (self.skin as u8) << 3 | (self.hat as u8) << 5
    }

    pub(super) fn from_code(code: u8) -> Self {
        fn nth<T: ValueEnum + Copy>(index: u8) -> T {
            T::value_variants()[usize::from(index) % T::value_variants().len()]
        }
        Self { robe: nth(code & 7), skin: nth(code >> 3 & 3), hat: nth(code >> 5) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_appearance_has_a_code_of_its_own() {
        for &robe in Dye::value_variants() {
            for &skin in Complexion::value_variants() {
                for &hat in Hat::value_variants() {
                    let chosen = Appearance { robe, skin, hat };
                    assert_eq!(Appearance::from_code(chosen.code()), chosen);
                }
            }
        }
    }
}

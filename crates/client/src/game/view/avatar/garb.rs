//! What each land's people wear. Every garb has an outline of its own.

use farstep_shared::game::world::Biome;

use super::{
    people::{self, Dress, FUR, GOLD, LEATHER, Piece},
    rig::Rigger,
};
use crate::game::sculpt::{Sculpt, Tint};

/// How many colours each garb comes in.
pub(super) const DYES: usize = 3;
const LINEN: u32 = 0xf6ecd8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Garb {
    Farmer,
    Sailor,
    Forester,
    Trapper,
    Smith,
    Nomad,
}

impl Garb {
    pub(super) const ALL: [Self; 6] =
        [Self::Farmer, Self::Sailor, Self::Forester, Self::Trapper, Self::Smith, Self::Nomad];

    pub(super) fn of(biome: Biome) -> Self {
        match biome {
            Biome::Meadow | Biome::Sky => Self::Farmer,
            Biome::Coast => Self::Sailor,
            Biome::Forest | Biome::Blight => Self::Forester,
            Biome::Snow | Biome::Aurora => Self::Trapper,
            Biome::Ash => Self::Smith,
            Biome::Desert => Self::Nomad,
        }
    }

    pub(super) fn villager(self, rig: &mut Rigger, dye: usize) {
        let (robes, trim) = match self {
            Self::Farmer => ([0xc2443c, 0x4f7ac0, 0xd89a34], 0x6a5440),
            Self::Sailor => ([0xf4f0e8; 3], [0x23406c, 0xb03c3c, 0x1f6874][dye]),
            Self::Forester => ([0x78a848, 0xc8843c, 0x4c9c88], 0x4c4030),
            Self::Trapper => ([0xb03c3c, 0x3f68a0, 0x8a6240], 0x4c4858),
            Self::Smith => ([0xc8b8a8, 0xd06a3c, 0x9c94a8], 0x38323a),
            Self::Nomad => ([LINEN, 0x34488c, 0xe8dcc0], [0x2fa8a8, 0xe8b84c, 0xc8503c][dye]),
        };
        let dress = Dress {
            robe: robes[dye],
            trim,
            ..people::ROBES[(2 * dye + self as usize) % people::ROBES.len()]
        };
        let sleeves = match self {
            Self::Smith => dress.skin,
            Self::Farmer => LINEN,
            _ => dress.robe,
        };
        people::person(rig, dress, sleeves, |s, piece| self.wear(s, piece, dress));
    }

    fn wear(self, s: &mut Sculpt, piece: Piece, Dress { robe, trim, hair, .. }: Dress) {
        let band = |s: &mut Sculpt, y: f32, radius: f32, height: f32, colour: u32| {
            s.lathe([0.0, y, 0.0], 8, &[(radius, 0.0), (radius, height)], colour)
        };
        match (self, piece) {
            (Self::Farmer, Piece::Skirt) => {
                s.lathe([0.0, 0.42, 0.0], 8, &[(0.4, 0.0), (0.22, 0.54)], robe);
                s.turned([0.0, 0.48, -0.37], [17.0, 0.0, 0.0], |s| {
                    s.taper([0.0; 3], [0.4, 0.48, 0.04], [0.26, 0.04], LINEN)
                });
            }
            (Self::Farmer, Piece::Hat) => s.lathe(
                [0.0, 1.76, 0.0],
                10,
                &[(0.52, 0.0), (0.22, 0.07), (0.19, 0.2), (0.0, 0.23)],
                0xe8c878,
            ),
            (Self::Sailor, Piece::Bodice) => {
                [(1.04, 0.228), (1.15, 0.245), (1.26, 0.262)]
                    .into_iter()
                    .for_each(|(y, it)| band(s, y, it, 0.055, trim));
                band(s, 1.41, 0.15, 0.06, 0xd8483c);
            }
            (Self::Sailor, Piece::Hat) => s.at([0.0, 1.77, 0.0], 30.0, |s| {
                s.lathe([0.0; 3], 3, &[(0.34, 0.0), (0.52, 0.17)], 0x262a38);
                s.ball([0.0, 0.14, 0.0], [0.18, 0.14, 0.18], trim);
            }),
            (Self::Forester, Piece::Bodice) => s.around(7, |s, _| {
                s.sheet(
                    [[0.1, 1.46, 0.0], [0.34, 1.2, 0.17], [0.48, 0.72, 0.0], [0.34, 1.2, -0.17]],
                    robe,
                )
            }),
            (Self::Forester, Piece::Hat) => {
                s.ball([0.0, 1.7, 0.07], [0.26, 0.27, 0.25], robe);
                s.rod(([0.0, 1.8, 0.14], 0.17), ([0.0, 1.72, 0.7], 0.0), robe);
                for side in [-1.0, 1.0] {
                    s.rod(
                        ([0.12 * side, 1.88, 0.0], 0.035),
                        ([0.36 * side, 2.24, 0.0], 0.015),
                        FUR,
                    );
                    s.rod(([0.22 * side, 2.02, 0.0], 0.03), ([0.14 * side, 2.24, 0.0], 0.01), FUR);
                }
            }
            (Self::Trapper, Piece::Skirt) => {
                s.lathe([0.0, 0.5, 0.0], 8, &[(0.42, 0.0), (0.36, 0.5)], robe);
                band(s, 0.42, 0.45, 0.15, FUR);
            }
            (Self::Trapper, Piece::Bodice) => {
                s.lathe([0.0, 0.98, 0.0], 8, &[(0.36, 0.0), (0.38, 0.25), (0.2, 0.46)], robe);
                s.block([0.0, 0.98, -0.34], [0.1, 0.36, 0.08], FUR);
            }
            (Self::Trapper, Piece::Hat) => {
                s.ball([0.0, 1.68, 0.1], [0.3, 0.3, 0.26], robe);
                for tuft in 0..9_u8 {
                    let (x, y) = (f32::from(tuft) * 0.7).sin_cos();
                    s.blob([0.25 * x, 1.65 + 0.25 * y, -0.09], [0.11; 3], FUR);
                }
            }
            (Self::Smith, Piece::Skirt) => {
                s.block([0.0, 0.36, -0.24], [0.46, 0.6, 0.05], LEATHER);
                s.block([0.3, 0.5, 0.0], [0.05, 0.45, 0.05], LEATHER);
                s.block([0.3, 0.42, 0.0], [0.12, 0.14, 0.26], 0x9a9aa8);
            }
            (Self::Smith, Piece::Bodice) => {
                s.taper([0.0, 0.98, -0.24], [0.42, 0.38, 0.06], [0.28, 0.06], LEATHER);
                [-0.33, 0.33]
                    .into_iter()
                    .for_each(|x| s.ball([x, 1.37, 0.0], [0.19, 0.13, 0.18], 0x7a7a8c));
            }
            (Self::Smith, Piece::Hat) => {
                s.taper([0.0, 1.3, -0.2], [0.1, 0.24, 0.08], [0.3, 0.12], hair);
                band(s, 1.73, 0.225, 0.06, trim);
                [-0.09, 0.09].into_iter().for_each(|x| {
                    s.ball([x, 1.77, -0.2], [0.07; 3], Tint::from(0xffa030).glowing(1.6))
                });
            }
            (Self::Nomad, Piece::Skirt) => {
                s.lathe([0.0, 0.1, 0.0], 8, &[(0.4, 0.0), (0.23, 0.86)], robe);
                band(s, 0.88, 0.26, 0.16, trim);
            }
            (Self::Nomad, Piece::Hat) => {
                s.lathe(
                    [0.0, 1.71, 0.0],
                    8,
                    &[(0.22, 0.0), (0.34, 0.13), (0.28, 0.3), (0.0, 0.44)],
                    trim,
                );
                s.ball([0.0, 1.87, -0.31], [0.06; 3], GOLD);
                band(s, 1.44, 0.21, 0.14, robe);
            }
            _ => (),
        }
    }
}

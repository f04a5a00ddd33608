//! Each land keeps its fire in its own way.

use farstep_shared::game::world::Biome;

use super::palette::{IRON, PALE_STONE, SNOW, STONE, TIMBER};
use crate::game::sculpt::{Sculpt, Tint};

/// Where the flame stands on it, and how large it is.
pub fn flame_of(biome: Biome) -> (f32, f32) {
    match biome {
        Biome::Coast => (1.35, 0.7),
        Biome::Ash => (0.9, 0.6),
        Biome::Desert => (1.05, 0.85),
        Biome::Snow | Biome::Aurora => (0.5, 1.5),
        Biome::Forest => (0.1, 0.6),
        Biome::Meadow | Biome::Blight | Biome::Sky => (0.2, 1.0),
    }
}

pub fn hearth(s: &mut Sculpt, biome: Biome) {
    let coals = Tint::from(0xe8480c).glowing(1.4);
    match biome {
        // A fire basket on a mooring post.
        Biome::Coast => {
            s.lathe([0.0, -0.2, 0.0], 7, &[(0.4, 0.0), (0.34, 1.3)], TIMBER);
            s.lathe([0.0, 0.0, 0.0], 9, &[(0.72, 0.0), (0.76, 0.12), (0.5, 0.3)], 0xd8c49a);
            s.lathe([0.0, 1.1, 0.0], 7, &[(0.3, 0.0), (0.36, 0.3)], coals);
            s.around(7, |s, _| s.rod(([0.3, 1.05, 0.0], 0.04), ([0.56, 1.8, 0.0], 0.03), IRON));
        }
        // A cauldron on a tripod.
        Biome::Forest => {
            s.around(7, |s, _| s.blob([0.62, 0.1, 0.0], [0.2, 0.18, 0.26], 0x6a7c62));
            s.around(3, |s, _| s.rod(([0.85, 0.0, 0.2], 0.06), ([-0.12, 2.2, 0.0], 0.04), TIMBER));
            s.rod(([0.0, 1.2, 0.0], 0.02), ([0.0, 1.95, 0.0], 0.02), IRON);
            s.lathe(
                [0.0, 0.62, 0.0],
                8,
                &[(0.2, 0.0), (0.46, 0.22), (0.38, 0.56), (0.44, 0.6)],
                IRON,
            );
            s.lathe(
                [0.0, 1.2, 0.0],
                8,
                &[(0.36, 0.0), (0.2, 0.06)],
                Tint::from(0x9cff8c).glowing(1.6),
            );
        }
        // A bonfire of crossed logs.
        Biome::Snow | Biome::Aurora => {
            s.lathe([0.0, -0.1, 0.0], 9, &[(1.15, 0.0), (0.95, 0.25)], SNOW);
            s.block([0.0, 0.1, 0.0], [0.8, 0.6, 0.8], coals);
            for (layer, side) in (0..4_u8).flat_map(|layer| [(layer, -1.0), (layer, 1.0)]) {
                let (y, z) =
                    (0.24 + 0.2 * f32::from(layer), side * (0.5 - 0.05 * f32::from(layer)));
                s.at([0.0; 3], 90.0 * f32::from(layer), |s| {
                    s.rod(([-0.75, y, z], 0.13), ([0.75, y, z], 0.13), TIMBER)
                });
            }
        }
        // A crucible.
        Biome::Ash => {
            s.lathe([0.0, -0.2, 0.0], 6, &[(0.9, 0.0), (0.55, 0.5), (0.85, 1.1)], 0x4a4150);
            s.lathe(
                [0.0, 0.88, 0.0],
                6,
                &[(0.68, 0.0), (0.5, 0.06)],
                Tint::from(0xffa030).glowing(2.4),
            );
        }
        // A bronze bowl on steps.
        Biome::Desert => {
            s.block([0.0, -0.2, 0.0], [1.3, 0.45, 1.3], 0xb9854a);
            s.taper([0.0, 0.25, 0.0], [0.8, 0.45, 0.8], [0.55, 0.55], 0x2fa8a8);
            s.lathe([0.0, 0.7, 0.0], 10, &[(0.2, 0.0), (0.62, 0.2), (0.78, 0.42)], 0xe0a83c);
        }
        Biome::Meadow | Biome::Blight | Biome::Sky => {
            s.around(10, |s, _| s.block([0.0, -0.1, 0.72], [0.48, 0.45, 0.24], STONE));
            s.around(10, |s, _| s.block([0.0, 0.35, 0.74], [0.5, 0.08, 0.34], PALE_STONE));
            s.lathe([0.0, -0.1, 0.0], 8, &[(0.6, 0.0), (0.5, 0.3)], coals);
            s.around(4, |s, _| s.rod(([0.5, 0.2, 0.0], 0.09), ([0.05, 0.6, 0.08], 0.07), TIMBER));
        }
    }
}

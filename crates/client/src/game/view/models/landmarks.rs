//! What the player travels by: stations and gates.

use bevy::prelude::*;
use farstep_shared::game::world::{Biome, Ground};

use super::palette::{PALE_STONE, SNOW, STONE};
use crate::game::sculpt::{Sculpt, Tint};

fn spirit_light() -> Tint {
    Tint::from(0x7cffd8).glowing(1.9)
}

fn obelisk_light() -> Tint {
    Tint::from(0xc08cff).glowing(2.0)
}

/// It has the same twisted trunk and the same lights everywhere, and the crown of the land that it grows in.
pub fn spirit_tree(s: &mut Sculpt, biome: Biome) {
    let wood = match biome {
        Biome::Ash | Biome::Blight => 0x5c4c50,
        Biome::Snow | Biome::Aurora => 0xdce4f0,
        Biome::Forest => 0x9a7c54,
        _ => 0xd8b890,
    };
    s.lathe([0.0, -0.6, 0.0], 7, &[(1.15, 0.0), (0.7, 1.6), (0.5, 4.6)], 0x8a7c6c);
    // Three stems that wind about the trunk, with light in the seams between them.
    s.around(3, |s, _| {
        let twist = |level: f32, lead: f32, radius: f32| {
            let (x, z) = (level * 0.75 + lead).sin_cos();
            [x * radius, level * 1.05 - 0.2, z * radius]
        };
        let girth = [1.0, 0.62, 0.5, 0.48, 0.7];
        for (level, pair) in girth.windows(2).enumerate() {
            let level = level as f32;
            let thickness = 0.42 - 0.04 * level;
            s.rod(
                (twist(level, 0.0, pair[0]), thickness),
                (twist(level + 1.05, 0.0, pair[1]), thickness - 0.04),
                wood,
            );
            s.rod(
                (twist(level, 1.05, pair[0] * 0.98), 0.07),
                (twist(level + 1.0, 1.05, pair[1] * 1.05), 0.07),
                spirit_light(),
            );
        }
    });
    s.around(6, |s, index| {
        s.rod(([0.7, 0.45, 0.0], 0.3), ([1.75, -0.15, 0.3], 0.13), wood);
        bough(s, biome, wood, usize::from(index % 2));
    });
}

/// Those of one `tier`, 0 or 1, alternate with the other's.
fn bough(s: &mut Sculpt, biome: Biome, wood: u32, tier: usize) {
    let (reach, height) = [(2.3, 5.4), (1.5, 6.4)][tier];
    let drop = |s: &mut Sculpt, foot| {
        s.lathe(foot, 5, &[(0.0, 0.0), (0.16, 0.16), (0.0, 0.45)], spirit_light())
    };
    s.rod(([0.3, 3.8, 0.0], 0.28), ([reach, height, 0.0], 0.1), wood);
    s.rod(([reach, height, 0.0], 0.015), ([reach, height - 1.3, 0.0], 0.015), wood);
    drop(s, [reach, height - 1.7, 0.0]);
    match biome {
        // Flat, like a stone pine.
        Biome::Coast | Biome::Desert => s.blob(
            [reach, height, 0.0],
            [1.5, 0.3, 1.3],
            Tint::from([0xf08878, 0xffb49c][tier]).glowing(0.2),
        ),
        // Weeping.
        Biome::Forest => {
            let leaves = Tint::from([0x9cc83c, 0xd0dc58][tier]).glowing(0.35);
            s.blob([reach, height + 0.3, 0.0], [1.3, 0.6, 1.3], leaves);
            for z in [-0.9, -0.3, 0.3, 0.9] {
                let length = 1.3 + 1.1 * s.roll();
                s.rod(
                    ([reach + 0.8, height + 0.2, z], 0.16),
                    ([reach + 1.0, height - length, z], 0.02),
                    leaves,
                );
            }
        }
        // Bare, and hung with ice or with embers.
        Biome::Snow | Biome::Aurora | Biome::Ash | Biome::Blight => {
            let is_cold = matches!(biome, Biome::Snow | Biome::Aurora);
            let bud = if is_cold { SNOW.into() } else { Tint::from(0xff8a24).glowing(2.2) };
            for (share, z) in [(0.45, 0.8), (0.7, -0.7), (1.0, 0.2)] {
                let fork = [reach * share, 3.8_f32.lerp(height, share), 0.0];
                let tip = [fork[0] + 0.3, fork[1] + 1.0, z];
                s.rod((fork, 0.1), (tip, 0.03), wood);
                s.lathe(tip, 4, &[(0.0, -0.2), (0.17, 0.0), (0.0, 0.4)], bud);
            }
        }
        Biome::Meadow | Biome::Sky => s.blob(
            [reach, height + 0.4, 0.0],
            [1.6, 1.0, 1.6],
            Tint::from([0x2fae9a, 0x5cd4b0][tier]).glowing(0.25),
        ),
    }
}

pub fn spirit_lights(s: &mut Sculpt) {
    s.around(7, |s, _| {
        let foot = [1.6 + 0.9 * s.roll(), 0.9 + 3.0 * s.roll(), 0.0];
        s.lathe(foot, 4, &[(0.0, 0.0), (0.07, 0.08), (0.0, 0.16)], spirit_light());
    });
}

pub fn obelisk(s: &mut Sculpt) {
    s.taper([0.0, -0.6, 0.0], [2.0, 0.9, 2.0], [1.8, 1.8], STONE);
    s.taper([0.0, 0.3, 0.0], [1.55, 0.45, 1.55], [1.3, 1.3], PALE_STONE);
    s.taper([0.0, 0.75, 0.0], [1.1, 4.3, 1.1], [0.72, 0.72], 0x3c3858);
    s.taper([0.0, 5.05, 0.0], [0.84, 0.14, 0.84], [0.84, 0.84], 0xf0c050);
    s.lathe([0.0, 5.4, 0.0], 4, &[(0.0, 0.0), (0.5, 0.4), (0.0, 1.4)], obelisk_light());
    s.around(4, |s, side| {
        for rune in 0..5_u8 {
            let (y, z) = (1.2 + 0.74 * f32::from(rune), 0.53 - 0.0327 * f32::from(rune));
            s.block([0.0, y, z], [0.06, 0.48, 0.05], obelisk_light());
            let lean = [50.0, -50.0, 90.0][usize::from((rune + side) % 3)];
            s.turned([0.0, y + 0.22, z], [0.0, 0.0, lean], |s| {
                s.block([0.0, -0.1, 0.0], [0.06, 0.36, 0.05], obelisk_light())
            });
        }
    });
}

pub fn obelisk_shards(s: &mut Sculpt) {
    s.around(5, |s, index| {
        let foot = [1.35, 2.6 + 0.45 * f32::from(index * 2 % 5), 0.0];
        s.lathe(
            foot,
            4,
            &[(0.0, 0.0), (0.17, 0.3), (0.0, 0.7)],
            if index % 2 == 0 { obelisk_light() } else { 0x3c3858.into() },
        );
    });
}

fn waystone_light() -> Tint {
    Tint::from(0xffb040).glowing(2.0)
}

/// Two weathered slabs that lean together, with an ember hanging in the gap.
pub fn waystone(s: &mut Sculpt) {
    const GRANITE: u32 = 0x77808c;
    const MOSS: u32 = 0x5e9444;
    s.lathe([0.0, -0.9, 0.0], 9, &[(1.25, 0.0), (1.1, 1.0), (0.92, 1.14)], STONE);
    s.lathe([0.0, 0.2, 0.0], 9, &[(0.3, 0.0), (0.24, 0.07)], waystone_light());
    for (turn, height) in [(0.0, 3.5), (180.0, 2.9)] {
        s.at(Vec3::ZERO, turn, |s| {
            s.turned([0.62, 0.1, 0.0], [0.0, 0.0, -5.0], |s| {
                s.taper([0.0; 3], [0.52, height * 0.62, 0.9], [0.58, 1.0], GRANITE);
                s.turned([0.0, height * 0.6, 0.0], [0.0, 0.0, 24.0], |s| {
                    s.taper([0.0; 3], [0.58, height * 0.42, 1.0], [0.26, 0.4], GRANITE);
                });
                s.blob([0.12, 0.2, 0.1], [0.34, 0.3, 0.5], MOSS);
                // A trail of chevrons, cut right through, that points up.
                for (y, side) in [0.75, 1.1, 1.45].into_iter().flat_map(|y| [(y, -1.0), (y, 1.0)]) {
                    s.turned([0.0, y + 0.16, 0.0], [0.0, 0.0, 135.0 * side], |s| {
                        s.block([0.0; 3], [0.06, 0.22, 1.01], waystone_light());
                    });
                }
            });
        });
    }
    s.around(7, |s, _| {
        let (reach, size) = (2.0 + 0.3 * s.roll(), 0.16 + 0.12 * s.roll());
        s.blob([reach, 0.0, 0.0], [size * 1.3, size * 1.5, size], PALE_STONE);
    });
}

pub fn waystone_pebbles(s: &mut Sculpt) {
    s.lathe(
        [0.0, 1.25, 0.0],
        4,
        &[(0.0, 0.0), (0.24, 0.36), (0.0, 0.8)],
        waystone_light().glowing(2.6),
    );
    s.around(4, |s, index| {
        let size = [0.13, 0.07][usize::from(index % 2)];
        let tint = if index % 2 == 0 { PALE_STONE.into() } else { waystone_light() };
        s.blob([1.45, 1.5 + 0.35 * f32::from(index * 3 % 4), 0.0], [size; 3], tint);
    });
}

/// A standing gate's frame, for an opening of this size. The stones of its arch hang apart, held by the light between them.
pub fn gateway(s: &mut Sculpt, opening: Vec2) {
    const SLATE: u32 = 0x59607c;
    const GOLD: u32 = 0xe8b850;
    /// How much of the arch each stone takes up, in metres.
    const STRIDE: f32 = 0.92;
    let light = Tint::from(0x54e4f4).glowing(2.0);
    // An opening that is wider than it is high has a level stretch between its two corners.
    let corner = opening.min_element() / 2.0;
    let (radius, spring, level) =
        (corner + Ground::GATE_FRAME, opening.y - corner, opening.x / 2.0 - corner);
    for x in [-radius - level, radius + level] {
        s.taper([x, -0.8, 0.0], [0.95, 1.15, 1.15], [0.85, 1.0], PALE_STONE);
        s.taper([x, 0.35, 0.0], [0.72, spring - 0.7, 0.8], [0.64, 0.7], SLATE);
        s.block([x, spring - 0.35, 0.0], [0.76, 0.09, 0.82], GOLD);
        s.taper([x, spring - 0.26, 0.0], [0.72, 0.2, 0.78], [0.82, 0.9], PALE_STONE);
        for (rune, y) in [0.7, 1.25, 1.8].into_iter().filter(|y| y + 0.5 < spring).enumerate() {
            s.turned([x, y, 0.0], [0.0, 0.0, 45.0], |s| {
                let size = if rune == 1 { 0.22 } else { 0.13 };
                s.block([0.0, -size / 2.0, 0.0], [size, size, 0.82], light);
            });
        }
    }
    let length = std::f32::consts::PI * radius + 2.0 * level;
    let stones = (length / STRIDE).round() as u8 | 1;
    for stone in 0..stones {
        let is_key = stone == stones / 2;
        let along = length * ((f32::from(stone) + 0.5) / f32::from(stones) - 0.5);
        let straight = along.clamp(-level, level);
        let degrees = ((along - straight) / radius).to_degrees();
        s.turned([-straight, spring, 0.0], [0.0, 0.0, degrees], |s| {
            let (height, depth, tint) =
                if is_key { (1.0, 0.86, PALE_STONE) } else { (0.62, 0.7, SLATE) };
            s.taper(
                [0.0, radius - 0.3, 0.0],
                [0.68, height, depth],
                [0.68 + 0.42 * height, depth],
                tint,
            );
            s.turned([0.0, radius - 0.3 + height / 2.0, 0.0], [0.0, 0.0, 45.0], |s| {
                let size = if is_key { 0.36 } else { 0.15 };
                s.block([0.0, -size / 2.0, 0.0], [size, size, depth + 0.04], light);
            });
        });
    }
}

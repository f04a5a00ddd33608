//! What stands in halls and crypts, and the house whose door leads to one.

use farstep_shared::game::world::CEILING;

use super::{
    buildings::{roof, window},
    furniture::flame,
    palette::{IRON, PALE_STONE, PLANK, STONE, TIMBER, lamplight},
};
use crate::game::sculpt::{Sculpt, Tint};

const CRYPT_STONE: u32 = 0x82809a;
const PEWTER: u32 = 0xb8b8c0;
const BRASS: u32 = 0xe0b050;

/// Its front is bare where a gate stands against it.
pub fn inn(s: &mut Sculpt) {
    const PLASTER: u32 = 0xf6d898;
    const SHUTTERS: u32 = 0x8c3030;
    s.block([0.0, -1.5, 0.0], [6.4, 2.3, 5.6], STONE);
    s.block([0.0, 0.8, 0.0], [6.1, 4.9, 5.3], PLASTER);
    s.block([0.0, 5.4, 0.0], [6.3, 0.28, 5.5], TIMBER);
    for (x, z) in [(-3.0, -2.6), (3.0, -2.6), (-3.0, 2.6), (3.0, 2.6)] {
        s.block([x, 0.8, z], [0.3, 4.7, 0.3], TIMBER);
    }
    s.at([0.0; 3], 90.0, |s| roof(s, [5.3, 3.4, 6.1], 5.7, PLASTER, 0x3f7f5c));
    window(s, [0.0, 6.3, -2.7], SHUTTERS);
    for (turn, wall) in [(90.0, -3.05), (270.0, -3.05), (180.0, -2.65)] {
        for (x, y) in [(-1.3, 1.5), (1.3, 1.5), (0.0, 3.7)] {
            s.at([0.0; 3], turn, |s| window(s, [x, y, wall], SHUTTERS));
        }
    }
    s.block([-1.9, 6.2, 1.2], [0.8, 3.0, 0.8], STONE);
    // The sign, a tankard on a board, hangs clear of the gate's arch.
    s.rod(([3.0, 4.9, -2.6], 0.06), ([4.9, 4.9, -2.6], 0.05), IRON);
    s.block([4.15, 3.55, -2.6], [1.25, 1.2, 0.1], SHUTTERS);
    s.block([4.08, 3.75, -2.6], [0.5, 0.62, 0.16], Tint::from(BRASS).glowing(0.8));
    s.block([4.43, 3.9, -2.6], [0.22, 0.32, 0.14], Tint::from(BRASS).glowing(0.8));
    s.blob([4.08, 4.42, -2.6], [0.33, 0.13, 0.11], 0xfff6e0);
    s.taper([-3.0, 3.3, -3.0], [0.24, 0.46, 0.24], [0.38, 0.38], lamplight());
    s.taper([-3.0, 3.76, -3.0], [0.54, 0.28, 0.54], [0.05, 0.05], IRON);
}

fn candle(s: &mut Sculpt, [x, y, z]: [f32; 3]) {
    s.lathe([x, y, z], 5, &[(0.05, 0.0), (0.05, 0.22)], Tint::from(0xfff0d0).glowing(0.8));
    s.lathe(
        [x, y + 0.22, z],
        4,
        &[(0.02, 0.0), (0.05, 0.06), (0.0, 0.2)],
        Tint::from(0xffc23c).glowing(3.0),
    );
}

fn tankard(s: &mut Sculpt, [x, y, z]: [f32; 3]) {
    s.lathe([x, y, z], 6, &[(0.085, 0.0), (0.075, 0.19)], PEWTER);
    s.ball([x, y + 0.2, z], [0.08, 0.04, 0.08], 0xfff6e0);
}

/// Round, with its stools.
pub fn table(s: &mut Sculpt) {
    s.lathe([0.0; 3], 6, &[(0.45, 0.0), (0.14, 0.15), (0.14, 0.82)], TIMBER);
    s.lathe([0.0, 0.82, 0.0], 10, &[(0.88, 0.0), (0.9, 0.09)], PLANK);
    candle(s, [0.0, 0.91, 0.0]);
    s.blob([0.3, 0.98, 0.32], [0.2, 0.09, 0.12], 0xd8a050);
    s.around(3, |s, _| {
        tankard(s, [0.12, 0.91, 0.6]);
        s.lathe([0.0, 0.46, 1.15], 7, &[(0.26, 0.0), (0.27, 0.07)], 0x8c3030);
        s.at([0.0, 0.0, 1.15], 0.0, |s| {
            s.around(3, |s, _| s.rod(([0.22, 0.0, 0.0], 0.04), ([0.12, 0.46, 0.0], 0.04), TIMBER))
        });
    });
}

/// One tile's length of a bar.
pub fn counter(s: &mut Sculpt) {
    s.block([0.0; 3], [2.0, 1.05, 0.75], 0x86603c);
    s.block([0.0, 1.05, 0.0], [2.0, 0.12, 1.0], PLANK);
    for x in [-0.93, 0.0, 0.93] {
        s.block([x, 0.0, 0.0], [0.14, 1.05, 0.85], TIMBER);
    }
    s.rod(([-1.0, 0.22, -0.52], 0.035), ([1.0, 0.22, -0.52], 0.035), BRASS);
    tankard(s, [-0.5, 1.17, -0.15]);
    s.lathe([0.5, 1.17, 0.2], 6, &[(0.09, 0.0), (0.09, 0.22), (0.03, 0.3), (0.03, 0.42)], 0x3f8f5c);
}

pub fn casks(s: &mut Sculpt) {
    s.block([0.0, 0.0, 0.1], [2.0, 0.25, 1.2], TIMBER);
    for (x, y) in [(-0.5, 0.72), (0.5, 0.72), (0.0, 1.58)] {
        s.turned([x, y, 0.7], [-90.0, 0.0, 0.0], |s| {
            s.lathe([0.0; 3], 9, &[(0.4, 0.0), (0.5, 0.45), (0.5, 0.9), (0.4, 1.35)], PLANK);
            for hoop in [0.3, 1.0] {
                s.lathe([0.0, hoop, 0.0], 9, &[(0.495, 0.0), (0.495, 0.07)], IRON);
            }
            s.lathe([0.0, 1.35, -0.2], 4, &[(0.05, 0.0), (0.05, 0.16)], BRASS);
        });
    }
}

pub fn bookcase(s: &mut Sculpt) {
    const SPINES: [u32; 5] = [0x8c3030, 0x2c4c8c, 0x3f7f5c, 0xd0a048, 0x6c3c78];
    s.block([0.0, 0.0, 0.72], [2.0, 3.3, 0.1], 0x3a2818);
    for x in [-0.95, 0.95] {
        s.block([x, 0.0, 0.45], [0.1, 3.3, 0.6], TIMBER);
    }
    for y in [0.1, 0.9, 1.7, 2.5, 3.3] {
        s.block([0.0, y, 0.45], [2.0, 0.08, 0.62], PLANK);
        for book in (0..9_u8).filter(|_| y < 3.0) {
            let (height, spine) = (0.4 + 0.22 * s.roll(), SPINES[(s.roll() * 5.0) as usize % 5]);
            if s.roll() < 0.88 {
                s.block(
                    [0.19 * f32::from(book) - 0.76, y + 0.08, 0.45],
                    [0.17, height, 0.4],
                    spine,
                );
            }
        }
    }
}

pub fn fireplace(s: &mut Sculpt) {
    s.block([0.0, 0.0, 0.0], [5.2, 0.2, 2.0], PALE_STONE);
    s.block([0.0, 0.2, 0.7], [3.4, 2.6, 0.5], Tint::from(0x702810).glowing(0.9));
    for (x, course) in [-2.05, 2.05].into_iter().flat_map(|x| (0..5_u8).map(move |it| (x, it))) {
        let width = 1.0 - 0.14 * f32::from(course % 2);
        s.block([x, 0.2 + 0.5 * f32::from(course), 0.15], [width, 0.48, 1.6], STONE);
    }
    s.block([0.0, 2.7, 0.05], [5.4, 0.36, 1.95], TIMBER);
    s.taper([0.0, 3.06, 0.3], [4.6, CEILING - 3.06, 1.4], [2.8, 1.3], STONE);
    for x in [-2.3, -1.9, 2.0, 2.35] {
        candle(s, [x, 3.06, -0.7]);
    }
    s.turned([0.0, 4.7, -0.42], [-90.0, 0.0, 0.0], |s| {
        s.lathe([0.0; 3], 10, &[(0.8, 0.0), (0.75, 0.08)], 0x3558b0);
        s.lathe([0.0; 3], 4, &[(0.6, 0.08), (0.0, 0.22)], BRASS);
    });
    for (x, z) in [(-0.8, 0.0), (-0.3, -0.25), (0.25, 0.05), (0.75, -0.15)] {
        s.rod(([x - 0.5, 0.34, z + 0.1], 0.14), ([x + 0.5, 0.4, z - 0.1], 0.13), TIMBER);
        s.at([x, 0.42 + 0.25 * (1.0 - x.abs()), z], 70.0 * x, flame);
    }
}

/// It hangs from the ceiling, well over any head.
pub fn chandelier(s: &mut Sculpt) {
    const HEIGHT: f32 = 5.6;
    s.rod(([0.0, HEIGHT + 1.2, 0.0], 0.03), ([0.0, CEILING, 0.0], 0.03), IRON);
    s.around(10, |s, index| {
        s.block([0.0, HEIGHT, 1.3], [0.88, 0.12, 0.12], IRON);
        candle(s, [0.0, HEIGHT + 0.12, 1.3]);
        if index % 2 == 0 {
            s.rod(([0.2, HEIGHT + 0.1, 1.3], 0.02), ([0.0, HEIGHT + 1.2, 0.0], 0.02), IRON);
        }
    });
}

pub fn post(s: &mut Sculpt) {
    s.taper([0.0; 3], [0.8, 0.5, 0.8], [0.66, 0.66], STONE);
    s.block([0.0, 0.5, 0.0], [0.5, CEILING - 0.5, 0.5], 0x7a5638);
    s.around(4, |s, _| {
        s.rod(([0.2, CEILING - 2.4, 0.0], 0.13), ([1.9, CEILING - 0.2, 0.0], 0.13), TIMBER)
    });
}

pub fn pillar(s: &mut Sculpt) {
    s.block([0.0; 3], [1.5, 0.5, 1.5], 0x64627c);
    let shaft = [
        (0.72, 0.5),
        (0.55, 0.9),
        (0.5, CEILING - 2.4),
        (0.68, CEILING - 2.2),
        (0.56, CEILING - 2.0),
        (1.5, CEILING),
    ];
    s.lathe([0.0; 3], 8, &shaft, CRYPT_STONE);
}

pub fn tomb(s: &mut Sculpt) {
    s.block([0.0; 3], [1.5, 0.2, 2.8], 0x64627c);
    s.block([0.0, 0.2, 0.0], [1.2, 0.75, 2.5], CRYPT_STONE);
    s.taper([0.0, 0.95, 0.0], [1.4, 0.2, 2.7], [1.15, 2.45], 0xa8a6bc);
    s.blob([0.0, 1.22, -0.2], [0.34, 0.17, 0.85], 0xa8a6bc);
    s.ball([0.0, 1.28, 0.82], [0.2; 3], 0xa8a6bc);
    for z in [-0.75, 0.0, 0.75] {
        s.block([0.0, 0.48, z], [1.22, 0.2, 0.08], Tint::from(0x5cffb8).glowing(1.4));
    }
}

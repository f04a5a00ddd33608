//! What stands about in streets and camps.

use super::palette::{IRON, PLANK, STONE, TIMBER, lamplight};
use crate::game::sculpt::{Sculpt, Tint};

const CANVAS: u32 = 0xf6ecd8;

pub fn stall(s: &mut Sculpt) {
    s.block([0.0, -0.3, -0.25], [2.8, 1.2, 1.1], PLANK);
    s.block([0.0, 0.9, -0.25], [3.0, 0.1, 1.3], TIMBER);
    for (x, z, height) in
        [(-1.4, -0.85, 2.6), (1.4, -0.85, 2.6), (-1.4, 0.8, 3.15), (1.4, 0.8, 3.15)]
    {
        s.block([x, -0.3, z], [0.13, height, 0.13], TIMBER);
    }
    for stripe in 0..7_u8 {
        let (x, colour) =
            (0.48 * (f32::from(stripe) - 3.0), if stripe % 2 == 0 { 0xd8483c } else { CANVAS });
        s.turned([x, 2.55, -0.1], [-18.0, 0.0, 0.0], |s| {
            s.block([0.0; 3], [0.48, 0.06, 2.4], colour)
        });
        s.taper([x, 1.92, -1.24], [0.2, 0.3, 0.04], [0.48, 0.04], colour);
    }
    for (x, colour) in [(-0.95, 0xe8502c), (0.0, 0xf4c43c), (0.95, 0x7cb848)] {
        s.block([x, 1.0, -0.3], [0.8, 0.14, 0.8], 0xc49a62);
        s.at([x, 1.2, -0.3], 20.0, |s| {
            s.around(4, |s, _| s.ball([0.2, 0.0, 0.0], [0.15; 3], colour))
        });
    }
}

pub fn tent(s: &mut Sculpt) {
    s.at([0.0; 3], 90.0, |s| {
        s.taper([0.0, -0.3, 0.0], [3.6, 2.8, 3.8], [3.6, 0.0], CANVAS);
        s.taper([0.0, -0.3, 0.0], [0.5, 2.84, 3.86], [0.5, 0.0], 0xc8503c);
        s.taper([0.0, -0.3, 0.0], [3.66, 2.1, 1.5], [3.66, 0.0], 0x4a3428);
        s.rod(([-2.1, 2.5, 0.0], 0.07), ([2.1, 2.5, 0.0], 0.07), TIMBER);
    });
}

pub fn well(s: &mut Sculpt) {
    s.around(9, |s, _| s.block([0.0, -0.4, 1.0], [0.82, 1.3, 0.36], STONE));
    s.lathe([0.0, 0.3, 0.0], 9, &[(0.95, 0.0), (0.95, 0.2)], 0x2f7fb0);
    for x in [-1.0, 1.0] {
        s.block([x, 0.9, 0.0], [0.18, 1.7, 0.18], TIMBER);
    }
    s.rod(([-1.2, 1.9, 0.0], 0.09), ([1.2, 1.9, 0.0], 0.09), PLANK);
    s.lathe([0.0, 1.2, 0.0], 6, &[(0.16, 0.0), (0.22, 0.32), (0.01, 0.33), (0.01, 0.7)], PLANK);
    s.taper([0.0, 2.5, 0.0], [2.7, 0.9, 2.1], [2.5, 0.0], 0xc25a3c);
}

pub fn lamp(s: &mut Sculpt) {
    s.lathe(
        [0.0, -0.3, 0.0],
        6,
        &[(0.22, 0.0), (0.18, 0.7), (0.07, 0.9), (0.06, 3.1), (0.17, 3.2)],
        IRON,
    );
    s.taper([0.0, 2.9, 0.0], [0.24, 0.46, 0.24], [0.38, 0.38], lamplight());
    s.taper([0.0, 3.36, 0.0], [0.54, 0.28, 0.54], [0.05, 0.05], IRON);
}

pub fn banner(s: &mut Sculpt) {
    s.rod(([0.0, -0.4, 0.0], 0.09), ([0.0, 5.2, 0.0], 0.06), TIMBER);
    s.rod(([-0.7, 4.8, -0.08], 0.05), ([0.7, 4.8, -0.08], 0.05), TIMBER);
    s.ball([0.0, 5.3, 0.0], [0.13; 3], 0xf0c050);
}

/// It hangs from the origin.
pub fn banner_cloth(s: &mut Sculpt) {
    s.sheet(
        [
            [-0.58, 0.0, 0.0],
            [-0.58, -1.9, 0.0],
            [0.0, -2.4, 0.0],
            [0.58, -1.9, 0.0],
            [0.58, 0.0, 0.0],
        ],
        0x3558b0,
    );
    s.sheet(
        [[0.0, -0.45, -0.02], [-0.32, -1.0, -0.02], [0.0, -1.55, -0.02], [0.32, -1.0, -0.02]],
        0xf0c050,
    );
}

/// A fire a metre tall.
pub fn flame(s: &mut Sculpt) {
    s.lathe(
        [0.0; 3],
        5,
        &[(0.14, 0.0), (0.26, 0.3), (0.0, 1.05)],
        Tint::from(0xffc23c).glowing(2.6),
    );
    s.around(4, |s, index| {
        let tongue = [(0.1, 0.0), (0.18, 0.2), (0.0, 0.55 + 0.07 * f32::from(index))];
        s.turned([0.16, 0.0, 0.0], [0.0, 0.0, -14.0], |s| {
            s.lathe([0.0; 3], 4, &tongue, Tint::from(0xff6414).glowing(2.2))
        });
    });
}

pub fn brazier(s: &mut Sculpt) {
    s.lathe(
        [0.0, -0.3, 0.0],
        6,
        &[(0.45, 0.0), (0.4, 0.45), (0.18, 0.6), (0.16, 1.2), (0.55, 1.55), (0.58, 1.7)],
        IRON,
    );
    s.at([0.0, 1.35, 0.0], 0.0, flame);
}

fn barrel(s: &mut Sculpt, foot: [f32; 3]) {
    s.lathe(foot, 8, &[(0.34, 0.0), (0.43, 0.35), (0.43, 0.7), (0.34, 1.05)], PLANK);
    for y in [0.24, 0.74] {
        s.lathe([foot[0], foot[1] + y, foot[2]], 8, &[(0.435, 0.0), (0.435, 0.07)], IRON);
    }
}

fn crate_box(s: &mut Sculpt) {
    s.block([0.0, 0.02, 0.0], [0.76, 0.76, 0.76], 0xc49a62);
    s.around(4, |s, _| {
        s.block([0.35, 0.0, 0.35], [0.12, 0.8, 0.12], PLANK);
        s.block([0.0, 0.7, 0.35], [0.8, 0.11, 0.11], PLANK);
    });
}

pub fn barrels(s: &mut Sculpt) {
    barrel(s, [-0.45, -0.05, -0.3]);
    barrel(s, [0.45, -0.05, -0.4]);
    s.at([0.05, -0.05, 0.5], 15.0, crate_box);
    s.at([0.1, 0.75, 0.5], 50.0, crate_box);
}

pub fn cart(s: &mut Sculpt) {
    s.taper([0.0, 0.6, 0.0], [1.3, 0.55, 2.3], [1.55, 2.6], PLANK);
    s.blob([0.0, 1.25, 0.1], [0.72, 0.55, 1.15], 0xe8c252);
    for side in [-1.0, 1.0] {
        s.rod(([0.5 * side, 0.7, -1.0], 0.06), ([0.45 * side, 0.02, -2.5], 0.05), TIMBER);
        s.turned([0.76 * side, 0.58, 0.3], [0.0, 0.0, -90.0 * side], |s| {
            s.lathe([0.0; 3], 10, &[(0.62, 0.0), (0.62, 0.1)], TIMBER);
            s.lathe([0.0; 3], 10, &[(0.5, 0.0), (0.5, 0.12), (0.12, 0.13), (0.1, 0.22)], 0xc49a62);
        });
    }
}

pub fn bench(s: &mut Sculpt) {
    s.block([0.0, 0.45, 0.0], [1.9, 0.09, 0.5], PLANK);
    s.block([0.0, 0.75, 0.24], [1.9, 0.3, 0.07], PLANK);
    for x in [-0.75, 0.75] {
        s.block([x, -0.2, 0.0], [0.12, 0.65, 0.42], IRON);
        s.block([x, 0.4, 0.3], [0.1, 0.68, 0.07], IRON);
    }
}

pub fn fence(s: &mut Sculpt) {
    for x in [-1.95, 0.0, 1.95] {
        s.block([x, -0.8, 0.0], [0.16, 2.0, 0.16], TIMBER);
    }
    for y in [0.35, 0.85] {
        s.block([0.0, y, 0.0], [4.0, 0.14, 0.07], PLANK);
    }
}

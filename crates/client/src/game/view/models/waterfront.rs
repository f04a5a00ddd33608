use farstep_shared::game::world::PropKind;

use super::{
    buildings::door,
    palette::{IRON, PLANK, STONE, TIMBER, lamplight},
};
use crate::game::sculpt::{Sculpt, Tint};

pub fn lighthouse(s: &mut Sculpt) {
    s.lathe([0.0, -3.0, 0.0], 10, &[(3.5, 0.0), (3.0, 4.0)], STONE);
    for band in 0..5_u8 {
        let (radius, colour) =
            (2.8 - 0.22 * f32::from(band), if band % 2 == 0 { 0xf8f2e6 } else { 0xd2483c });
        s.lathe(
            [0.0, 1.0 + 2.4 * f32::from(band), 0.0],
            10,
            &[(radius, 0.0), (radius - 0.22, 2.4)],
            colour,
        );
    }
    s.lathe([0.0, 12.8, 0.0], 10, &[(1.7, 0.0), (2.5, 0.5), (2.5, 0.7)], IRON);
    s.lathe([0.0, 13.5, 0.0], 10, &[(1.2, 0.0), (1.2, 1.9)], Tint::from(0xffe08a).glowing(2.6));
    s.around(10, |s, _| {
        s.block([1.25, 13.5, 0.0], [0.1, 1.9, 0.1], IRON);
        s.block([0.0, 13.5, 2.3], [0.07, 0.9, 0.07], IRON);
        s.block([0.0, 14.35, 2.3], [1.55, 0.07, 0.07], IRON);
    });
    s.lathe([0.0, 15.4, 0.0], 10, &[(1.8, 0.0), (0.15, 1.5), (0.0, 2.3)], 0xd2483c);
    door(s, -2.9, 0x3558b0);
}

pub fn pier(s: &mut Sculpt) {
    for plank in 0..20_u8 {
        let (width, colour) =
            (3.6 + 0.15 * s.roll(), [PLANK, 0x9a7044, 0xb58a58][usize::from(plank % 3)]);
        s.block([0.0, -0.16, 0.6 * f32::from(plank) - 5.7], [width, 0.16, 0.56], colour);
    }
    for x in [-1.75, 1.75] {
        s.block([x * 0.8, -0.42, 0.0], [0.25, 0.26, 12.0], TIMBER);
        for z in [-4.4, 0.0, 4.4] {
            s.rod(([x, -6.5, z], 0.2), ([x, 0.7, z], 0.18), TIMBER);
            s.lathe([x, 0.3, z], 6, &[(0.22, 0.0), (0.22, 0.16)], 0xdcc590);
        }
    }
}

pub fn bridge(s: &mut Sculpt) {
    let height = PropKind::bridge_height;
    for plank in -8..=8_i8 {
        let z = f32::from(plank);
        s.block(
            [0.0, height(z) - 0.35, z],
            [4.6, 0.35, 0.97],
            if plank % 2 == 0 { PLANK } else { 0xb58a58 },
        );
        for x in [-2.2, 2.2].into_iter().filter(|_| plank % 2 == 0) {
            let foot = if plank.abs() == 4 { -4.5 } else { height(z) - 0.7 };
            s.block([x, foot, z], [0.26, height(z) + 1.2 - foot, 0.26], TIMBER);
            if plank.abs() == 8 {
                s.ball([x, height(z) + 1.38, z], [0.19; 3], lamplight());
            }
            for lift in [-0.45, 0.55, 1.05].into_iter().filter(|_| plank < 8) {
                s.rod(
                    ([x, height(z) + lift, z], 0.1),
                    ([x, height(z + 2.0) + lift, z + 2.0], 0.1),
                    0xb5533c,
                );
            }
        }
    }
}

pub fn boat(s: &mut Sculpt) {
    // Each rib is its place along the keel, its half-width and the height of its gunwale.
    let ribs = [(-4.3, 0.0, 1.5), (-2.4, 1.05, 1.1), (0.4, 1.35, 0.95), (3.4, 0.95, 1.15)];
    for pair in ribs.windows(2) {
        let [(z0, w0, h0), (z1, w1, h1)] = [pair[0], pair[1]];
        for side in [-1.0, 1.0] {
            let edge = |share: f32, drop: f32| {
                [
                    [w0 * share * side, h0 - drop, z0 + drop * 0.3],
                    [w1 * share * side, h1 - drop, z1],
                ]
            };
            let ([a, b], [c, d], [e, f]) = (edge(1.0, 0.0), edge(0.95, 0.35), edge(0.5, 1.6));
            s.sheet([a, b, d, c], 0xf6ecd8);
            s.sheet([c, d, f, e], 0x2f5a8c);
        }
        s.sheet(
            [
                [-w0 * 0.9, 0.65, z0],
                [w0 * 0.9, 0.65, z0],
                [w1 * 0.9, 0.65, z1],
                [-w1 * 0.9, 0.65, z1],
            ],
            PLANK,
        );
    }
    s.taper([0.0, -0.45, 3.4], [0.95, 1.6, 0.1], [1.9, 0.1], 0x2f5a8c);
    s.rod(([0.0, 0.6, -0.9], 0.11), ([0.0, 7.6, -0.9], 0.06), TIMBER);
    s.rod(([0.0, 1.8, -0.9], 0.07), ([0.6, 1.8, 3.1], 0.05), TIMBER);
    s.sheet([[0.0, 7.2, -0.85], [0.0, 1.9, -0.85], [0.7, 3.4, 1.0]], 0xfaf4e4);
    s.sheet([[0.0, 7.2, -0.85], [0.7, 3.4, 1.0], [0.6, 1.9, 3.0]], 0xfaf4e4);
    s.sheet([[0.0, 1.9, -0.85], [0.6, 1.9, 3.0], [0.7, 3.4, 1.0]], 0xe8604a);
    s.sheet([[0.0, 6.6, -1.0], [0.0, 1.7, -4.1], [0.4, 1.9, -1.3]], 0xfaf4e4);
}

/// They wheel about the vertical.
pub fn gulls(s: &mut Sculpt) {
    s.around(6, |s, _| {
        let (reach, height) = (4.0 + 7.0 * s.roll(), 3.0 * s.roll());
        s.turned([reach, height, 0.0], [0.0, 0.0, 18.0], |s| {
            s.ball([0.0; 3], [0.1, 0.1, 0.32], 0xffffff);
            for side in [-1.0, 1.0] {
                s.sheet([[0.0, 0.0, -0.14], [0.45 * side, 0.24, -0.1], [0.0, 0.0, 0.16]], 0xffffff);
                s.sheet(
                    [
                        [0.45 * side, 0.24, -0.1],
                        [0.95 * side, 0.08, 0.12],
                        [0.25 * side, 0.12, 0.05],
                    ],
                    0xc8d0dc,
                );
            }
        });
    });
}

//! The buildings that belong to one town each, and give it its skyline.

use super::{
    buildings::{door, roof, window},
    furniture::flame,
    palette::{BARK, IRON, PALE_STONE, PLANK, SNOW, STONE, TIMBER, lamplight},
};
use crate::game::sculpt::{Sculpt, Tint};

const ROPE: u32 = 0xd8c49a;
const SANDSTONE: u32 = 0xd9a868;
const TURQUOISE: u32 = 0x2fa8a8;

/// A round hut, high on a living trunk.
pub fn treehouse(s: &mut Sculpt) {
    s.lathe([0.0, -1.0, 0.0], 9, &[(2.5, 0.0), (1.7, 2.0), (1.25, 4.5), (1.0, 13.0)], BARK);
    s.around(6, |s, index| {
        s.rod(([1.2, 1.3, 0.0], 0.6), ([3.2, -0.3, 0.4], 0.25), BARK);
        s.rod(([1.1, 2.4, 0.0], 0.13), ([3.4, 4.2, 0.0], 0.11), TIMBER);
        let height = 11.0 + f32::from(index % 2) * 1.6;
        s.rod(([0.4, 8.6, 0.0], 0.45), ([3.9, height, 0.0], 0.2), BARK);
        s.blob(
            [4.2, height + 0.8, 0.0],
            [3.2, 1.5, 3.2],
            [0x2f6b3a, 0x44844a][usize::from(index % 2)],
        );
    });
    s.lathe([0.0, 4.15, 0.0], 10, &[(3.7, 0.0), (3.8, 0.25)], PLANK);
    s.around(14, |s, index| {
        s.block([3.55, 4.4, 0.0], [0.1, 0.9, 0.1], TIMBER);
        s.block([3.47, 5.2, 0.78], [0.06, 0.06, 1.6], ROPE);
        if index % 2 == 0 {
            s.rod(([3.6, 4.2, 0.0], 0.02), ([3.6, 3.5, 0.0], 0.02), ROPE);
            s.ball([3.6, 3.3, 0.0], [0.17, 0.22, 0.17], lamplight().glowing(2.2));
        }
    });
    s.lathe([0.0, 4.4, 0.0], 8, &[(2.5, 0.0), (2.35, 2.3)], 0xd8b884);
    s.around(4, |s, _| window(s, [0.0, 5.2, -2.26], 0x3f7a70));
    s.lathe([0.0, 6.6, 0.0], 8, &[(3.4, 0.0), (2.2, 0.9), (1.1, 2.3)], 0xb0843c);
    for rung in 0..10_u8 {
        let climb = f32::from(rung) / 10.0;
        s.block([0.0, 0.3 + 4.0 * climb, -2.3 - 1.4 * climb], [0.8, 0.08, 0.12], ROPE);
    }
    for x in [-0.4, 0.4] {
        s.rod(([x, 0.0, -2.2], 0.05), ([x, 4.4, -3.75], 0.05), TIMBER);
    }
}

/// Tall, narrow and tarred, on piles, with a hoist in its gable.
pub fn warehouse(s: &mut Sculpt) {
    for (x, z) in [-2.7, 0.0, 2.7].into_iter().flat_map(|x| [(x, -3.7), (x, 0.0), (x, 3.7)]) {
        s.rod(([x, -5.0, z], 0.24), ([x, 0.8, z], 0.22), TIMBER);
    }
    s.block([0.0, 0.5, 0.0], [6.4, 0.25, 8.4], PLANK);
    for board in 0..9_u8 {
        let colour = [0x3f7f8c, 0x4a8e9a][usize::from(board % 2)];
        s.taper([0.0, 0.75 + 0.5 * f32::from(board), 0.0], [5.9, 0.5, 7.9], [5.74, 7.74], colour);
    }
    s.at([0.0; 3], 90.0, |s| roof(s, [7.7, 3.4, 5.7], 5.25, 0xeee8da, 0x3c4450));
    s.at([0.0, 0.75, 0.0], 0.0, |s| door(s, -3.95, 0xeee8da));
    s.around(2, |s, _| {
        [[-1.7, 3.6], [1.7, 3.6], [0.0, 5.8]]
            .into_iter()
            .for_each(|[x, y]| window(s, [x, y, -3.92], 0xeee8da));
        s.at([0.0; 3], 90.0, |s| {
            [-2.2, 0.0, 2.2].into_iter().for_each(|x| window(s, [x, 3.0, -2.92], 0xeee8da))
        });
    });
    s.block([0.0, 7.5, -4.6], [0.22, 0.22, 2.0], TIMBER);
    s.rod(([0.0, 7.5, -5.4], 0.03), ([0.0, 4.9, -5.4], 0.03), ROPE);
    s.blob([0.0, 4.6, -5.4], [0.42, 0.5, 0.42], ROPE);
}

pub fn crane(s: &mut Sculpt) {
    s.lathe([0.0, -0.5, 0.0], 8, &[(0.9, 0.0), (0.75, 1.1)], STONE);
    s.rod(([0.0; 3], 0.26), ([0.0, 7.0, 0.0], 0.18), TIMBER);
    s.rod(([0.0, 3.4, 1.6], 0.17), ([0.0, 7.8, -5.0], 0.12), PLANK);
    s.block([0.0, 2.7, 1.6], [0.8, 0.8, 0.8], STONE);
    s.rod(([0.0, 7.0, 0.0], 0.04), ([0.0, 7.8, -5.0], 0.04), ROPE);
    s.rod(([0.0, 7.8, -5.0], 0.04), ([0.0, 4.4, -5.0], 0.04), ROPE);
    s.at([0.0, 3.3, -5.0], 30.0, |s| s.block([0.0; 3], [1.1, 1.1, 1.1], 0xc49a62));
}

pub fn net_rack(s: &mut Sculpt) {
    for x in [-2.0, 2.0] {
        s.rod(([x, -0.4, 0.0], 0.09), ([x, 2.5, 0.0], 0.07), TIMBER);
    }
    s.rod(([-2.3, 2.3, 0.0], 0.06), ([2.3, 2.3, 0.0], 0.06), TIMBER);
    for knot in 0..9_u8 {
        let x = 0.4 * f32::from(knot) - 1.8;
        s.rod(([x, 2.3, 0.0], 0.02), ([x + 0.4, 1.3, 0.0], 0.02), ROPE);
        s.rod(([x + 0.4, 2.3, 0.0], 0.02), ([x, 1.3, 0.0], 0.02), ROPE);
        s.ball(
            [x + 0.2, 1.0, 0.0],
            [0.09, 0.3, 0.05],
            [0xc8dce4, 0xe87848][usize::from(knot % 3 == 0)],
        );
    }
}

/// All roof, with crossed horns over its gable.
pub fn longhouse(s: &mut Sculpt) {
    s.block([0.0, -1.5, 0.0], [9.0, 2.2, 14.0], 0x68748c);
    s.at([0.0; 3], 90.0, |s| roof(s, [13.2, 7.0, 8.8], 0.7, 0x7a4a30, SNOW));
    s.around(2, |s, _| {
        for side in [-1.0, 1.0] {
            s.rod(([4.9 * side, 0.0, -7.2], 0.26), ([-side, 9.4, -7.2], 0.2), 0xa8382c);
            s.rod(([-side, 9.4, -7.2], 0.2), ([-1.9 * side, 9.2, -7.2], 0.04), 0xf0c050);
            window(s, [2.0 * side, 1.5, -6.62], 0xa8382c);
        }
        s.block([0.0, 3.5, -6.7], [5.2, 0.3, 0.3], TIMBER);
        s.turned([0.0, 4.9, -6.55], [-90.0, 0.0, 0.0], |s| {
            s.lathe([0.0; 3], 8, &[(0.85, 0.0), (0.85, 0.12)], TIMBER);
            s.lathe([0.0; 3], 8, &[(0.65, 0.0), (0.65, 0.18)], lamplight());
        });
    });
    s.at([0.0, 0.4, 0.0], 0.0, |s| door(s, -6.7, 0xa8382c));
}

/// An open timber tower with a signal fire.
pub fn beacon(s: &mut Sculpt) {
    s.taper([0.0, -1.0, 0.0], [4.4, 2.2, 4.4], [4.0, 4.0], 0x68748c);
    s.around(4, |s, _| {
        s.rod(([1.8, 1.0, 1.8], 0.22), ([1.1, 6.0, 1.1], 0.17), TIMBER);
        for side in [-1.0, 1.0] {
            s.rod(([1.75 * side, 1.3, 1.75], 0.09), ([-1.2 * side, 5.4, 1.2], 0.09), PLANK);
        }
    });
    s.block([0.0, 5.8, 0.0], [3.6, 0.3, 3.6], PLANK);
    s.taper([0.0, 6.1, 0.0], [3.7, 0.14, 3.7], [3.3, 3.3], SNOW);
    s.lathe([0.0, 6.2, 0.0], 8, &[(0.5, 0.0), (1.15, 0.7)], IRON);
    s.around(5, |s, _| s.at([0.45, 6.8, 0.0], 0.0, flame));
    s.at([0.0, 7.3, 0.0], 0.0, flame);
}

pub fn totem(s: &mut Sculpt) {
    for (tier, colour) in [0xa8382c, 0x2f6f8c, 0x8a6240].into_iter().enumerate() {
        let y = 1.25 * tier as f32 - 0.2;
        s.lathe([0.0, y, 0.0], 6, &[(0.36, 0.0), (0.48, 0.5), (0.38, 1.25)], colour);
        s.taper([0.0, y + 0.35, -0.48], [0.2, 0.35, 0.4], [0.08, 0.1], 0xf0c050);
        [-0.17, 0.17]
            .into_iter()
            .for_each(|x| s.block([x, y + 0.8, -0.36], [0.16, 0.14, 0.1], SNOW));
    }
    for side in [-1.0, 1.0] {
        s.rod(([0.2 * side, 3.5, 0.0], 0.09), ([0.9 * side, 4.0, 0.0], 0.07), PALE_STONE);
        s.rod(([0.9 * side, 4.0, 0.0], 0.07), ([1.0 * side, 4.8, 0.0], 0.02), PALE_STONE);
        s.rod(([0.55 * side, 3.75, 0.0], 0.06), ([0.45 * side, 4.5, 0.0], 0.02), PALE_STONE);
    }
}

/// A bottle kiln, bound with iron.
pub fn smelter(s: &mut Sculpt) {
    let fire = Tint::from(0xff7a1c).glowing(2.4);
    s.lathe(
        [0.0, -1.0, 0.0],
        10,
        &[(3.3, 0.0), (3.1, 3.4), (2.5, 5.4), (1.2, 7.4), (0.95, 10.6)],
        0x8a6a62,
    );
    for (radius, y) in [(3.22, 1.0), (3.12, 2.4), (2.56, 4.3), (1.28, 6.4), (1.2, 9.3)] {
        s.lathe([0.0, y, 0.0], 10, &[(radius, 0.0), (radius - 0.04, 0.32)], IRON);
    }
    s.lathe([0.0, 9.6, 0.0], 10, &[(0.9, 0.0), (0.7, 0.25)], fire);
    s.around(5, |s, _| {
        s.block([0.0, 0.0, -2.95], [1.7, 2.1, 0.6], IRON);
        s.taper([0.0, 0.25, -3.0], [1.25, 1.55, 0.56], [0.7, 0.56], fire);
        s.block([0.0, 3.3, -2.65], [0.28, 0.6, 0.3], fire);
    });
}

pub fn anvil(s: &mut Sculpt) {
    s.lathe([0.0, -0.3, 0.0], 6, &[(0.85, 0.0), (0.7, 0.75)], 0x4a4150);
    s.taper([0.0, 0.45, 0.0], [0.9, 0.35, 0.6], [0.4, 0.3], IRON);
    s.taper([0.0, 0.8, 0.0], [0.6, 0.3, 0.4], [1.2, 0.5], 0x7a7a8c);
    s.rod(([0.55, 0.98, 0.0], 0.14), ([1.15, 1.05, 0.0], 0.01), 0x7a7a8c);
    s.block([0.0, 1.1, 0.0], [0.75, 0.05, 0.14], Tint::from(0xffa030).glowing(2.6));
}

/// Flat-roofed and domed, with an awning.
pub fn adobe(s: &mut Sculpt) {
    s.taper([0.0, -1.0, 0.0], [6.1, 4.6, 6.1], [5.6, 5.6], 0xf0d8b0);
    s.around(4, |s, _| {
        for x in [-2.0, -1.0, 0.0, 1.0, 2.0] {
            s.rod(([x, 3.0, -2.6], 0.1), ([x, 3.0, -3.3], 0.1), TIMBER);
        }
        s.taper([2.5, 3.6, 2.5], [0.6, 0.6, 0.6], [0.2, 0.2], 0xf0d8b0);
        [-1.8, 1.8].into_iter().for_each(|x| s.block([x, 1.4, -2.85], [0.5, 0.9, 0.2], 0x4a3428));
    });
    s.lathe([0.0, 3.6, 0.0], 10, &[(2.0, 0.0), (2.0, 0.5)], SANDSTONE);
    s.lathe(
        [0.0, 4.1, 0.0],
        10,
        &[(1.9, 0.0), (2.1, 0.7), (1.6, 1.6), (0.5, 2.4), (0.0, 3.2)],
        TURQUOISE,
    );
    s.block([0.0, 0.0, -2.95], [1.3, 2.2, 0.3], 0x4a3428);
    s.turned([0.0, 2.55, -3.7], [-14.0, 0.0, 0.0], |s| {
        s.block([0.0; 3], [3.0, 0.06, 1.7], 0xc8503c)
    });
}

/// A seated king, with a sun for a crown.
pub fn colossus(s: &mut Sculpt) {
    s.taper([0.0, -1.0, 0.0], [5.0, 2.0, 6.0], [4.8, 5.8], 0xb9854a);
    s.block([0.0, 1.0, 0.9], [4.0, 2.4, 3.4], 0xc4935a);
    s.taper([0.0, 3.4, 1.3], [2.2, 3.2, 1.6], [3.4, 1.8], SANDSTONE);
    for side in [-1.0, 1.0] {
        s.taper([0.75 * side, 1.0, -1.6], [1.1, 2.6, 1.5], [1.2, 1.2], SANDSTONE);
        s.block([0.75 * side, 3.0, -0.4], [1.25, 1.0, 3.4], SANDSTONE);
        s.rod(([1.85 * side, 6.1, 1.3], 0.55), ([1.7 * side, 4.3, 0.9], 0.45), SANDSTONE);
        s.rod(([1.7 * side, 4.3, 0.9], 0.45), ([0.9 * side, 4.2, -1.5], 0.35), SANDSTONE);
        s.block([0.3 * side, 7.5, 0.42], [0.32, 0.13, 0.1], Tint::from(TURQUOISE).glowing(1.6));
    }
    s.block([0.0, 6.6, 1.15], [1.35, 1.6, 1.4], SANDSTONE);
    s.taper([0.0, 6.3, 1.6], [3.0, 2.3, 1.1], [1.6, 1.5], TURQUOISE);
    s.turned([0.0, 9.6, 1.7], [-90.0, 0.0, 0.0], |s| {
        s.lathe([0.0; 3], 12, &[(1.15, 0.0), (1.15, 0.3)], Tint::from(0xffc83c).glowing(0.8))
    });
}

pub fn observatory(s: &mut Sculpt) {
    s.lathe([0.0, -1.5, 0.0], 10, &[(3.3, 0.0), (3.0, 4.8), (3.3, 5.0), (3.3, 5.3)], 0x8f9ab0);
    s.lathe([0.0, 3.8, 0.0], 10, &[(3.0, 0.0), (2.7, 1.3), (1.6, 2.5), (0.0, 3.0)], 0x7cc8c0);
    s.rod(([0.0, 4.8, 0.0], 0.42), ([0.0, 8.0, -4.2], 0.62), 0xf0c050);
    s.ball([0.0, 8.05, -4.25], [0.5; 3], Tint::from(0x9cffe0).glowing(2.0));
    s.around(5, |s, _| s.at([0.0; 3], 36.0, |s| window(s, [0.0, 1.5, -2.96], 0x52689c)));
    door(s, -3.05, 0x52689c);
}

/// A string of pennants between two poles, 12 m apart.
pub fn bunting(s: &mut Sculpt) {
    const COLOURS: [u32; 4] = [0xd8483c, 0xf4c43c, 0x3f8ac8, 0xf6ecd8];
    let hang = |x: f32| 4.1 + 0.9 * (x / 6.0).powi(2);
    for x in [-6.0, 6.0] {
        s.rod(([x, -0.5, 0.0], 0.09), ([x, 5.2, 0.0], 0.06), TIMBER);
    }
    for pennant in 0..16_u8 {
        let [from, to] = [0.0, 0.75].map(|along| 0.75 * f32::from(pennant) - 6.0 + along);
        let tip = [from.midpoint(to), hang(from.midpoint(to)) - 0.62, 0.3 * (s.roll() - 0.5)];
        s.rod(([from, hang(from), 0.0], 0.02), ([to, hang(to), 0.0], 0.02), ROPE);
        s.sheet(
            [[from + 0.1, hang(from), 0.0], tip, [to - 0.1, hang(to), 0.0]],
            COLOURS[usize::from(pennant % 4)],
        );
    }
}

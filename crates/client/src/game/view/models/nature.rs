use super::palette::{BARK, SNOW, STONE};
use crate::game::sculpt::{Sculpt, Tint};

pub fn broadleaf(s: &mut Sculpt, [dark, light]: [u32; 2]) {
    s.lathe([0.0, -0.6, 0.0], 6, &[(0.7, 0.0), (0.4, 1.1), (0.3, 3.6)], BARK);
    s.around(3, |s, index| {
        let lift = 0.35 * f32::from(index);
        s.rod(([0.0, 2.2, 0.0], 0.2), ([1.3, 3.6 + lift, 0.0], 0.1), BARK);
        s.blob([1.35, 3.9 + lift, 0.0], [1.55, 1.25, 1.55], dark);
    });
    s.blob([0.1, 5.3, 0.0], [1.8, 1.45, 1.8], light);
}

pub fn birch(s: &mut Sculpt) {
    s.rod(([0.0, -0.5, 0.0], 0.22), ([0.15, 4.6, 0.0], 0.13), 0xe8e4d8);
    for height in [0.7, 1.5, 2.4] {
        s.lathe([0.03 * height, height, 0.0], 6, &[(0.21, 0.0), (0.2, 0.1)], 0x4a4640);
    }
    s.blob([0.2, 5.2, 0.0], [1.25, 1.9, 1.25], 0xa6c84e);
    s.blob([-0.6, 3.9, 0.4], [0.9, 1.1, 0.9], 0x8ab848);
}

pub fn conifer(s: &mut Sculpt, snowy: bool) {
    s.rod(([0.0, -0.8, 0.0], 0.42), ([0.0, 2.4, 0.0], 0.28), BARK);
    for (tier, (radius, height)) in
        [(2.2, 1.7), (1.75, 3.2), (1.3, 4.7), (0.85, 6.1)].into_iter().enumerate()
    {
        s.at([0.0, height, 0.0], 25.0 * tier as f32, |s| {
            s.lathe(
                [0.0; 3],
                7,
                &[(radius, 0.0), (0.0, 2.5)],
                if snowy { 0x2f6462 } else { 0x2c6a44 },
            );
            if snowy {
                s.lathe([0.0, 0.5, 0.0], 7, &[(radius * 0.86, 0.0), (0.0, 2.1)], SNOW);
            }
        });
    }
}

pub fn elder_tree(s: &mut Sculpt) {
    s.lathe([0.0, -1.0, 0.0], 7, &[(1.7, 0.0), (1.15, 2.0), (0.9, 7.0), (1.05, 11.5)], 0x5f4634);
    s.around(5, |s, index| {
        let lift = f32::from(index % 3);
        s.rod(([0.6, 1.2, 0.0], 0.5), ([2.3, -0.4, 0.0], 0.25), 0x55422f);
        s.rod(([0.3, 8.0, 0.0], 0.5), ([3.4, 11.0 + lift, 0.0], 0.2), 0x5f4634);
        s.blob(
            [3.4, 11.8 + lift, 0.0],
            [3.1, 1.9, 3.1],
            [0x2f7244, 0x3f8a48][usize::from(index % 2)],
        );
    });
    s.blob([0.0, 14.2, 0.0], [3.6, 2.2, 3.6], 0x58a04e);
    s.blob([0.7, 2.6, 0.5], [0.6, 1.1, 0.6], 0x4f8340);
}

pub fn dead_tree(s: &mut Sculpt) {
    const WOOD: u32 = 0x4a4048;
    s.rod(([0.0, -0.6, 0.0], 0.5), ([0.25, 2.2, 0.1], 0.3), WOOD);
    s.rod(([0.25, 2.1, 0.1], 0.3), ([-0.2, 5.2, 0.0], 0.05), WOOD);
    s.around(4, |s, index| {
        let height = 1.8 + 0.65 * f32::from(index);
        let elbow = [1.3 - 0.15 * f32::from(index), height + 0.7, 0.2];
        s.rod(([0.0, height, 0.0], 0.17), (elbow, 0.1), WOOD);
        s.rod((elbow, 0.1), ([elbow[0] + 0.2, height + 1.9, -0.2], 0.01), WOOD);
        s.rod((elbow, 0.07), ([elbow[0] + 0.9, height + 0.8, 0.5], 0.01), WOOD);
    });
}

pub fn palm(s: &mut Sculpt) {
    let joint = |index: u8| [0.05 * f32::from(index * index), 1.15 * f32::from(index) - 0.4, 0.0];
    for index in 0..5 {
        s.rod((joint(index), 0.2), (joint(index + 1), 0.26), 0x9a7448);
    }
    s.at(joint(5), 0.0, |s| {
        s.around(8, |s, index| {
            let (rise, green) = if index % 2 == 0 { (0.9, 0x5fb04c) } else { (0.35, 0x3f9444) };
            for side in [-0.5, 0.5] {
                s.sheet([[0.0; 3], [1.4, rise - 0.25, side], [1.5, rise, 0.0]], green);
                s.sheet(
                    [[1.4, rise - 0.25, side], [3.0, rise - 1.2, 0.0], [1.5, rise, 0.0]],
                    green,
                );
            }
        });
        s.around(3, |s, _| s.ball([0.28, -0.2, 0.0], [0.2; 3], 0x5e4129));
    });
}

pub fn cactus(s: &mut Sculpt) {
    const GREEN: u32 = 0x5a9456;
    s.lathe([0.0, -0.4, 0.0], 7, &[(0.36, 0.0), (0.42, 3.0), (0.2, 3.45)], GREEN);
    for (side, height) in [(1.0, 1.2), (-1.0, 1.7)] {
        s.rod(([0.0, height, 0.0], 0.22), ([0.9 * side, height + 0.15, 0.0], 0.22), GREEN);
        s.lathe([0.85 * side, height, 0.0], 6, &[(0.22, 0.0), (0.25, 0.9), (0.1, 1.15)], GREEN);
    }
    s.ball([0.0, 3.1, 0.0], [0.17; 3], 0xf06a8c);
}

pub fn bush(s: &mut Sculpt) {
    s.blob([0.0, 0.35, 0.0], [0.85, 0.65, 0.85], 0x468a40);
    s.blob([0.7, 0.2, 0.3], [0.55, 0.45, 0.55], 0x62a648);
    s.around(4, |s, _| {
        s.lathe([0.58, 0.68, 0.0], 4, &[(0.0, 0.0), (0.09, 0.08), (0.0, 0.16)], 0xf05a6a)
    });
}

pub fn fern(s: &mut Sculpt) {
    s.around(7, |s, index| {
        let height = 0.7 + 0.15 * f32::from(index % 3);
        s.sheet([[0.0; 3], [0.7, height, -0.24], [0.7, height, 0.24]], 0x4f9c4b);
        s.sheet([[0.7, height, -0.24], [1.55, height - 0.3, 0.0], [0.7, height, 0.24]], 0x6cb85a);
    });
}

pub fn mushrooms(s: &mut Sculpt) {
    for (x, z, size) in [(0.0, 0.0, 1.0), (0.75, 0.35, 0.5), (-0.45, 0.6, 0.35)] {
        s.lathe([x, -0.2, z], 6, &[(0.26 * size, 0.0), (0.16 * size, 0.2 + 1.3 * size)], 0xe4dcc8);
        s.lathe(
            [x, 1.2 * size, z],
            8,
            &[(0.75 * size, 0.0), (0.85 * size, 0.1 * size)],
            Tint::from(0x8cf0f0).glowing(1.6),
        );
        s.lathe(
            [x, 1.3 * size, z],
            8,
            &[(0.9 * size, 0.0), (0.6 * size, 0.4 * size), (0.0, 0.55 * size)],
            0x5a6ad0,
        );
    }
}

pub fn boulder(s: &mut Sculpt) {
    s.blob([0.0, 0.45, 0.0], [1.35, 1.15, 1.15], STONE);
    s.blob([1.1, 0.1, 0.6], [0.55, 0.45, 0.6], 0x85837f);
}

pub fn sandstone(s: &mut Sculpt) {
    for (layer, (radius, colour)) in
        [(1.35, 0xb5763f), (1.0, 0xd49a5c), (1.2, 0xbf8048), (0.85, 0xe0ae70)]
            .into_iter()
            .enumerate()
    {
        let layer = layer as f32;
        s.at([0.08 * layer, 0.75 * layer - 0.5, 0.0], 21.0 * layer, |s| {
            s.lathe([0.0; 3], 6, &[(radius, 0.0), (radius * 0.9, 0.8)], colour)
        });
    }
}

pub fn basalt(s: &mut Sculpt) {
    s.lathe([0.0, -1.0, 0.0], 6, &[(0.65, 0.0), (0.58, 6.0)], 0x3c3542);
    s.around(5, |s, _| {
        let height = 1.8 + 3.0 * s.roll();
        s.lathe([0.85, -1.0, 0.0], 6, &[(0.5, 0.0), (0.46, height)], 0x4a4150);
    });
}

pub fn ice_crystal(s: &mut Sculpt) {
    let shard = |s: &mut Sculpt, size: f32| {
        s.lathe(
            [0.0, -0.4, 0.0],
            5,
            &[(0.3 * size, 0.0), (0.42 * size, 2.1 * size), (0.0, 3.0 * size)],
            Tint::from(0x8cd4ff).glowing(0.35),
        );
    };
    shard(s, 1.0);
    s.around(4, |s, index| {
        s.turned([0.35, 0.0, 0.0], [0.0, 0.0, -30.0], |s| shard(s, 0.45 + 0.08 * f32::from(index)))
    });
}

pub fn ember_vent(s: &mut Sculpt) {
    s.lathe([0.0, -0.5, 0.0], 7, &[(1.4, 0.0), (0.85, 0.9), (0.55, 1.6)], 0x352e38);
    s.blob([0.0, 1.1, 0.0], [0.46, 0.22, 0.46], Tint::from(0xff7a1e).glowing(2.4));
    s.around(3, |s, _| {
        s.rod(
            ([0.5, 1.05, 0.0], 0.09),
            ([1.02, 0.05, 0.15], 0.04),
            Tint::from(0xf0480e).glowing(1.8),
        )
    });
}

pub fn cloud(s: &mut Sculpt) {
    for (x, z, size) in
        [(0.0, 0.0, 2.6), (-3.0, 0.5, 1.9), (2.9, -0.4, 2.0), (0.8, 2.0, 1.6), (-5.0, 0.0, 1.1)]
    {
        s.blob(
            [x, 0.3 * size, z],
            [1.2 * size, 0.65 * size, size],
            Tint::from(0xfff4f0).glowing(0.7),
        );
    }
}

/// Its lawn is at its foot, and the rock hangs below.
pub fn floating_rock(s: &mut Sculpt) {
    s.lathe([0.0, -5.5, 0.0], 7, &[(0.0, 0.0), (1.2, 1.8), (2.6, 3.9), (3.2, 5.1)], 0xa898a8);
    s.lathe([0.0, -0.4, 0.0], 7, &[(3.35, 0.0), (3.2, 0.35), (0.0, 0.5)], 0x8cc05c);
    s.rod(([1.7, -1.5, 0.8], 0.9), ([2.0, -4.0, 1.0], 0.0), 0x988898);
    broadleaf(s, [0xec92b4, 0xf8bcd0]);
}

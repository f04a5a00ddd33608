//! Stonework, old and new.

use super::palette::{IRON, PALE_STONE, SNOW, STONE};
use crate::game::sculpt::{Sculpt, Tint};

const SANDSTONE: u32 = 0xdcc09a;
const GRIM: u32 = 0x77728c;

pub fn stairs(s: &mut Sculpt) {
    for step in 0..10_u8 {
        let (top, z) = (0.3 * f32::from(step + 1), 0.7 * f32::from(step) - 3.15);
        s.block(
            [0.0, -2.0, z],
            [4.0, top + 2.0, 0.7],
            if step % 2 == 0 { 0x8f9ab0 } else { 0x9ea8bc },
        );
        for x in [-1.7, 1.7] {
            s.taper([x, top, z], [0.6, 0.08, 0.7], [0.4, 0.6], SNOW);
        }
    }
}

pub fn terrace(s: &mut Sculpt) {
    s.block([0.0, -3.0, 0.0], [11.8, 5.7, 11.8], 0x76829a);
    s.block([0.0, 2.7, 0.0], [12.0, 0.3, 12.0], 0xb4bed0);
    s.around(4, |s, _| {
        for x in [-5.5, -2.6, 2.6] {
            s.taper([x, -1.0, 5.75], [1.0, 3.7, 0.9], [0.8, 0.5], 0x8f9ab0);
        }
    });
}

fn pillar(s: &mut Sculpt, [x, z]: [f32; 2], drums: u8, radius: f32, colour: u32) {
    s.block([x, -1.0, z], [radius * 2.5, 1.4, radius * 2.5], colour);
    for drum in 0..drums {
        let profile = [(radius - 0.04, 0.0), (radius, 0.08), (radius, 1.12), (radius - 0.04, 1.2)];
        s.lathe([x, 0.4 + 1.2 * f32::from(drum), z], 8, &profile, colour);
    }
}

pub fn column(s: &mut Sculpt) {
    pillar(s, [0.0; 2], 4, 0.55, SANDSTONE);
    s.lathe([0.0, 4.5, 0.0], 8, &[(0.58, 0.0), (0.58, 0.3)], 0x3fa0a8);
    s.taper([0.0, 5.2, 0.0], [1.05, 0.55, 1.05], [1.55, 1.55], SANDSTONE);
}

pub fn broken_column(s: &mut Sculpt) {
    pillar(s, [0.0; 2], 1, 0.55, SANDSTONE);
    s.turned([0.0, 1.5, 0.0], [7.0, 0.0, 9.0], |s| {
        s.lathe([0.0; 3], 8, &[(0.54, 0.0), (0.54, 0.6), (0.2, 0.9)], SANDSTONE)
    });
    s.blob([1.0, 0.1, 0.5], [0.45, 0.3, 0.35], SANDSTONE);
}

pub fn arch(s: &mut Sculpt) {
    for x in [-2.6, 2.6] {
        pillar(s, [x, 0.0], 4, 0.66, SANDSTONE);
    }
    s.block([0.0, 5.2, 0.0], [7.0, 0.9, 1.5], SANDSTONE);
    s.block([0.0, 5.5, 0.0], [7.04, 0.25, 1.54], 0x3fa0a8);
    s.taper([-0.6, 6.1, 0.0], [6.0, 0.5, 1.5], [6.4, 1.9], 0xc9a878);
    s.turned([0.0, 5.7, 0.85], [-90.0, 0.0, 0.0], |s| {
        s.lathe([0.0; 3], 10, &[(0.65, 0.0), (0.65, 1.7)], 0xf0c050)
    });
}

pub fn wall(s: &mut Sculpt) {
    s.block([0.0, -1.5, 0.0], [6.0, 1.6, 1.05], STONE);
    for course in 0..5_u8 {
        for stone in 0..[5, 4, 4, 2, 1_u8][usize::from(course)] {
            let x = 1.2 * f32::from(stone) - 2.4 + 0.6 * f32::from(course % 2);
            let (depth, colour) =
                (0.85 + 0.15 * s.roll(), if s.roll() < 0.5 { 0xaaa092 } else { 0x968e88 });
            s.block([x, 0.1 + 0.62 * f32::from(course), 0.0], [1.15, 0.6, depth], colour);
        }
    }
}

pub fn pyramid(s: &mut Sculpt) {
    for tier in 0..6_u8 {
        let (side, y) = (24.0 - 3.7 * f32::from(tier), 2.3 * f32::from(tier) - 0.6);
        s.taper(
            [0.0, y, 0.0],
            [side, 2.3, side],
            [side - 1.2; 2],
            if tier % 2 == 0 { 0xe0bd84 } else { 0xd2aa6e },
        );
    }
    s.taper([0.0, 13.2, 0.0], [3.6, 2.8, 3.6], [0.0; 2], Tint::from(0xffcf4a).glowing(0.8));
    s.taper([0.0, 0.0, -10.6], [5.0, 4.6, 3.0], [4.2, 3.0], SANDSTONE);
    s.block([0.0, 3.7, -10.6], [4.5, 0.35, 3.1], 0x3fa0a8);
    s.taper([0.0, 0.0, -10.7], [2.4, 3.2, 2.9], [1.9, 2.9], 0x3a281c);
}

pub fn gravestone(s: &mut Sculpt) {
    s.turned([0.0, -0.3, 0.0], [6.0, 0.0, 5.0], |s| {
        s.block([0.0; 3], [0.85, 1.3, 0.24], GRIM);
        s.taper([0.0, 1.3, 0.0], [0.85, 0.28, 0.24], [0.35, 0.24], GRIM);
        s.block([0.0, 0.75, 0.0], [0.08, 0.55, 0.27], IRON);
        s.block([0.0, 1.05, 0.0], [0.36, 0.08, 0.27], IRON);
    });
    s.blob([0.0, 0.0, -0.9], [0.45, 0.16, 0.8], 0x4a4452);
}

pub fn gate(s: &mut Sculpt) {
    let ghostlight = Tint::from(0x7cffbc).glowing(2.0);
    for side in [-1.0, 1.0] {
        s.taper([4.0 * side, -1.5, 0.0], [2.6, 3.0, 2.6], [2.3, 2.3], 0x5e5a72);
        s.taper([4.0 * side, 1.5, 0.0], [2.0, 6.5, 2.0], [1.7, 1.7], GRIM);
        s.taper([4.0 * side, 8.0, 0.0], [2.3, 3.2, 2.3], [0.0; 2], 0x4a465e);
        s.taper([4.0 * side, 4.0, 0.0], [0.35, 1.6, 1.95], [0.1, 1.9], ghostlight);
        s.rod(([3.5 * side, 6.0, 0.0], 0.7), ([1.9 * side, 8.1, 0.0], 0.6), GRIM);
        s.rod(([2.1 * side, 7.9, 0.0], 0.6), ([0.0, 9.1, 0.0], 0.55), GRIM);
    }
    for bar in -4..=4_i8 {
        s.rod(
            ([0.62 * f32::from(bar), 8.8 - 0.35 * f32::from(bar.abs()), 0.0], 0.08),
            ([0.62 * f32::from(bar), 5.2, 0.0], 0.03),
            IRON,
        );
    }
    s.lathe([0.0, 9.5, 0.0], 4, &[(0.0, 0.0), (0.55, 0.8), (0.0, 1.8)], ghostlight);
}

pub fn shrine(s: &mut Sculpt) {
    const MARBLE: u32 = 0xf4ece0;
    let dawn = Tint::from(0xffd27a).glowing(2.2);
    let foot = |index: u8| ((f32::from(index) - 2.0) * 0.72).sin_cos();
    for index in 0..5 {
        let (x, z) = foot(index);
        pillar(s, [4.0 * x, 4.0 * z], 3, 0.36, MARBLE);
        s.taper([4.0 * x, 4.0, 4.0 * z], [0.7, 0.35, 0.7], [1.0, 1.0], 0xf0c050);
        if index < 4 {
            let (next_x, next_z) = foot(index + 1);
            s.rod(
                ([4.0 * x, 4.65, 4.0 * z], 0.42),
                ([4.0 * next_x, 4.65, 4.0 * next_z], 0.42),
                MARBLE,
            );
        }
    }
    s.lathe(
        [0.0, -0.5, 0.0],
        8,
        &[(1.25, 0.0), (1.15, 0.8), (0.7, 0.85), (0.55, 1.6), (0.95, 1.9)],
        PALE_STONE,
    );
    s.ball([0.0, 2.9, 0.0], [0.55; 3], dawn);
    for ray in 0..12_u8 {
        let length = if ray % 2 == 0 { 0.75 } else { 0.45 };
        s.turned([0.0, 2.9, 0.0], [0.0, 0.0, 30.0 * f32::from(ray)], |s| {
            s.taper([0.0, 0.72, 0.0], [0.24, length, 0.1], [0.0; 2], dawn)
        });
    }
}

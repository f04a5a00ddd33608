use super::palette::{IRON, PALE_STONE, PLANK, SNOW, STONE, TIMBER, lamplight};
use crate::game::sculpt::{Sculpt, Tint};

const PLASTER: u32 = 0xf2e6cc;

/// A roof of overlapping courses, with its ridge along x, over a gable of the wall's colour.
pub(super) fn roof(
    s: &mut Sculpt,
    [width, rise, depth]: [f32; 3],
    eaves: f32,
    wall: u32,
    tiles: u32,
) {
    s.taper([0.0, eaves, 0.0], [width, rise, depth], [width, 0.0], wall);
    let (slope, length) = (rise.atan2(depth / 2.0).to_degrees(), rise.hypot(depth / 2.0) + 0.6);
    s.around(2, |s, _| {
        s.turned([0.0, eaves + rise, 0.0], [slope, 0.0, 0.0], |s| {
            for course in [0.0, 1.0, 2.0, 3.0] {
                s.block(
                    [0.0, -0.02, (course + 0.5) * length / 4.0],
                    [width + 0.9, 0.3 - 0.055 * course, length / 4.0],
                    tiles,
                );
            }
        });
    });
    s.block([0.0, eaves + rise + 0.05, 0.0], [width + 1.0, 0.3, 0.4], TIMBER);
}

/// One storey of plaster between posts and beams.
fn storey(s: &mut Sculpt, [width, height, depth]: [f32; 3], floor: f32) {
    s.block([0.0, floor, 0.0], [width, height, depth], PLASTER);
    for y in [floor, floor + height - 0.2] {
        s.block([0.0, y, 0.0], [width + 0.12, 0.22, depth + 0.12], TIMBER);
    }
    for (x, z) in [-0.5, -0.17, 0.17, 0.5].into_iter().flat_map(|x| [(x, -0.5), (x, 0.5)]) {
        s.block([x * width, floor, z * depth], [0.24, height, 0.24], TIMBER);
    }
}

/// On a wall that faces −z.
pub(super) fn window(s: &mut Sculpt, [x, y, z]: [f32; 3], shutters: u32) {
    s.block([x, y - 0.1, z], [0.95, 1.15, 0.14], TIMBER);
    s.block([x, y, z], [0.72, 0.95, 0.18], Tint::from(0xffd588).glowing(0.9));
    s.block([x, y, z], [0.07, 0.95, 0.22], TIMBER);
    s.block([x, y + 0.45, z], [0.72, 0.07, 0.22], TIMBER);
    for side in [-0.64, 0.64] {
        s.block([x + side, y - 0.05, z], [0.32, 1.05, 0.12], shutters);
    }
}

pub fn door(s: &mut Sculpt, z: f32, colour: u32) {
    s.block([0.0, 0.0, z], [1.55, 2.45, 0.2], TIMBER);
    s.block([0.0, 0.0, z], [1.2, 2.25, 0.28], colour);
    s.block([0.38, 1.1, z], [0.1, 0.1, 0.4], 0xf0c050);
    s.block([0.0, -0.6, z - 0.3], [1.9, 0.78, 0.7], PALE_STONE);
}

/// Windows either side of the middle on the long walls, and one in each end wall.
fn windows(s: &mut Sculpt, [width, depth]: [f32; 2], y: f32, shutters: u32) {
    s.around(2, |s, _| {
        for side in [-1.0, 1.0] {
            window(s, [side * width * 0.335, y, -depth / 2.0], shutters);
        }
        s.at([0.0; 3], 90.0, |s| window(s, [0.0, y, -width / 2.0], shutters));
    });
}

fn chimney(s: &mut Sculpt, [x, y, z]: [f32; 3], colour: u32) {
    s.block([x, y, z], [0.8, 2.8, 0.8], colour);
    s.block([x, y + 2.8, z], [1.05, 0.25, 1.05], 0x6a6660);
}

pub fn cottage(s: &mut Sculpt) {
    s.block([0.0, -1.5, 0.0], [7.0, 2.1, 5.0], STONE);
    storey(s, [6.7, 2.6, 4.7], 0.6);
    roof(s, [6.7, 2.3, 4.7], 3.2, PLASTER, 0xc25a3c);
    windows(s, [6.7, 4.7], 1.45, 0x4f8a6a);
    door(s, -2.45, 0x4f8a6a);
    chimney(s, [2.0, 3.7, 0.9], STONE);
    for x in [-2.25, 2.25] {
        s.block([x, 1.05, -2.55], [1.1, 0.26, 0.34], PLANK);
        s.blob([x, 1.38, -2.56], [0.55, 0.16, 0.18], 0xf0788c);
    }
}

pub fn townhouse(s: &mut Sculpt) {
    s.block([0.0, -1.5, 0.0], [5.8, 4.4, 5.8], PALE_STONE);
    s.block([0.0, -1.5, 0.0], [6.0, 2.1, 6.0], STONE);
    storey(s, [6.4, 2.7, 6.4], 2.9);
    s.at([0.0; 3], 90.0, |s| roof(s, [6.4, 3.3, 6.4], 5.6, PLASTER, 0x52689c));
    windows(s, [5.8, 5.8], 1.2, 0xb5533c);
    windows(s, [6.4, 6.4], 3.8, 0xb5533c);
    s.around(2, |s, _| window(s, [0.0, 6.3, -3.2], 0xb5533c));
    door(s, -2.95, 0xb5533c);
    chimney(s, [1.6, 6.6, 1.2], 0xa8624a);
}

pub fn cabin(s: &mut Sculpt) {
    s.block([0.0, -1.5, 0.0], [6.6, 4.6, 4.6], TIMBER);
    for log in 0..7_u8 {
        let y = 0.2 + 0.44 * f32::from(log);
        s.around(2, |s, _| {
            s.rod(([-3.7, y, 2.2], 0.25), ([3.7, y, 2.2], 0.25), 0x8a6240);
            s.rod(([3.2, y + 0.2, -2.7], 0.25), ([3.2, y + 0.2, 2.7], 0.25), 0x7a5638);
        });
    }
    roof(s, [6.6, 2.6, 5.0], 3.1, 0x7a5638, SNOW);
    windows(s, [6.85, 4.85], 1.3, 0xb03c3c);
    door(s, -2.42, 0xb03c3c);
    chimney(s, [-2.0, 3.9, 0.8], 0x68748c);
}

pub fn lodge(s: &mut Sculpt) {
    s.lathe([0.0, -1.5, 0.0], 8, &[(3.2, 0.0), (3.0, 2.0), (2.85, 4.9)], 0xc9a878);
    s.around(8, |s, _| {
        s.at([0.0; 3], 22.5, |s| s.rod(([0.0, -0.3, 3.1], 0.22), ([0.0, 3.4, 2.85], 0.16), TIMBER))
    });
    for (radius, y, colour) in [(4.2, 3.0, 0x4a7c3c), (3.1, 4.1, 0x5c9446), (1.9, 5.3, 0x70a850)] {
        s.lathe(
            [0.0, y, 0.0],
            8,
            &[(radius, 0.0), (radius - 0.1, 0.25), (0.0, radius * 0.75 + 0.8)],
            colour,
        );
    }
    for degrees in [45.0, -45.0, 135.0, -135.0] {
        s.at([0.0; 3], degrees, |s| window(s, [0.0, 1.4, -2.76], 0x3f7a70));
    }
    door(s, -2.82, 0x3f7a70);
}

pub fn forge(s: &mut Sculpt) {
    let fire = Tint::from(0xff6a14).glowing(2.2);
    s.taper([0.0, -1.5, 0.0], [7.2, 4.9, 5.2], [6.7, 4.7], 0x6a5e66);
    roof(s, [6.7, 1.6, 4.7], 3.4, 0x584e58, 0x8a3c2c);
    s.taper([2.0, 3.2, 0.4], [2.0, 4.6, 2.0], [1.3, 1.3], 0x4a4150);
    s.block([2.0, 7.8, 0.4], [1.0, 0.12, 1.0], fire);
    s.block([0.0, 0.0, -2.5], [2.6, 2.5, 0.3], IRON);
    s.taper([0.0, 0.3, -2.52], [2.0, 1.8, 0.34], [1.4, 0.34], fire);
    for x in [-0.6, -0.2, 0.2, 0.6] {
        s.block([x, 0.2, -2.6], [0.08, 2.0, 0.3], IRON);
    }
    windows(s, [6.9, 4.9], 1.5, IRON);
    s.taper([-2.2, 0.0, -3.0], [0.7, 0.6, 0.5], [0.3, 0.25], IRON);
    s.taper([-2.2, 0.6, -3.0], [0.6, 0.3, 0.35], [1.2, 0.4], 0x5a5a68);
}

pub fn tower(s: &mut Sculpt) {
    s.taper([0.0, -1.5, 0.0], [5.6, 3.0, 5.6], [5.3, 5.3], STONE);
    s.taper([0.0, 1.5, 0.0], [5.1, 8.0, 5.1], [4.6, 4.6], PALE_STONE);
    s.block([0.0, 5.4, 0.0], [5.15, 0.3, 5.15], STONE);
    s.taper([0.0, 9.2, 0.0], [4.7, 0.6, 4.7], [5.5, 5.5], STONE);
    s.around(4, |s, _| {
        s.block([1.95, 9.8, 1.95], [0.7, 2.4, 0.7], PALE_STONE);
        window(s, [0.0, 3.4, -2.47], 0x52689c);
        s.turned([0.0, 7.4, -2.3], [-90.0, 0.0, 0.0], |s| {
            s.lathe([0.0; 3], 12, &[(1.25, 0.0), (1.25, 0.16)], 0xd8a840);
            s.lathe([0.0; 3], 12, &[(1.08, 0.0), (1.08, 0.2)], 0xfaf4e4);
            s.block([0.0, 0.2, 0.4], [0.1, 0.04, 0.9], IRON);
            s.block([-0.27, 0.2, 0.0], [0.6, 0.04, 0.12], IRON);
        });
    });
    s.lathe([0.0, 10.5, 0.0], 8, &[(0.95, 0.0), (0.6, 0.4), (0.45, 1.2), (0.0, 1.6)], 0xd8a840);
    s.taper([0.0, 12.2, 0.0], [6.0, 1.2, 6.0], [3.4, 3.4], 0x52689c);
    s.taper([0.0, 13.4, 0.0], [3.4, 3.8, 3.4], [0.0, 0.0], 0x5c74ac);
    s.ball([0.0, 17.3, 0.0], [0.25; 3], lamplight());
    door(s, -2.72, 0x52689c);
}

pub fn windmill(s: &mut Sculpt) {
    s.lathe([0.0, -2.0, 0.0], 8, &[(3.3, 0.0), (3.05, 3.2)], STONE);
    s.lathe([0.0, 1.2, 0.0], 8, &[(2.95, 0.0), (2.1, 7.4)], PLASTER);
    s.lathe([0.0, 8.5, 0.0], 8, &[(2.7, 0.0), (1.9, 1.6), (0.0, 2.8)], 0xc25a3c);
    s.rod(([0.0, 8.6, 0.0], 0.25), ([0.0, 8.6, -3.2], 0.25), TIMBER);
    s.around(4, |s, _| window(s, [0.0, 4.6, -2.36], 0x4f8a6a));
    door(s, -2.86, 0x4f8a6a);
}

/// They turn about z.
pub fn sails(s: &mut Sculpt) {
    for degrees in [0.0, 90.0, 180.0, 270.0] {
        s.turned([0.0; 3], [0.0, 0.0, degrees], |s| {
            s.block([0.0; 3], [0.2, 5.8, 0.2], TIMBER);
            s.block([0.75, 1.3, 0.0], [1.3, 4.3, 0.06], 0xfaf4e4);
        });
    }
}

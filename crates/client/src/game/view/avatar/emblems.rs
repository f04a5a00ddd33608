//! The shapes that each way of travelling draws round its traveller, and how each moves.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::game::{
    sculpt::{Sculpt, Tint, linear},
    view::route_style::RouteStyle,
};

pub(super) struct Emblem {
    pub shape: fn(&mut Sculpt),
    /// Whether it is see-through light, and not solid.
    pub is_light: bool,
    /// Radians a second, about each axis.
    pub spin: Vec3,
    /// Its height, its width and its tallness: while the traveller is all there, and once it has gone.
    pub poses: [[f32; 3]; 2],
}

const STILL: [[f32; 3]; 2] = [[0.0, 1.0, 1.0]; 2];

fn solid(shape: fn(&mut Sculpt), turn: f32, poses: [[f32; 3]; 2]) -> Emblem {
    Emblem { shape, is_light: false, spin: Vec3::Y * turn, poses }
}

/// A shaft of light that shoots up, and narrows as the traveller goes.
fn shaft(shape: fn(&mut Sculpt)) -> Emblem {
    Emblem { shape, is_light: true, spin: Vec3::Y, poses: [[0.0, 1.3, 0.02], [0.0, 0.75, 1.0]] }
}

pub(super) fn emblems(style: RouteStyle) -> Vec<Emblem> {
    let tumbling = |spin: Vec3, shape| Emblem {
        spin,
        ..solid(shape, 0.0, [[1.2, 1.0, 1.0], [1.5, 0.45, 0.45]])
    };
    match style {
        RouteStyle::Home => vec![shaft(|s| beam(s, 0x4488ff))],
        RouteStyle::Spell => vec![
            solid(star, 0.9, STILL),
            solid(runes, -2.4, [[0.1, 1.35, 1.0], [0.9, 1.0, 1.0]]),
            solid(runes, 3.0, [[0.1, 1.35, 1.0], [2.0, 0.8, 1.0]]),
            solid(runes, -3.6, [[0.1, 1.35, 1.0], [3.1, 0.55, 1.0]]),
            shaft(|s| beam(s, 0x9450ff)),
        ],
        RouteStyle::Station => vec![
            solid(leaves, 4.0, [[0.0, 1.3, 0.3], [0.0, 0.85, 1.15]]),
            solid(petals, -0.5, [[0.0, 1.0, 0.3], [0.0, 0.75, 1.6]]),
        ],
        RouteStyle::Obelisk => vec![
            solid(frames, 0.0, [[0.0, 1.3, 0.3], [0.0, 0.7, 1.3]]),
            solid(capstone, 1.2, [[3.6, 1.0, 1.0], [1.9, 1.3, 1.3]]),
        ],
        RouteStyle::Waystone => vec![
            solid(boulders, 2.6, [[0.0, 1.4, 1.0], [1.5, 0.7, 1.0]]),
            solid(chevrons, 0.0, [[0.0, 1.0, 0.4], [1.6, 1.0, 1.2]]),
        ],
        RouteStyle::Respawn => vec![
            Emblem { is_light: true, ..solid(rays, 0.5, [[0.0, 1.3, 0.4], [0.0, 1.0, 1.0]]) },
            solid(|s| hoop(s, 0.5, 0.05, glow(0xffd860)), 1.0, [[2.5, 1.0, 1.0], [3.4, 1.8, 1.0]]),
        ],
        RouteStyle::Return => vec![
            solid(dial, 0.0, [[0.1, 1.0, 1.0]; 2]),
            solid(hands, 3.2, [[0.14, 1.0, 1.0]; 2]),
            Emblem {
                spin: Vec3::Z * 1.4,
                ..solid(hourglass, 0.0, [[3.2, 1.0, 1.0], [1.6, 1.6, 1.6]])
            },
        ],
        RouteStyle::Recall => {
            vec![solid(compass, 0.0, STILL), solid(pin, 2.0, [[2.8, 1.0, 1.0], [0.1, 1.5, 1.5]])]
        }
        RouteStyle::Visit => vec![solid(ribbons, 3.0, [[0.0, 1.0, 1.0], [0.4, 0.35, 1.2]])],
        RouteStyle::Item => vec![
            solid(shards, 1.5, [[1.1, 0.8, 0.8], [1.7, 1.7, 1.5]]),
            shaft(|s| beam(s, 0xd048e0)),
        ],
        RouteStyle::World => vec![
            tumbling(Vec3::new(1.1, 0.0, 0.3), orbit),
            tumbling(Vec3::new(-0.4, 0.6, 1.3), orbit),
            tumbling(Vec3::new(-0.9, -0.5, -0.6), orbit),
        ],
        RouteStyle::Lead => vec![solid(links, 0.8, [[0.12, 1.0, 1.0], [1.1, 0.45, 1.0]])],
        RouteStyle::Other => vec![shaft(|s| beam(s, 0xc8d0e0))],
        // The gate itself is the show.
        RouteStyle::Gate => vec![],
    }
}

fn glow(hex: u32) -> Tint {
    Tint::from(hex).glowing(1.7)
}

fn on_circle(turns: f32, radius: f32, y: f32) -> [f32; 3] {
    let (z, x) = (turns * TAU).sin_cos();
    [x * radius, y, z * radius]
}

fn hoop(s: &mut Sculpt, radius: f32, thickness: f32, tint: Tint) {
    s.around(24, |s, _| {
        s.rod(
            (on_circle(0.0, radius, 0.0), thickness),
            (on_circle(1.0 / 24.0, radius, 0.0), thickness),
            tint,
        )
    });
}

fn beam(s: &mut Sculpt, hex: u32) {
    let colour = linear(hex);
    s.gradient(14, &[(1.0, 0.0, colour * 0.8), (0.8, 1.6, colour * 0.45), (0.7, 7.0, Vec3::ZERO)]);
    s.gradient(
        8,
        &[(0.3, 0.0, colour + 0.5), (0.22, 3.0, colour * 0.7 + 0.25), (0.1, 9.0, Vec3::ZERO)],
    );
}

/// A ring for each member that a party can have, each linked with the next.
fn links(s: &mut Sculpt) {
    s.around(5, |s, _| s.at([1.25, 0.0, 0.0], 0.0, |s| hoop(s, 0.9, 0.035, glow(0xa8d838))));
}

fn star(s: &mut Sculpt) {
    s.at([0.0, 0.1, 0.0], 0.0, |s| {
        hoop(s, 1.75, 0.05, glow(0xa060ff));
        s.around(7, |s, _| {
            s.rod(
                (on_circle(0.0, 1.75, 0.0), 0.04),
                (on_circle(3.0 / 7.0, 1.75, 0.0), 0.04),
                glow(0xc898ff),
            )
        });
    });
}

fn runes(s: &mut Sculpt) {
    for y in [0.0, 0.36] {
        s.at([0.0, y, 0.0], 0.0, |s| hoop(s, 1.0, 0.022, glow(0xa060ff)));
    }
    s.around(14, |s, _| {
        let (fork, lean) = (0.1 + 0.16 * s.roll(), 0.3 * (s.roll() - 0.5));
        s.rod(([1.0, 0.06, 0.0], 0.025), ([1.0, 0.3, 0.0], 0.025), glow(0xe4ccff));
        s.rod(([1.0, fork, 0.0], 0.025), ([1.0, 0.18 + lean, 0.13], 0.025), glow(0xe4ccff));
    });
}

fn leaves(s: &mut Sculpt) {
    for leaf in 0..42_u8 {
        let climb = f32::from(leaf) / 42.0;
        s.at([0.0; 3], 47.0 * f32::from(leaf), |s| {
            s.turned([0.7 + 0.6 * climb, 3.0 * climb, 0.0], [35.0, 0.0, 50.0], |s| {
                let tint = Tint::from([0x38e0a8, 0xa8f468][usize::from(leaf % 2)]).glowing(1.2);
                s.sheet(
                    [[0.0, 0.0, -0.26], [0.12, 0.0, 0.0], [0.0, 0.0, 0.26], [-0.12, 0.0, 0.0]],
                    tint,
                )
            })
        });
    }
}

fn petals(s: &mut Sculpt) {
    s.around(8, |s, _| {
        s.sheet(
            [[0.5, 0.05, 0.0], [1.15, 0.3, 0.36], [1.45, 0.9, 0.0], [1.15, 0.3, -0.36]],
            Tint::from(0x2fc8a0).glowing(0.9),
        )
    });
}

/// Square frames that narrow as they rise, like the obelisk itself.
fn frames(s: &mut Sculpt) {
    for level in 0..5_u8 {
        let (half, y) = (1.1 - 0.14 * f32::from(level), 0.2 + 0.6 * f32::from(level));
        s.around(4, |s, _| s.block([half, y, 0.0], [0.07, 0.09, 2.0 * half], glow(0xc08cff)));
    }
}

fn capstone(s: &mut Sculpt) {
    s.lathe([0.0; 3], 4, &[(0.0, 0.0), (0.45, 0.35), (0.0, 1.1)], glow(0xe4ccff));
}

fn boulders(s: &mut Sculpt) {
    s.around(6, |s, index| {
        s.blob([1.25, 0.25 + 0.3 * f32::from(index % 2), 0.0], [0.24, 0.34, 0.24], 0x8a929c)
    });
}

/// They point up, as on the stone.
fn chevrons(s: &mut Sculpt) {
    s.around(2, |s, _| {
        for (y, [x, z]) in
            [0.9, 1.5, 2.1].into_iter().flat_map(|y| [(y, [0.6, 0.0]), (y, [0.0, 0.6])])
        {
            s.rod(([x, y, z], 0.06), ([0.0, y + 0.45, 0.0], 0.06), glow(0xffb040));
        }
    });
}

fn rays(s: &mut Sculpt) {
    let gold = linear(0xffc84c);
    s.around(9, |s, index| {
        s.turned([0.4, 0.0, 0.0], [0.0, 0.0, -10.0 - 12.0 * f32::from(index % 3)], |s| {
            s.gradient(
                4,
                &[(0.03, 0.0, gold + 0.3), (0.16, 2.0, gold * 0.6), (0.3, 5.0, Vec3::ZERO)],
            )
        })
    });
}

fn dial(s: &mut Sculpt) {
    hoop(s, 1.9, 0.04, glow(0xffb03c));
    s.around(12, |s, hour| {
        s.block(
            [1.68, 0.0, 0.0],
            [0.36, if hour % 3 == 0 { 0.6 } else { 0.06 }, 0.09],
            glow(0xffd890),
        )
    });
}

fn hands(s: &mut Sculpt) {
    s.rod(([0.0; 3], 0.1), ([1.55, 0.0, 0.0], 0.02), glow(0xfff0d0));
    s.rod(([0.0; 3], 0.12), ([-0.5, 0.0, 0.9], 0.03), glow(0xfff0d0));
}

fn hourglass(s: &mut Sculpt) {
    s.lathe([0.0, -0.42, 0.0], 6, &[(0.28, 0.0), (0.03, 0.42), (0.28, 0.84)], glow(0xffb03c));
    [-0.48, 0.42]
        .into_iter()
        .for_each(|y| s.lathe([0.0, y, 0.0], 6, &[(0.35, 0.0), (0.35, 0.06)], glow(0xfff0d0)));
}

fn compass(s: &mut Sculpt) {
    s.around(8, |s, point| {
        let (length, tint) =
            if point % 2 == 0 { (2.3, glow(0x5ce87c)) } else { (1.7, glow(0xd0ffd8)) };
        s.sheet([[1.1, 0.12, -0.22], [length, 0.12, 0.0], [1.1, 0.12, 0.22]], tint);
    });
}

fn pin(s: &mut Sculpt) {
    s.lathe(
        [0.0; 3],
        8,
        &[(0.0, 0.0), (0.36, 0.68), (0.4, 0.9), (0.28, 1.14), (0.0, 1.24)],
        Tint::from(0x2cc858).glowing(1.2),
    );
    s.rod(([0.0, 0.85, -0.42], 0.16), ([0.0, 0.85, 0.42], 0.16), glow(0xffffff));
}

fn ribbons(s: &mut Sculpt) {
    s.around(2, |s, strand| {
        let tint = glow([0xff78b8, 0xffe0f0][usize::from(strand)]);
        let along = |step: u8| {
            (
                on_circle(f32::from(step) / 20.0, 1.25, 0.1 * f32::from(step)),
                0.01 + 0.003 * f32::from(step),
            )
        };
        (0..26).for_each(|step| s.rod(along(step), along(step + 1), tint));
        s.ball(along(26).0, [0.22; 3], tint);
    });
}

fn shards(s: &mut Sculpt) {
    s.around(9, |s, _| {
        let (height, lean) = (1.2 * (s.roll() - 0.5), 90.0 * s.roll());
        s.turned([1.1, height, 0.0], [lean, 0.0, 20.0], |s| {
            s.taper([0.0; 3], [0.09, 0.42, 0.34], [0.09, 0.1], 0xd8c8b0);
            s.block([0.0, 0.06, 0.0], [0.11, 0.26, 0.06], glow(0xd048e0));
        });
    });
}

fn orbit(s: &mut Sculpt) {
    hoop(s, 1.55, 0.025, glow(0xdcd8ff));
    s.ball([1.55, 0.0, 0.0], [0.19; 3], glow(0x8c9cff));
}

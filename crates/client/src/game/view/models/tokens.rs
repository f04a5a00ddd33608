//! What comes and goes in play: loot, missiles, and the marks on the ground.

use bevy::prelude::*;

use crate::game::sculpt::{Sculpt, Tint, linear};

pub fn loot(s: &mut Sculpt) {
    s.blob([0.0, 0.3, 0.0], [0.4, 0.34, 0.4], 0xb5864e);
    s.lathe([0.0, 0.56, 0.0], 6, &[(0.15, 0.0), (0.1, 0.09), (0.22, 0.25)], 0xd8b078);
    s.around(5, |s, _| {
        let (foot, height) = ([0.55, 0.15, 0.0], 0.25 + 0.3 * s.roll());
        s.lathe(
            foot,
            4,
            &[(0.0, 0.0), (0.08, 0.13), (0.0, height)],
            Tint::from(0xffe07a).glowing(2.2),
        );
    });
}

/// The pillar of light over a place that is there to be found.
pub fn beacon(s: &mut Sculpt) {
    let amber = linear(0xffa030);
    s.gradient(
        8,
        &[
            (0.3, 3.0, Vec3::ZERO),
            (1.1, 14.0, amber * 0.6),
            (2.4, 60.0, amber * 0.5),
            (3.0, 130.0, Vec3::ZERO),
        ],
    );
}

pub fn bolt(s: &mut Sculpt) {
    s.ball([0.0; 3], [0.17; 3], Tint::from(0xd8f0ff).glowing(3.5));
    s.rod(([0.0; 3], 0.15), ([0.0, 0.0, 1.1], 0.0), Tint::from(0x58a4ff).glowing(2.5));
}

pub fn fireball(s: &mut Sculpt) {
    s.blob([0.0; 3], [0.42; 3], Tint::from(0xffd060).glowing(3.0));
    s.turned([0.0; 3], [90.0, 0.0, 0.0], |s| {
        s.around(5, |s, _| {
            let length = 1.3 + s.roll();
            s.rod(
                ([0.2, 0.0, 0.0], 0.26),
                ([0.12, length, 0.0], 0.0),
                Tint::from(0xff5a10).glowing(2.2),
            );
        })
    });
}

/// Where a missile lands. It is a metre across.
pub fn burst(s: &mut Sculpt, colour: u32) {
    for pitch in [25.0, 70.0, 115.0] {
        s.around(6, |s, _| {
            let (lean, length) = (pitch + 25.0 * s.roll(), 0.35 + 0.25 * s.roll());
            s.turned([0.0; 3], [lean, 0.0, 0.0], |s| {
                s.lathe(
                    [0.0, 0.1, 0.0],
                    3,
                    &[(0.0, 0.0), (0.05, 0.15), (0.0, length)],
                    Tint::from(colour).glowing(2.6),
                )
            });
        });
    }
}

pub fn marker(s: &mut Sculpt) {
    let gold = Tint::from(0xffd866).glowing(1.2);
    s.around(4, |s, _| s.sheet([[0.3, 0.1, 0.0], [0.58, 0.16, 0.16], [0.58, 0.16, -0.16]], gold));
}

/// A soft disc. Red is its opacity.
pub fn shadow(s: &mut Sculpt) {
    s.at([0.0, 0.07, 0.0], 0.0, |s| {
        s.gradient(12, &[(0.75, 0.0, Vec3::ZERO), (0.0, 0.0, Vec3::X * 0.6)])
    });
}

/// The light that a flame throws on the ground, a metre in radius.
pub fn halo(s: &mut Sculpt) {
    let warm = linear(0xff9c48);
    s.gradient(
        14,
        &[
            (1.0, 0.0, Vec3::ZERO),
            (0.55, 0.0, warm * 0.07),
            (0.25, 0.0, warm * 0.2),
            (0.0, 0.0, warm * 0.36),
        ],
    );
}

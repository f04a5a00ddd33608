use super::{
    mage::crown,
    rig::{Limb, Rigger},
};
use crate::game::sculpt::{Sculpt, Tint};

const IVORY: u32 = 0xf4ecd8;

fn eyes(s: &mut Sculpt, [x, y, z]: [f32; 3], size: f32, tint: impl Into<Tint> + Copy) {
    for side in [-1.0, 1.0] {
        s.ball([x * side, y, z], [size; 3], tint);
    }
}

/// Four legs that trot: each is in step with the one across the diagonal.
fn legs(rig: &mut Rigger, body: usize, [x, y, z]: [f32; 3], thickness: f32, colour: u32) {
    for (side, end) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
        let (hip, knee, foot) = (
            [x * side, y, z * end],
            [x * side, y * 0.45, z * end + 0.04],
            [x * side, 0.0, z * end],
        );
        let thigh = rig.bone(body, Limb::Thigh(side * end), hip, |s| {
            s.rod((hip, thickness * 1.5), (knee, thickness), colour)
        });
        rig.bone(thigh, Limb::Shin(side * end), knee, |s| {
            s.rod((knee, thickness), (foot, thickness * 0.9), colour)
        });
    }
}

pub(super) fn wisp(rig: &mut Rigger) {
    let core = rig.bone(None, Limb::Core, [0.0, 1.0, 0.0], |s| {
        s.lathe(
            [0.0, 0.65, 0.0],
            7,
            &[(0.0, 0.0), (0.26, 0.1), (0.36, 0.35), (0.22, 0.66), (0.0, 1.05)],
            Tint::from(0x8cf4dc).glowing(1.25),
        );
        eyes(s, [0.13, 1.03, -0.3], 0.06, 0x14343c);
    });
    rig.bone(core, Limb::Halo, [0.0, 1.0, 0.0], |s| {
        s.around(3, |s, index| {
            s.ball(
                [0.6, 0.8 + 0.2 * f32::from(index), 0.0],
                [0.07; 3],
                Tint::from(0xeafff8).glowing(2.2),
            )
        });
    });
}

pub(super) fn boar(rig: &mut Rigger) {
    const HIDE: u32 = 0x7a5440;
    let body = rig.bone(None, Limb::Hips, [0.0, 0.6, 0.0], |s| {
        s.blob([0.0, 0.66, 0.0], [0.42, 0.42, 0.75], HIDE);
        s.at([0.0, 0.95, -0.1], 90.0, |s| {
            s.taper([0.0; 3], [0.95, 0.26, 0.2], [0.55, 0.0], 0x40302a)
        });
    });
    rig.bone(body, Limb::Head, [0.0, 0.68, -0.5], |s| {
        s.rod(([0.0, 0.7, -0.45], 0.34), ([0.0, 0.52, -1.02], 0.15), HIDE);
        s.ball([0.0, 0.52, -1.04], [0.14, 0.12, 0.06], 0xd8988c);
        eyes(s, [0.2, 0.74, -0.76], 0.04, 0x141414);
        for side in [-1.0, 1.0] {
            s.rod(([0.14 * side, 0.48, -0.92], 0.05), ([0.27 * side, 0.76, -1.06], 0.0), IVORY);
            s.rod(([0.2 * side, 0.88, -0.55], 0.1), ([0.36 * side, 1.12, -0.52], 0.0), 0x40302a);
        }
    });
    legs(rig, body, [0.24, 0.48, 0.4], 0.09, 0x54402f);
}

pub(super) fn wolf(rig: &mut Rigger) {
    const COAT: u32 = 0x8a909c;
    let body = rig.bone(None, Limb::Hips, [0.0, 0.75, 0.0], |s| {
        s.rod(([0.0, 0.78, 0.6], 0.21), ([0.0, 0.78, -0.2], 0.29), COAT);
        s.blob([0.0, 0.82, -0.35], [0.34, 0.38, 0.38], 0xc9ccd2);
        s.blob([0.0, 0.95, 0.1], [0.2, 0.14, 0.55], 0x5a606e);
    });
    rig.bone(body, Limb::Head, [0.0, 0.95, -0.55], |s| {
        s.ball([0.0, 1.02, -0.72], [0.22, 0.2, 0.24], COAT);
        s.rod(([0.0, 0.98, -0.8], 0.13), ([0.0, 0.94, -1.17], 0.07), 0xc9ccd2);
        s.ball([0.0, 0.97, -1.18], [0.05; 3], 0x141414);
        eyes(s, [0.11, 1.08, -0.88], 0.035, Tint::from(0xffd23c).glowing(1.6));
        for side in [-1.0, 1.0] {
            s.rod(([0.12 * side, 1.14, -0.66], 0.09), ([0.16 * side, 1.42, -0.64], 0.0), 0x5a606e);
        }
    });
    rig.bone(body, Limb::Tail, [0.0, 0.85, 0.58], |s| {
        s.turned([0.0, 0.72, 0.88], [25.0, 0.0, 0.0], |s| {
            s.blob([0.0; 3], [0.11, 0.11, 0.38], 0x5a606e)
        })
    });
    legs(rig, body, [0.17, 0.7, 0.42], 0.075, COAT);
}

/// All head and paws, with a collar that says whose side it is on.
pub(super) fn pup(rig: &mut Rigger) {
    const COAT: u32 = 0x9aa2b0;
    const CREAM: u32 = 0xf0ece2;
    const SADDLE: u32 = 0x646c7c;
    let body = rig.bone(None, Limb::Hips, [0.0, 0.36, 0.0], |s| {
        s.ball([0.0, 0.38, 0.04], [0.19, 0.18, 0.34], COAT);
        s.ball([0.0, 0.46, 0.08], [0.15, 0.12, 0.26], SADDLE);
        s.ball([0.0, 0.36, -0.18], [0.16, 0.17, 0.15], CREAM);
        s.rod(([0.0, 0.46, -0.2], 0.17), ([0.0, 0.5, -0.24], 0.16), 0xd8403c);
        s.ball([0.0, 0.37, -0.34], [0.04; 3], Tint::from(0xffd23c).glowing(1.3));
    });
    rig.bone(body, Limb::Head, [0.0, 0.5, -0.24], |s| {
        s.ball([0.0, 0.64, -0.32], [0.21, 0.19, 0.2], COAT);
        s.rod(([0.0, 0.59, -0.4], 0.12), ([0.0, 0.57, -0.6], 0.07), CREAM);
        s.ball([0.0, 0.6, -0.61], [0.042; 3], 0x141414);
        s.ball([0.0, 0.51, -0.55], [0.035, 0.02, 0.05], 0xf08898);
        eyes(s, [0.095, 0.69, -0.465], 0.036, 0x141414);
        for side in [-1.0, 1.0] {
            s.rod(([0.11 * side, 0.74, -0.29], 0.09), ([0.19 * side, 0.97, -0.28], 0.0), SADDLE);
        }
    });
    rig.bone(body, Limb::Tail, [0.0, 0.44, 0.32], |s| {
        s.rod(([0.0, 0.44, 0.32], 0.04), ([0.0, 0.6, 0.48], 0.08), SADDLE);
        s.rod(([0.0, 0.6, 0.48], 0.08), ([0.0, 0.76, 0.5], 0.0), CREAM);
    });
    legs(rig, body, [0.11, 0.32, 0.18], 0.058, CREAM);
}

pub(super) fn crab(rig: &mut Rigger) {
    const SHELL: u32 = 0xe0583a;
    let body = rig.bone(None, Limb::Hips, [0.0, 0.45, 0.0], |s| {
        s.blob([0.0, 0.5, 0.0], [0.62, 0.27, 0.48], SHELL);
        s.ball([0.0, 0.38, -0.04], [0.52, 0.16, 0.42], 0xf6d8b0);
        for side in [-1.0, 1.0] {
            s.rod(([0.15 * side, 0.6, -0.3], 0.035), ([0.18 * side, 0.88, -0.34], 0.03), SHELL);
        }
        eyes(s, [0.18, 0.9, -0.35], 0.07, 0x141414);
    });
    for side in [-1.0, 1.0] {
        rig.bone(body, Limb::Head, [0.45 * side, 0.48, -0.25], |s| {
            s.rod(([0.45 * side, 0.48, -0.25], 0.08), ([0.72 * side, 0.52, -0.6], 0.08), SHELL);
            s.blob([0.68 * side, 0.58, -0.76], [0.2, 0.19, 0.26], SHELL);
            for (y, tip) in [(0.66, 0.68), (0.5, 0.5)] {
                s.rod(([0.66 * side, y, -0.9], 0.1), ([0.54 * side, tip, -1.22], 0.0), 0xf6a070);
            }
        });
        for (z, phase) in [(-0.08, 1.0), (0.14, -1.0), (0.34, 1.0)] {
            let (hip, knee) = ([0.45 * side, 0.45, z], [0.88 * side, 0.56, z * 1.6]);
            rig.bone(body, Limb::Thigh(0.5 * side * phase), hip, |s| {
                s.rod((hip, 0.07), (knee, 0.06), SHELL);
                s.rod((knee, 0.06), ([1.05 * side, 0.0, z * 2.0], 0.015), 0xf6a070);
            });
        }
    }
}

pub(super) fn imp(rig: &mut Rigger) {
    const SKIN: u32 = 0xc8402c;
    let ember = Tint::from(0xffb02c).glowing(2.2);
    let hips = rig.bone(None, Limb::Hips, [0.0, 0.55, 0.0], |s| {
        s.blob([0.0, 0.72, 0.0], [0.27, 0.33, 0.24], SKIN);
        s.ball([0.0, 0.68, -0.12], [0.16, 0.18, 0.14], ember);
        for side in [-1.0, 1.0] {
            s.sheet(
                [
                    [0.08 * side, 0.9, 0.18],
                    [0.62 * side, 1.35, 0.42],
                    [0.72 * side, 0.85, 0.45],
                    [0.3 * side, 0.68, 0.3],
                ],
                0x5a2430,
            );
        }
    });
    rig.bone(hips, Limb::Head, [0.0, 1.0, 0.0], |s| {
        s.ball([0.0, 1.18, -0.03], [0.26, 0.22, 0.23], SKIN);
        eyes(s, [0.1, 1.2, -0.21], 0.05, ember);
        for side in [-1.0, 1.0] {
            s.rod(([0.14 * side, 1.32, 0.0], 0.07), ([0.28 * side, 1.62, -0.04], 0.0), IVORY);
        }
    });
    rig.bone(hips, Limb::Tail, [0.0, 0.52, 0.18], |s| {
        s.rod(([0.0, 0.52, 0.18], 0.05), ([0.0, 0.62, 0.75], 0.02), SKIN);
        s.lathe([0.0, 0.56, 0.76], 4, &[(0.0, 0.0), (0.09, 0.08), (0.0, 0.28)], ember);
    });
    for side in [-1.0, 1.0] {
        let (shoulder, hip) = ([0.24 * side, 0.9, 0.0], [0.13 * side, 0.5, 0.0]);
        rig.bone(hips, Limb::Arm(side), shoulder, |s| {
            s.rod((shoulder, 0.07), ([0.38 * side, 0.45, -0.05], 0.09), SKIN)
        });
        rig.bone(hips, Limb::Thigh(side), hip, |s| {
            s.rod((hip, 0.12), ([0.16 * side, 0.0, 0.0], 0.07), 0x5a2430)
        });
    }
}

pub(super) fn golem(rig: &mut Rigger) {
    const ROCK: u32 = 0xa89c88;
    const DARK: u32 = 0x6c6458;
    let fire = Tint::from(0xffb040).glowing(2.2);
    let hips = rig.bone(None, Limb::Hips, [0.0, 0.9, 0.0], |s| {
        s.taper([0.0, 0.75, 0.0], [0.7, 0.35, 0.5], [0.55, 0.42], DARK)
    });
    let chest = rig.bone(hips, Limb::Chest, [0.0, 1.1, 0.0], |s| {
        s.taper([0.0, 1.08, 0.0], [0.62, 0.78, 0.5], [1.15, 0.7], ROCK);
        s.ball([0.0, 1.52, 0.0], [0.17, 0.17, 0.38], fire);
    });
    rig.bone(chest, Limb::Head, [0.0, 1.85, 0.0], |s| {
        s.taper([0.0, 1.86, -0.08], [0.42, 0.4, 0.42], [0.32, 0.34], DARK);
        eyes(s, [0.1, 2.06, -0.27], 0.05, fire);
    });
    for side in [-1.0, 1.0] {
        let (shoulder, hip) = ([0.68 * side, 1.68, 0.0], [0.24 * side, 0.8, 0.0]);
        rig.bone(chest, Limb::Arm(side), shoulder, |s| {
            s.blob(shoulder, [0.28; 3], DARK);
            s.rod((shoulder, 0.17), ([0.82 * side, 0.85, -0.1], 0.2), ROCK);
            s.blob([0.84 * side, 0.68, -0.12], [0.27; 3], DARK);
        });
        rig.bone(hips, Limb::Thigh(side), hip, |s| {
            s.rod((hip, 0.19), ([0.3 * side, 0.0, 0.0], 0.26), ROCK)
        });
    }
}

pub(super) fn wraith(rig: &mut Rigger) {
    spectre(rig, [0x3a3458, 0x57508a, 0x7cffbc], |_| ());
}

pub(super) fn regent(rig: &mut Rigger) {
    let core =
        spectre(rig, [0xd8d4ec, 0x8c5cd0, 0x8cf0ff], |s| s.at([0.0, 2.14, 0.02], 0.0, crown));
    rig.bone(core, Limb::Halo, [0.0, 1.3, 0.0], |s| {
        s.around(5, |s, index| {
            let foot = [0.95, 0.9 + 0.25 * f32::from(index * 2 % 5), 0.0];
            s.lathe(
                foot,
                4,
                &[(0.0, 0.0), (0.08, 0.16), (0.0, 0.4)],
                Tint::from(0x8cf0ff).glowing(2.2),
            );
        });
    });
}

/// Returns the bone of its core.
fn spectre(
    rig: &mut Rigger,
    [shroud, tatters, light]: [u32; 3],
    headdress: fn(&mut Sculpt),
) -> usize {
    let ghostlight = Tint::from(light).glowing(2.4);
    let core = rig.bone(None, Limb::Core, [0.0, 1.2, 0.0], |s| {
        s.lathe(
            [0.0, 0.75, 0.0],
            7,
            &[(0.42, 0.0), (0.28, 0.55), (0.38, 0.9), (0.14, 1.08)],
            shroud,
        );
        s.around(7, |s, index| {
            s.rod(
                ([0.28, 0.82, 0.0], 0.15),
                ([0.4, 0.2 + 0.12 * f32::from(index % 3), 0.0], 0.0),
                tatters,
            )
        });
    });
    rig.bone(core, Limb::Head, [0.0, 1.8, 0.0], |s| {
        s.lathe(
            [0.0, 1.72, 0.03],
            6,
            &[(0.2, 0.0), (0.28, 0.22), (0.2, 0.44), (0.0, 0.66)],
            shroud,
        );
        s.ball([0.0, 1.96, -0.13], [0.17, 0.18, 0.13], 0x08080c);
        eyes(s, [0.07, 1.99, -0.24], 0.04, ghostlight);
        headdress(s);
    });
    for side in [-1.0, 1.0] {
        let shoulder = [0.33 * side, 1.62, 0.0];
        rig.bone(core, Limb::Arm(side), shoulder, |s| {
            s.rod((shoulder, 0.12), ([0.5 * side, 1.12, -0.25], 0.18), shroud);
            s.rod(([0.5 * side, 1.14, -0.24], 0.08), ([0.54 * side, 0.86, -0.48], 0.0), ghostlight);
        });
    }
    core
}

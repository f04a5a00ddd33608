use super::rig::{Limb, Rigger};
use crate::game::sculpt::Sculpt;

pub(super) const LEATHER: u32 = 0x6a4a30;
pub(super) const GOLD: u32 = 0xf0c050;
pub(super) const FUR: u32 = 0xefe6d6;

#[derive(Clone, Copy)]
pub(super) struct Dress {
    pub robe: u32,
    pub trim: u32,
    pub skin: u32,
    pub hair: u32,
}

pub(super) const ROBES: [Dress; 6] = [
    Dress { robe: 0x3f8a5c, trim: 0x28583e, skin: 0xc68c62, hair: 0x2c2420 },
    Dress { robe: 0xd89a34, trim: 0x8a5a20, skin: 0xf0c8a4, hair: 0xe8e4dc },
    Dress { robe: 0x2f8ca0, trim: 0x1f5668, skin: 0x8c5c3c, hair: 0x1c1a1c },
    Dress { robe: 0x7c52b8, trim: 0x4c3278, skin: 0xe4b48c, hair: 0x5e4129 },
    Dress { robe: 0xe4dccc, trim: 0x52689c, skin: 0xa87048, hair: 0x3a2c24 },
    Dress { robe: 0xc2443c, trim: 0x7c2830, skin: 0xf0c8a4, hair: 0x8a4c24 },
];

/// The bones that clothes hang from.
pub(super) struct Frame {
    pub chest: usize,
    pub head: usize,
    pub right_forearm: usize,
}

/// What is worn over a bone.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    Skirt,
    Bodice,
    Hat,
}

/// A body in a shirt and trousers, with whatever `wear` adds.
pub(super) fn person(
    rig: &mut Rigger,
    dress: Dress,
    sleeves: u32,
    wear: impl Fn(&mut Sculpt, Piece),
) -> Frame {
    let Dress { robe, trim, skin, .. } = dress;
    let hips = rig.bone(None, Limb::Hips, [0.0, 0.9, 0.0], |s| {
        s.lathe([0.0, 0.76, 0.0], 8, &[(0.22, 0.0), (0.22, 0.2)], trim);
        s.lathe([0.0, 0.92, 0.0], 8, &[(0.245, 0.0), (0.235, 0.09)], LEATHER);
        wear(s, Piece::Skirt);
    });
    let chest = rig.bone(hips, Limb::Chest, [0.0, 1.0, 0.0], |s| {
        s.lathe([0.0, 0.98, 0.0], 8, &[(0.21, 0.0), (0.255, 0.3), (0.2, 0.42), (0.08, 0.48)], robe);
        wear(s, Piece::Bodice);
    });
    let head = rig.bone(chest, Limb::Head, [0.0, 1.45, 0.0], |s| {
        head(s, dress);
        wear(s, Piece::Hat);
    });

    let mut right_forearm = chest;
    for side in [-1.0, 1.0] {
        let (shoulder, elbow, wrist) =
            ([0.28 * side, 1.33, 0.0], [0.34 * side, 1.07, 0.0], [0.37 * side, 0.86, 0.0]);
        let arm = rig.bone(chest, Limb::Arm(side), shoulder, |s| {
            s.rod((shoulder, 0.095), (elbow, 0.1), sleeves)
        });
        right_forearm = rig.bone(arm, Limb::Forearm(side), elbow, |s| {
            s.rod((elbow, 0.09), (wrist, 0.115), sleeves);
            s.ball([0.375 * side, 0.8, 0.0], [0.075; 3], skin);
        });

        let (hip, knee, ankle) =
            ([0.11 * side, 0.85, 0.0], [0.12 * side, 0.47, 0.0], [0.12 * side, 0.08, 0.0]);
        let thigh =
            rig.bone(hips, Limb::Thigh(side), hip, |s| s.rod((hip, 0.11), (knee, 0.1), trim));
        let shin = rig.bone(thigh, Limb::Shin(side), knee, |s| {
            s.rod((knee, 0.1), (ankle, 0.085), LEATHER);
            s.lathe([knee[0], 0.3, 0.0], 6, &[(0.09, 0.0), (0.105, 0.08)], 0x8a6240);
        });
        rig.bone(shin, Limb::Foot, ankle, |s| {
            s.taper([ankle[0], 0.0, -0.05], [0.15, 0.12, 0.29], [0.12, 0.17], LEATHER)
        });
    }
    Frame { chest, head, right_forearm }
}

fn head(s: &mut Sculpt, Dress { skin, hair, .. }: Dress) {
    s.lathe([0.0, 1.44, 0.0], 8, &[(0.09, 0.0), (0.185, 0.1), (0.2, 0.25), (0.15, 0.37)], skin);
    s.ball([0.0, 1.68, 0.06], [0.22, 0.21, 0.2], hair);
    for x in [-0.072, 0.072] {
        s.block([x, 1.61, -0.172], [0.04, 0.065, 0.03], 0x20202c);
    }
    s.taper([0.0, 1.555, -0.185], [0.05, 0.06, 0.05], [0.025, 0.02], skin);
}

//! A player's body, in the colours and the hat of their choice.

use farstep_shared::game::appearance::{Appearance, Complexion, Dye, Hat};

use super::{
    people::{Dress, FUR, GOLD, LEATHER, Piece, person},
    rig::{Limb, Rigger},
};
use crate::game::sculpt::{Sculpt, Tint};

/// The robe's, and its trim's.
pub fn robe_colours(dye: Dye) -> [u32; 2] {
    match dye {
        Dye::Green => [0x3f8a5c, 0x28583e],
        Dye::Gold => [0xd89a34, 0x8a5a20],
        Dye::Teal => [0x2f8ca0, 0x1f5668],
        Dye::Violet => [0x7c52b8, 0x4c3278],
        Dye::White => [0xe4dccc, 0x52689c],
        Dye::Red => [0xc2443c, 0x7c2830],
        Dye::Blue => [0x3c5cc8, 0x243478],
        Dye::Black => [0x38364a, 0x8c8ca4],
    }
}

/// The skin's, and the hair's.
pub fn skin_colours(complexion: Complexion) -> [u32; 2] {
    match complexion {
        Complexion::Fair => [0xf0c8a4, 0xb8642c],
        Complexion::Golden => [0xe0b080, 0xe8e4dc],
        Complexion::Tan => [0xb87c50, 0x3a2c24],
        Complexion::Dark => [0x7c4e32, 0x1c1a1c],
    }
}

/// The cloak, the crown and the amulet are hidden until they are worn.
pub(super) fn mage(rig: &mut Rigger, look: Appearance) {
    let ([robe, trim], [skin, hair]) = (robe_colours(look.robe), skin_colours(look.skin));
    let dress = Dress { robe, trim, skin, hair };
    let frame = person(rig, dress, robe, |s, piece| match piece {
        Piece::Skirt => {
            s.lathe([0.0, 0.52, 0.0], 8, &[(0.35, 0.0), (0.22, 0.46)], robe);
            s.lathe([0.0, 0.47, 0.0], 8, &[(0.37, 0.0), (0.345, 0.09)], GOLD);
            s.block([0.0, 0.915, -0.225], [0.1, 0.1, 0.04], GOLD);
            s.block([-0.25, 0.74, 0.02], [0.1, 0.18, 0.17], LEATHER);
        }
        Piece::Bodice => {
            s.lathe([0.0, 1.25, 0.0], 8, &[(0.34, 0.0), (0.27, 0.14), (0.1, 0.22)], trim)
        }
        Piece::Hat => (),
    });
    rig.bone(frame.head, Limb::Hat, [0.0, 1.7, 0.0], |s| hat(s, look.hat, dress));
    rig.bone(frame.head, Limb::Crown, [0.0, 1.7, 0.0], |s| s.at([0.0, 1.78, 0.03], 0.0, crown));
    rig.bone(frame.chest, Limb::Amulet, [0.0, 1.3, 0.0], amulet);
    rig.bone(frame.right_forearm, Limb::Staff, [0.375, 0.8, 0.0], staff);
    rig.bone(frame.chest, Limb::Cloak, [0.0, 1.38, 0.16], |s| {
        s.turned([0.0, 0.45, 0.38], [-11.0, 0.0, 0.0], |s| {
            s.taper([0.0; 3], [0.8, 0.95, 0.1], [0.52, 0.12], 0x8a5f3c);
            s.block([0.0, -0.04, 0.0], [0.84, 0.12, 0.15], FUR);
        });
        s.blob([0.0, 1.39, 0.06], [0.38, 0.12, 0.3], FUR);
    });
}

fn hat(s: &mut Sculpt, hat: Hat, Dress { robe, trim, hair, .. }: Dress) {
    match hat {
        Hat::Pointed => s.turned([0.0, 1.76, 0.01], [9.0, 0.0, 0.0], |s| {
            s.lathe([0.0; 3], 9, &[(0.42, 0.0), (0.4, 0.03), (0.21, 0.07)], trim);
            s.lathe([0.0, 0.05, 0.0], 7, &[(0.22, 0.0), (0.2, 0.07)], GOLD);
            s.rod(([0.0, 0.1, 0.0], 0.2), ([0.0, 0.38, 0.04], 0.1), robe);
            s.rod(([0.0, 0.35, 0.03], 0.12), ([0.0, 0.55, 0.22], 0.0), robe);
        }),
        Hat::Hood => {
            s.ball([0.0, 1.7, 0.09], [0.29, 0.31, 0.27], robe);
            s.rod(([0.0, 1.8, 0.18], 0.18), ([0.0, 1.4, 0.46], 0.0), trim);
        }
        Hat::Plumed => s.turned([0.0, 1.78, 0.02], [4.0, 0.0, -10.0], |s| {
            s.lathe([0.0; 3], 10, &[(0.5, 0.0), (0.23, 0.05), (0.2, 0.22), (0.0, 0.24)], trim);
            s.lathe([0.0, 0.05, 0.0], 10, &[(0.24, 0.0), (0.23, 0.06)], GOLD);
            s.rod(([0.2, 0.1, 0.0], 0.03), ([0.32, 0.44, 0.2], 0.1), FUR);
            s.rod(([0.32, 0.44, 0.2], 0.1), ([0.34, 0.42, 0.56], 0.0), FUR);
        }),
        Hat::Turban => {
            s.lathe(
                [0.0, 1.72, 0.02],
                8,
                &[(0.22, 0.0), (0.33, 0.12), (0.27, 0.28), (0.0, 0.38)],
                robe,
            );
            s.lathe([0.0, 1.72, 0.02], 8, &[(0.25, 0.0), (0.31, 0.07)], trim);
            s.ball([0.0, 1.87, -0.29], [0.06; 3], GOLD);
        }
        Hat::Bare => s.rod(([0.0, 1.74, 0.22], 0.1), ([0.0, 1.36, 0.36], 0.03), hair),
    }
}

/// Its foot is at the origin.
pub(super) fn crown(s: &mut Sculpt) {
    let gold = Tint::from(GOLD).glowing(1.0);
    s.lathe([0.0; 3], 7, &[(0.23, 0.0), (0.26, 0.13)], gold);
    s.around(7, |s, _| {
        s.rod(([0.22, 0.1, 0.0], 0.07), ([0.31, 0.42, 0.0], 0.0), gold);
        s.ball([0.31, 0.44, 0.0], [0.04; 3], Tint::from(0x5cffb8).glowing(2.2));
    });
}

/// It hangs in front and behind, since a player mostly sees their own back.
fn amulet(s: &mut Sculpt) {
    s.lathe([0.0, 1.38, 0.0], 8, &[(0.3, 0.0), (0.2, 0.09)], Tint::from(GOLD).glowing(0.9));
    for z in [-0.34, 0.4] {
        s.ball([0.0, 1.26, z], [0.12, 0.12, 0.04], GOLD);
        s.ball([0.0, 1.26, z * 1.06], [0.08, 0.08, 0.04], Tint::from(0x7cc0ff).glowing(2.4));
    }
}

fn staff(s: &mut Sculpt) {
    s.at([0.375, 0.0, 0.0], 0.0, |s| {
        s.rod(([0.0; 3], 0.03), ([0.0, 1.62, 0.0], 0.042), 0x7a5638);
        s.around(3, |s, _| s.rod(([0.0, 1.56, 0.0], 0.03), ([0.12, 1.78, 0.0], 0.012), GOLD));
        s.lathe(
            [0.0, 1.66, 0.0],
            5,
            &[(0.0, 0.0), (0.085, 0.13), (0.0, 0.32)],
            Tint::from(0x7cc0ff).glowing(2.2),
        );
    });
}

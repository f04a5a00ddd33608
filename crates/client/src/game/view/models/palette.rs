//! The materials that props are made of.

use crate::game::sculpt::Tint;

pub(super) const BARK: u32 = 0x7a5638;

pub(super) const TIMBER: u32 = 0x5e4129;

pub(super) const PLANK: u32 = 0xa87c4e;

pub(super) const STONE: u32 = 0x9d9a94;

pub(super) const PALE_STONE: u32 = 0xc9c3b6;

pub(super) const IRON: u32 = 0x3a3a44;

pub(super) const SNOW: u32 = 0xf2f6ff;

pub(super) fn lamplight() -> Tint {
    Tint::from(0xffc866).glowing(1.5)
}

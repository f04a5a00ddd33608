//! A [`Body`], and how it is packed to travel. It is most of a server's traffic.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::state::{Health, Progress, Swing};
use crate::{
    game::{
        catalogue::MonsterModel,
        world::{EXTENT, SpaceIndex},
    },
    teleport::{Arrival, Facing, JumpCount, Sequence},
};

/// What is public and changes, teleports aside.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Packed", into = "Packed")]
pub struct Body {
    pub space: SpaceIndex,
    pub position: Vec3,
    pub facing: Facing,
    pub jumps: JumpCount,
    pub health: Health,
    pub swing: Swing,
    pub progress: Progress,
    /// Whether something is worn on the back.
    pub cloaked: bool,
    /// The creature at its heel. Each client moves that itself, so it costs the server nothing more.
    pub companion: Option<MonsterModel>,
}

impl Body {
    /// The most by which a position is out after its journey to a client, in metres.
    pub const PRECISION: f32 = 0.004;

    pub fn stance(&self) -> Arrival {
        Arrival { position: self.position, facing: self.facing }
    }
}

/// Positions are rounded to 1/256 m, which leaves whole metres exact.
const UNITS_PER_METRE: f32 = 256.0;
const LOWEST: Vec3 = Vec3::splat(-EXTENT);
/// The widths of x, y, z, the facing and two flags.
const BITS: [u32; 6] = [19, 19, 19, 13, 1, 1];
const DEGREES_PER_UNIT: f32 = 1.0 / 16.0;

#[derive(Serialize, Deserialize)]
struct Packed {
    space: SpaceIndex,
    stance: [u8; 9],
    jumps: JumpCount,
    health: Health,
    swing: Swing,
    order: Sequence,
    strides: u16,
    companion: Option<MonsterModel>,
}

impl From<Body> for Packed {
    fn from(body: Body) -> Self {
        let Body { space, position, facing, jumps, health, swing, progress, cloaked, companion } =
            body;
        let [x, y, z] = ((position - LOWEST) * UNITS_PER_METRE).round().as_u64vec3().to_array();
        let turn = (facing.0.rem_euclid(360.0) / DEGREES_PER_UNIT).round() as u64;
        let fields = [x, y, z, turn, progress.walking.into(), cloaked.into()].into_iter().zip(BITS);
        let stance = fields.rev().fold(0_u128, |all, (field, bits)| {
            all << bits | u128::from(field.min((1 << bits) - 1))
        });
        let stance = std::array::from_fn(|byte| (stance >> (8 * byte)) as u8);
        let Progress { order, strides, .. } = progress;
        Self { space, stance, jumps, health, swing, order, strides, companion }
    }
}

impl From<Packed> for Body {
    fn from(
        Packed { space, stance, jumps, health, swing, order, strides, companion }: Packed,
    ) -> Self {
        let mut rest = stance.into_iter().rev().fold(0, |all, byte| all << 8 | u128::from(byte));
        let [x, y, z, turn, walking, cloaked] = BITS.map(|bits| {
            let field = rest & ((1 << bits) - 1);
            rest >>= bits;
            field as f32
        });
        Self {
            space,
            position: Vec3::new(x, y, z) / UNITS_PER_METRE + LOWEST,
            facing: Facing(turn * DEGREES_PER_UNIT % 360.0),
            progress: Progress { order, strides, walking: walking != 0.0 },
            cloaked: cloaked != 0.0,
            jumps,
            health,
            swing,
            companion,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_arrives_as_good_as_whole() {
        for position in [Vec3::new(-1023.9, -9.0, 1023.9), Vec3::new(700.123, 301.7, -0.004)] {
            let progress = Progress { walking: position.x > 0.0, strides: 300, ..default() };
            let body = Body {
                position,
                facing: Facing(270.0),
                progress,
                cloaked: position.x < 0.0,
                ..default()
            };
            let arrived = Body::from(Packed::from(body));
            assert!(arrived.position.distance(position) <= Body::PRECISION, "{arrived:?}");
            assert_eq!(Body { position, ..arrived }, body);
        }
    }
}

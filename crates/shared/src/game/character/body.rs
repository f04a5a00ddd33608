//! A [`Body`], and how it is packed to travel. It is most of a server's traffic.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::state::{Health, Progress, Swing};
use crate::{
    game::{
        appearance::Appearance,
        blows::Warning,
        catalogue::{Catalogue, MonsterModel, Slot},
        colour::Colour,
        sheet::Sheet,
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
    pub attire: Attire,
    /// Only a monster has one.
    pub warning: Option<Warning>,
    /// While a player travels by a spell that has one.
    pub spell_colour: Option<Colour>,
}

/// What others see of a player's sheet.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Attire {
    /// Whether something is worn on the back, on the head and round the neck.
    pub has_cloak: bool,
    pub has_crown: bool,
    pub has_amulet: bool,
    /// The creature at its heel. Each client moves that itself, so it costs the server nothing more.
    pub companion: Option<MonsterModel>,
    pub appearance: Option<Appearance>,
}

impl Attire {
    pub fn of(sheet: &Sheet, catalogue: &Catalogue) -> Self {
        let mut attire = Self { appearance: sheet.appearance, ..default() };
        for item in sheet.worn(catalogue) {
            match item.slot {
                Some(Slot::Back) => attire.has_cloak = true,
                Some(Slot::Head) => attire.has_crown = true,
                Some(Slot::Neck) => attire.has_amulet = true,
                Some(Slot::Companion) => attire.companion = item.model,
                None => (),
            }
        }
        attire
    }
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
/// The widths of x, y, z, the facing and four flags.
const BITS: [u32; 8] = [19, 19, 19, 11, 1, 1, 1, 1];
const DEGREES_PER_UNIT: f32 = 0.25;

#[derive(Serialize, Deserialize)]
struct Packed {
    space: SpaceIndex,
    stance: [u8; 9],
    jumps: JumpCount,
    health: Health,
    swing: Swing,
    order: Sequence,
    strides: u16,
    extra: Extra,
}

/// What most bodies lack, in one byte while they do.
#[derive(Serialize, Deserialize)]
enum Extra {
    None,
    Companion(MonsterModel),
    Dressed(u8, Option<MonsterModel>),
    Warning(Warning),
    Casting(Colour, Option<u8>, Option<MonsterModel>),
}

impl From<Body> for Packed {
    fn from(body: Body) -> Self {
        let Body {
            space,
            position,
            facing,
            jumps,
            health,
            swing,
            progress,
            attire,
            warning,
            spell_colour,
        } = body;
        let [x, y, z] = ((position - LOWEST) * UNITS_PER_METRE).round().as_u64vec3().to_array();
        let turn = (facing.0.rem_euclid(360.0) / DEGREES_PER_UNIT).round() as u64;
        let flags = [progress.walking, attire.has_cloak, attire.has_crown, attire.has_amulet];
        let fields = [x, y, z, turn].into_iter().chain(flags.map(u64::from));
        let (stance, _) = fields.zip(BITS).fold((0_u128, 0), |(all, shift), (field, bits)| {
            (all | u128::from(field.min((1 << bits) - 1)) << shift, shift + bits)
        });
        let stance = std::array::from_fn(|byte| (stance >> (8 * byte)) as u8);
        let extra = match (warning, attire.appearance, attire.companion) {
            (Some(warning), ..) => Extra::Warning(warning),
            (_, appearance, companion) if let Some(colour) = spell_colour => {
                Extra::Casting(colour, appearance.map(Appearance::code), companion)
            }
            (_, Some(appearance), companion) => Extra::Dressed(appearance.code(), companion),
            (.., companion) => companion.map_or(Extra::None, Extra::Companion),
        };
        let Progress { order, strides, .. } = progress;
        Self { space, stance, jumps, health, swing, order, strides, extra }
    }
}

impl From<Packed> for Body {
    fn from(Packed { space, stance, jumps, health, swing, order, strides, extra }: Packed) -> Self {
        let mut rest = stance.into_iter().rev().fold(0, |all, byte| all << 8 | u128::from(byte));
        let [x, y, z, turn, flags @ ..] = BITS.map(|bits| {
            let field = rest & ((1 << bits) - 1);
            rest >>= bits;
            field as f32
        });
        let [walking, has_cloak, has_crown, has_amulet] = flags.map(|flag| flag != 0.0);
        let spell_colour = if let Extra::Casting(colour, ..) = extra { Some(colour) } else { None };
        let (warning, appearance, companion) = match extra {
            Extra::None => default(),
            Extra::Companion(model) => (None, None, Some(model)),
            Extra::Dressed(code, companion) => (None, Some(Appearance::from_code(code)), companion),
            Extra::Warning(warning) => (Some(warning), None, None),
            Extra::Casting(_, code, companion) => {
                (None, code.map(Appearance::from_code), companion)
            }
        };
        Self {
            space,
            position: Vec3::new(x, y, z) / UNITS_PER_METRE + LOWEST,
            facing: Facing(turn * DEGREES_PER_UNIT % 360.0),
            progress: Progress { order, strides, walking },
            attire: Attire { has_cloak, has_crown, has_amulet, companion, appearance },
            jumps,
            health,
            swing,
            warning,
            spell_colour,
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
                attire: Attire {
                    has_cloak: position.x < 0.0,
                    has_crown: position.x > 0.0,
                    has_amulet: true,
                    companion: Some(MonsterModel::Pup),
                    appearance: (position.x > 0.0).then(|| Appearance::from_code(77)),
                },
                ..default()
            };
            let arrived = Body::from(Packed::from(body));
            assert!(arrived.position.distance(position) <= Body::PRECISION, "{arrived:?}");
            assert_eq!(Body { position, ..arrived }, body);
        }
    }
}

//! Levels that overlap in coordinates, and private copies of them.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeStruct};

use super::arrival::{Arrival, Facing};
use crate::id::{id_type, title};

id_type! {
    /// Names a level, whichever copy of it is meant.
    SpaceId
}

impl SpaceId {
    /// The level of whatever names none.
    pub const MAIN: Self = Self::from_static("");

    /// The id as the first words of a sentence.
    pub fn title(&self) -> String {
        title(self.as_str())
    }
}

impl Default for SpaceId {
    fn default() -> Self {
        Self::MAIN
    }
}

/// Tells one private copy of a level from another. Your game chooses the numbers.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Reflect,
)]
pub struct CopyId(pub u64);

/// A level with coordinates of its own, or a private copy of one. No distance is measured from one space to
/// another.
///
/// As a component, it says where an entity is. Every `Traveller` has one, which the move changes. In a file it
/// is written as its id, or as `(id: "cellar", copy: 7)`.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[reflect(Component, Default)]
#[component(immutable)]
pub struct Space {
    // First, so that a search among hundreds of copies compares numbers, and the id only once.
    /// Which copy. A destination, station or gate that names none is in every copy.
    pub copy: Option<CopyId>,
    /// The level.
    pub id: SpaceId,
    side: Side,
}

/// On a client that is shown another world besides its own, which of the two something is in. It is never sent or saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
enum Side {
    #[default]
    Own,
    Far,
    Both,
}

static MAIN: Space = Space::MAIN;

impl Space {
    /// The space of whatever names none. A game with one level has no other.
    pub const MAIN: Self = Self { id: SpaceId::MAIN, copy: None, side: Side::Own };

    /// A level, and no copy of it in particular.
    pub fn new(id: impl Into<SpaceId>) -> Self {
        Self { id: id.into(), copy: None, side: Side::Own }
    }

    /// One copy of this level.
    #[must_use]
    pub fn with_copy(self, copy: CopyId) -> Self {
        Self { copy: Some(copy), ..self }
    }

    /// The space that an entity is in.
    pub fn of(world: &World, entity: Entity) -> &Self {
        world.get(entity).unwrap_or(&MAIN)
    }

    /// Whether it is [`MAIN`](Self::MAIN).
    pub fn is_main(&self) -> bool {
        self.id.as_str().is_empty() && self.copy.is_none()
    }

    /// Whether something that is in this space is there for a character in `other`.
    pub fn covers(&self, other: &Self) -> bool {
        (self.copy.is_none() || self.copy == other.copy) && self.is_level_of(other)
    }

    /// Whether it is the same level as `other`, in the same world, whichever copy either is.
    pub fn is_level_of(&self, other: &Self) -> bool {
        (self.side == other.side || self.side == Side::Both) && self.id == other.id
    }
}

/// For a client that has a `FarWorld`.
impl Space {
    /// This space as the far world has it.
    #[must_use]
    pub fn in_far_world(self) -> Self {
        Self { side: Side::Far, ..self }
    }

    /// This space as the player's own world has it, which is how every space is made.
    #[must_use]
    pub fn in_own_world(self) -> Self {
        Self { side: Side::Own, ..self }
    }

    /// For ground and scenery that the two worlds have in common.
    #[must_use]
    pub fn in_both_worlds(self) -> Self {
        Self { side: Side::Both, ..self }
    }

    /// Whether it is in the far world alone.
    pub fn is_in_far_world(&self) -> bool {
        self.side == Side::Far
    }
}

impl From<&str> for Space {
    fn from(id: &str) -> Self {
        Self::new(id)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a space's id, or its `id` and `copy`")]
enum Written {
    Level(String),
    Copy { id: String, copy: u64 },
}

impl Serialize for Space {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.copy {
            _ if !serializer.is_human_readable() => (&self.id, self.copy).serialize(serializer),
            None => Written::Level(self.id.to_string()).serialize(serializer),
            Some(CopyId(copy)) => {
                Written::Copy { id: self.id.to_string(), copy }.serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Space {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Deserialize::deserialize(deserializer).map(|(id, copy)| Self {
                id,
                copy,
                ..Self::MAIN
            });
        }
        Ok(match Written::deserialize(deserializer)? {
            Written::Level(id) => Self::new(id),
            Written::Copy { id, copy } => Self::new(id).with_copy(CopyId(copy)),
        })
    }
}

/// The copy that a character has of each level that is private. Give friends the same, and they meet.
///
/// A teleport into such a level leads to this copy, and one into any other copy is refused. A destination
/// or a station in one copy is sent only to the players who have that copy.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[reflect(Component, Default)]
pub struct Copies(pub BTreeMap<SpaceId, CopyId>);

impl Copies {
    /// Where a character who is in `here` comes to, by a teleport into `target`. `None` if that is a copy
    /// of someone else's. Within a level, a character stays in the copy that it is in.
    pub fn resolve(&self, here: &Space, target: &Space) -> Option<Space> {
        let own = Space { copy: self.0.get(&target.id).copied(), ..target.clone() };
        match target {
            _ if here.copy.is_some() && target.covers(here) => Some(here.clone()),
            _ => target.covers(&own).then_some(own),
        }
    }
}

/// An [`Arrival`] in a [`Space`]. An arrival or a position by itself is in [`Space::MAIN`].
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Reflect)]
pub struct Location {
    /// The point under a character's feet.
    pub position: Vec3,
    /// The way it looks.
    #[serde(default)]
    pub facing: Facing,
    /// The space that the point is in.
    #[serde(default)]
    pub space: Space,
}

impl Location {
    /// The position and the facing, whatever their space.
    pub fn stance(&self) -> Arrival {
        Arrival { position: self.position, facing: self.facing }
    }
}

impl Arrival {
    /// This position and facing, in a space.
    pub fn in_space(self, space: impl Into<Space>) -> Location {
        Location { position: self.position, facing: self.facing, space: space.into() }
    }
}

impl From<Arrival> for Location {
    fn from(arrival: Arrival) -> Self {
        arrival.in_space(Space::MAIN)
    }
}

impl From<Vec3> for Location {
    fn from(position: Vec3) -> Self {
        Arrival::at(position).into()
    }
}

/// In a file, a location in the main space is written as an arrival is.
impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_space = !(serializer.is_human_readable() && self.space.is_main());
        let mut fields = serializer.serialize_struct("Location", 2 + usize::from(has_space))?;
        fields.serialize_field("position", &self.position)?;
        fields.serialize_field("facing", &self.facing)?;
        if has_space {
            fields.serialize_field("space", &self.space)?;
        }
        fields.end()
    }
}

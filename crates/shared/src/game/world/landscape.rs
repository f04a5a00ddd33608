//! Everything authored that shapes terrain and props.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    biome::Biome,
    extent::EXTENT,
    floor_plan::FloorPlan,
    model::{Model, ModelIndex},
    prop::PropKind,
};
use crate::{game::secret::Digest, teleport::Facing};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Landscape {
    pub seed: u32,
    pub regions: Vec<Region>,
    /// Applied in order.
    pub earthworks: Vec<Earthwork>,
    /// Laid last, and wandering a little.
    pub roads: Vec<[Vec2; 2]>,
    pub props: Vec<PlacedProp>,
    /// Left out when empty, so that a landscape with none keeps its released fingerprint.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<Model>,
    /// Across an outdoor space other than the island, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f32>,
    /// An indoor space has this in place of terrain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor_plan: Option<FloorPlan>,
}

impl Landscape {
    pub fn model(&self, index: ModelIndex) -> &Model {
        &self.models[usize::from(index.0)]
    }

    /// Nobody stands outside it.
    pub fn area(&self) -> Rect {
        let outdoors =
            Rect::from_center_size(Vec2::ZERO, Vec2::splat(self.size.unwrap_or(2.0 * EXTENT)));
        self.floor_plan.as_ref().map_or(outdoors, FloorPlan::area)
    }

    /// The square that a map of it shows.
    pub fn map_area(&self) -> Rect {
        let area = self.area();
        let margin = if self.floor_plan.is_some() { 1.1 } else { 1.0 };
        Rect::from_center_size(area.center(), Vec2::splat(area.size().max_element() * margin))
    }

    /// Equal for two landscapes exactly when they make the same terrain and props.
    pub fn fingerprint(&self) -> Digest {
        Digest::of(&serde_json::to_vec(self).unwrap_or_default())
    }
}

/// The land around a place.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Region {
    pub centre: Vec2,
    pub biome: Biome,
    /// Where the biome has faded into meadow.
    pub reach: f32,
    /// Nothing grows wild within this radius.
    pub clearing: f32,
}

/// A change to the ground within `radius` of a line, which may be a point.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Earthwork {
    pub line: [Vec2; 2],
    pub radius: f32,
    /// The width of the verge over which it fades out.
    pub blend: f32,
    /// The height at each end.
    pub heights: Option<[f32; 2]>,
    pub cover: Option<Cover>,
}

/// What lies on the ground in place of the biome's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cover {
    #[default]
    Path,
    Paving,
    Crops,
    Lava,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlacedProp {
    pub kind: PropKind,
    pub point: Vec2,
    /// Its foot's height, if it does not stand on the terrain.
    pub height: Option<f32>,
    pub facing: Facing,
    pub scale: f32,
}

//! One cell of an indoor space: its floors, walls and ceiling, with the light of its fires painted on.

mod fittings;
mod masonry;

use bevy::prelude::*;
use farstep_shared::game::world::{CellId, FloorPlan, Interior, Land, TILE_SIZE, Tile};

use super::{
    minimap::{TILE_PIXELS, stamp},
    palette,
    scenery::Scenery,
};
use crate::game::{
    background::Priority,
    sculpt::{Sculpt, linear},
};
use masonry::Mason;

pub(super) async fn build(land: &Land, plan: &FloorPlan, id: CellId) -> Scenery {
    let area = id.area();
    let places = plan.places().filter(|&it| area.contains(FloorPlan::area_of(it).center()));
    let mut mason = Mason::new(land, plan, id);
    let mut lava = Sculpt::new(0);
    for (index, place) in places.filter(|&it| !plan.tile(it).is_wall()).enumerate() {
        if index % 32 == 0 {
            Priority::Urgent.pause().await;
        }
        mason.move_to(place);
        fittings::floor(&mut mason, place);
        fittings::ceiling(&mut mason, place);
        for way in FloorPlan::NEIGHBOURS {
            fittings::side(&mut mason, place, way);
        }
        if plan.tile(place) == Tile::Lava {
            let [a, b, c, d] =
                masonry::corners(FloorPlan::area_of(place), -0.2).map(|it| (it, Vec3::X.into()));
            lava.shaded_triangle([a, b, c]);
            lava.shaded_triangle([a, c, d]);
        }
    }

    let pixel = |index: usize| {
        let offset = Vec2::new((index % TILE_PIXELS) as f32, (index / TILE_PIXELS) as f32);
        plan_colour(plan, area.min + offset + 0.5)
    };
    let mut tile: Vec<_> = (0..TILE_PIXELS * TILE_PIXELS).map(pixel).collect();
    let props = land.cell(id).map(|cell| cell.props.clone()).unwrap_or_default();
    for prop in land.props_touching(id).chain(&props) {
        stamp(prop, land, id.area(), &mut tile);
    }
    Scenery { land: mason.sculpt.into_mesh(), water: None, lava: lava.into_mesh(), props, tile }
}

/// A map's pixel for a point indoors.
pub(in crate::game) fn plan_colour(plan: &FloorPlan, point: Vec2) -> [u8; 4] {
    let is_open = |way: IVec2| !plan.tile_at(point + way.as_vec2() * TILE_SIZE * 0.4).is_wall();
    palette::pixel(linear(match (plan.tile_at(point), plan.interior) {
        (Tile::Floor, Interior::Timber) => 0xb98c58,
        (Tile::Floor, Interior::Stone) => 0x8a88a0,
        (Tile::Rug, _) => 0xb08a4e,
        (Tile::Water, _) => 0x2f8c9c,
        (Tile::Lava, _) => 0xf06420,
        _ if FloorPlan::NEIGHBOURS.into_iter().any(is_open) => 0xe8dcc4,
        _ => 0x1c1822,
    }))
}

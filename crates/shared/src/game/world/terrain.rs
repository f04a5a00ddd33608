//! Height, climate and cover as smooth functions of a point.

use bevy::prelude::*;
use noiz::prelude::{Noise, SampleableFor, SeedableNoise, common_noise::Perlin};

use super::{
    biome::{Biome, Climate},
    easing::smoothstep,
    extent::EXTENT,
    floor_plan::Tile,
    landscape::{Cover, Earthwork, Landscape},
};

pub const SEA_LEVEL: f32 = 0.0;

const COAST_RADIUS: f32 = 985.0;
const SEA_FLOOR: f32 = -9.0;
const ROAD_RADIUS: f32 = 2.0;
/// The farthest that a road strays from the straight line between its ends, in metres.
const WANDER: f32 = 45.0;

pub struct Terrain {
    pub(super) landscape: Landscape,
    noise: Noise<Perlin>,
    /// The earthworks that are lava, which every stride asks about.
    pools: Vec<Earthwork>,
}

impl Terrain {
    pub(super) fn new(landscape: Landscape) -> Self {
        let mut noise = Noise::<Perlin>::default();
        noise.set_seed(landscape.seed);
        let pools = landscape.earthworks.iter().filter(|work| work.cover == Some(Cover::Lava));
        let pools = pools.cloned().collect();
        Self { landscape, noise, pools }
    }

    /// A terrain that gives the same answers within `area`, and has only what may reach into it. So a cell's
    /// thousand samples do not each visit every place on the map.
    pub(super) fn within(&self, area: Rect) -> Self {
        let (whole, middle) = (&self.landscape, area.center());
        let is_near = |line: [Vec2; 2], reach: f32| {
            project(middle, line).0.distance(middle) <= reach + area.half_size().length() + 1.0
        };
        // A biome's frayed edge lies well within twice its reach.
        let regions = whole
            .regions
            .iter()
            .filter(|it| is_near([it.centre; 2], it.clearing.max(2.0 * it.reach)));
        let works = whole.earthworks.iter().filter(|it| is_near(it.line, it.radius + it.blend));
        Self::new(Landscape {
            seed: whole.seed,
            regions: regions.cloned().collect(),
            earthworks: works.cloned().collect(),
            roads: whole.roads.iter().copied().filter(|&road| is_near(road, WANDER)).collect(),
            props: Vec::new(),
            models: Vec::new(),
            size: whole.size,
            floor_plan: whole.floor_plan.clone(),
        })
    }

    /// Smooth noise from about −0.7 to 0.7, with features `size` metres across. Each size is a
    /// pattern of its own.
    pub fn noise(&self, point: Vec2, size: f32) -> f32 {
        self.noise.sample(point / size + size)
    }

    pub fn climate(&self, point: Vec2) -> Climate {
        if let Some(plan) = &self.landscape.floor_plan {
            return Climate::indoors(plan.interior);
        }
        let fray = 1.0 + 0.3 * self.noise(point, 130.0);
        let mut climate = Climate::MEADOW;
        for region in &self.landscape.regions {
            let distance = region.centre.distance(point) * fray;
            if distance < region.reach {
                climate
                    .overlay(region.biome, smoothstep(region.reach, region.reach * 0.5, distance));
            }
        }
        climate
    }

    /// The height that a cell's grid samples. Characters stand on the grid's triangles instead.
    pub fn height(&self, point: Vec2) -> f32 {
        if self.landscape.floor_plan.is_some() {
            return 0.0;
        }
        let hills = self.noise(point, 190.0) + 0.4 * self.noise(point, 67.0);
        let ridges = 0.6 - 2.0 * self.noise(point, 110.0).abs();
        let relief = self.climate(point).blend(Biome::relief);
        let land = relief.dot(Vec3::new(1.0, hills, ridges)) + 0.7 * self.noise(point, 13.0);

        // A smaller land has a smaller coast, and a steeper one.
        let scale = self.landscape.size.map_or(1.0, |size| size / (2.0 * EXTENT));
        let inland = (COAST_RADIUS + 40.0 * self.noise(point, 170.0)) * scale - point.length();
        let inland = inland / scale.sqrt();
        let shore = (inland * 0.12).clamp(SEA_FLOOR, 3.0);
        let mut height = shore.lerp(land.max(1.2), smoothstep(5.0, 90.0, inland));

        for work in &self.landscape.earthworks {
            if let Some([from, to]) = work.heights
                && let Some((weight, along)) = work.weight(point)
            {
                height = height.lerp(from.lerp(to, along), weight);
            }
        }
        height
    }

    /// What covers the ground here, and how fully.
    pub fn cover(&self, point: Vec2) -> Option<(Cover, f32)> {
        let works = self.landscape.earthworks.iter();
        let laid = works.filter_map(|work| Some((work.cover?, work.weight(point)?.0)));
        let road = self.road(point).map(|weight| (Cover::Path, weight));
        // Of equals the last wins, so paving lies over the road that leads to it.
        road.into_iter().chain(laid).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(super) fn is_lava(&self, point: Vec2) -> bool {
        if let Some(plan) = &self.landscape.floor_plan {
            return plan.tile_at(point) == Tile::Lava;
        }
        self.pools.iter().any(|pool| pool.weight(point).is_some_and(|(weight, _)| weight > 0.5))
    }

    fn road(&self, point: Vec2) -> Option<f32> {
        let weight = |&[from, to]: &[Vec2; 2]| {
            let (nearest, _) = project(point, [from, to]);
            if nearest.distance(point) > WANDER {
                return None;
            }
            // Straight near its ends, so that it enters each town by the street left for it.
            let freedom = smoothstep(50.0, 150.0, nearest.distance(from).min(nearest.distance(to)));
            let aside = (to - from).normalize_or_zero().perp() * self.noise(nearest, 140.0);
            let distance = point.distance(nearest + aside * freedom * WANDER);
            (distance < ROAD_RADIUS + 1.5)
                .then(|| smoothstep(ROAD_RADIUS + 1.5, ROAD_RADIUS - 0.5, distance))
        };
        self.landscape.roads.iter().filter_map(weight).max_by(f32::total_cmp)
    }
}

impl Earthwork {
    /// How fully it applies at this point, and how far along its line the point lies.
    fn weight(&self, point: Vec2) -> Option<(f32, f32)> {
        let (nearest, along) = project(point, self.line);
        let edge = self.radius + self.blend;
        let squared = nearest.distance_squared(point);
        (squared < edge * edge).then(|| (smoothstep(edge, self.radius, squared.sqrt()), along))
    }
}

fn project(point: Vec2, [from, to]: [Vec2; 2]) -> (Vec2, f32) {
    let line = to - from;
    let along = ((point - from).dot(line) / line.length_squared().max(1e-6)).clamp(0.0, 1.0);
    (from + line * along, along)
}

#[cfg(test)]
mod tests {
    use crate::game::{content::Source, world::CellId};

    #[test]
    fn the_part_around_a_cell_agrees_with_the_whole_out_to_its_corners() {
        let content = Source::BuiltIn.load().ok().unwrap();
        let whole = &content.grounds.island().land.terrain;
        for area in CellId::covering(whole.landscape.area()).map(CellId::area) {
            let part = whole.within(area);
            let (min, max) = (area.min, area.max);
            for point in [min, min.with_x(max.x), max.with_x(min.x), max, area.center()] {
                assert_eq!(part.height(point), whole.height(point), "{point}");
                assert_eq!(part.cover(point), whole.cover(point), "{point}");
            }
        }
    }
}

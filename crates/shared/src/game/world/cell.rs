use std::sync::OnceLock;

use bevy::{math::USizeVec2, prelude::*};

use super::{
    floor_plan::FloorPlan,
    landscape::{Landscape, PlacedProp},
    prop::{Prop, PropKind},
    rolls::Rolls,
    solid::Solid,
    terrain::{SEA_LEVEL, Terrain},
    turn::yaw,
};
use crate::game::secret::Digest;

pub const CELL_SIZE: f32 = 64.0;
/// Quads along a cell's side. Each is two triangles, split from (x + 1, z) to (x, z + 1).
pub const QUADS: usize = 32;
pub const QUAD_SIZE: f32 = CELL_SIZE / QUADS as f32;

/// One wild thing at most grows in each square of this size.
const PLOT_SIZE: f32 = 8.0;
/// A cell knows the solids up to this far outside it, so that one lookup serves a whole body.
pub(super) const MARGIN: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId {
    pub x: i32,
    pub z: i32,
}

impl CellId {
    pub fn at(point: Vec2) -> Self {
        let index = (point / CELL_SIZE).floor().as_ivec2();
        Self { x: index.x, z: index.y }
    }

    /// Every cell that touches this area, on the map or off it.
    pub fn covering(area: Rect) -> impl Iterator<Item = Self> {
        let (min, max) = (Self::at(area.min), Self::at(area.max));
        (min.x..=max.x).flat_map(move |x| (min.z..=max.z).map(move |z| Self { x, z }))
    }

    /// Every cell that comes within `radius` of a point.
    pub fn around(point: Vec2, radius: f32) -> impl Iterator<Item = Self> {
        let area = Rect::from_center_half_size(point, Vec2::splat(radius));
        Self::covering(area).filter(move |cell| cell.distance(point) <= radius)
    }

    pub fn area(self) -> Rect {
        let corner = Vec2::new(self.x as f32, self.z as f32) * CELL_SIZE;
        Rect::from_corners(corner, corner + CELL_SIZE)
    }

    pub fn distance(self, point: Vec2) -> f32 {
        let area = self.area();
        point.clamp(area.min, area.max).distance(point)
    }

    /// A seed that is this cell's alone.
    pub fn seed(self) -> u64 {
        (u64::from(self.x.cast_unsigned()) << 32) | u64::from(self.z.cast_unsigned())
    }
}

pub struct Cell {
    corner: Vec2,
    heights: Vec<f32>,
    /// The props whose foot is in this cell.
    pub props: Vec<Prop>,
    pub(super) solids: Vec<Solid>,
    /// A bit for each quad, set if a solid comes within [`MARGIN`] of it. Most strides then look at no solid.
    cluttered: [u32; QUADS],
}

impl Cell {
    /// The grid's point at these indices, each from 0 to [`QUADS`].
    pub fn vertex(&self, x: usize, z: usize) -> Vec3 {
        let point = self.corner + Vec2::new(x as f32, z as f32) * QUAD_SIZE;
        Vec3::new(point.x, self.heights[x * (QUADS + 1) + z], point.y)
    }

    /// At least the solids within [`MARGIN`] of a point in this cell.
    pub(super) fn solids_near(&self, point: Vec2) -> &[Solid] {
        let quad = self.quad_at(point);
        if self.cluttered[quad.x] >> quad.y & 1 == 1 { &self.solids } else { &[] }
    }

    fn add(&mut self, solid: Solid) {
        let reach = solid.bounds().inflate(MARGIN);
        let (first, last) = (self.quad_at(reach.min), self.quad_at(reach.max));
        let span = (first.y..=last.y).fold(0, |span, z| span | 1 << z);
        self.cluttered[first.x..=last.x].iter_mut().for_each(|row| *row |= span);
        self.solids.push(solid);
    }

    /// The quad that a point is in, or the nearest if it is outside the cell.
    fn quad_at(&self, point: Vec2) -> USizeVec2 {
        ((point - self.corner) / QUAD_SIZE).as_usizevec2().min(USizeVec2::splat(QUADS - 1))
    }

    /// The terrain triangle under a point in this cell.
    pub fn surface(&self, point: Vec2) -> Surface {
        let grid = (point - self.corner) / QUAD_SIZE;
        let quad @ USizeVec2 { x, y: z } = self.quad_at(point);
        let (east, south) = (self.vertex(x + 1, z), self.vertex(x, z + 1));
        let (corner, sign) = if (grid - quad.as_vec2()).element_sum() <= 1.0 {
            (self.vertex(x, z), 1.0)
        } else {
            (self.vertex(x + 1, z + 1), -1.0)
        };
        let normal = ((south - corner).cross(east - corner) * sign).normalize();
        let height = corner.y - normal.xz().dot(point - corner.xz()) / normal.y;
        Surface { height, normal, built: false }
    }
}

/// One space's terrain and its cells. Any thread may ask for a cell; the first to do so builds it.
pub struct Land {
    pub terrain: Terrain,
    pub fingerprint: Digest,
    /// The north-west cell, and how many there are along each side.
    first: IVec2,
    span: IVec2,
    cells: Vec<OnceLock<Cell>>,
    placed: Vec<(Prop, Vec<Solid>)>,
}

impl Land {
    pub fn new(landscape: Landscape) -> Self {
        let fingerprint = landscape.fingerprint();
        let terrain = Terrain::new(landscape);
        let place = |placed: &PlacedProp| {
            let height = placed.height.unwrap_or_else(|| terrain.height(placed.point));
            let transform = Transform::from_xyz(placed.point.x, height, placed.point.y)
                .with_rotation(yaw(-placed.facing.0.to_radians()))
                .with_scale(Vec3::splat(placed.scale));
            let prop = Prop { kind: placed.kind, transform };
            (prop, solids_of(prop, &terrain.landscape))
        };
        let placed = terrain.landscape.props.iter().map(place).collect();
        let area = terrain.landscape.area();
        let first = (area.min / CELL_SIZE).floor().as_ivec2();
        let span = (area.max / CELL_SIZE).ceil().as_ivec2() - first;
        let cells = (0..span.element_product()).map(|_| OnceLock::new()).collect();
        Self { terrain, fingerprint, first, span, cells, placed }
    }

    pub fn landscape(&self) -> &Landscape {
        &self.terrain.landscape
    }

    /// `None` outdoors.
    pub fn floor_plan(&self) -> Option<&FloorPlan> {
        self.terrain.landscape.floor_plan.as_ref()
    }

    /// The cells that have been asked for so far.
    pub(super) fn built(&self) -> impl Iterator<Item = CellId> {
        let built = self.cells.iter().zip(0..).filter(|(cell, _)| cell.get().is_some());
        built.map(|(_, index): (_, i32)| CellId {
            x: self.first.x + index / self.span.y,
            z: self.first.y + index % self.span.y,
        })
    }

    /// `None` off the map.
    pub fn cell(&self, id: CellId) -> Option<&Cell> {
        let place = IVec2::new(id.x, id.z).saturating_sub(self.first);
        (place.cmpge(IVec2::ZERO).all() && place.cmplt(self.span).all()).then_some(())?;
        let slot = &self.cells[(place.x * self.span.y + place.y) as usize];
        Some(slot.get_or_init(|| self.build(id)))
    }

    /// The authored props that stand in another cell and may reach into this one.
    pub fn props_touching(&self, id: CellId) -> impl Iterator<Item = &Prop> {
        let reaches =
            move |solid: &Solid| !solid.bounds().intersect(id.area().inflate(MARGIN)).is_empty();
        let touching = self.placed.iter().filter(move |(_, solids)| solids.iter().any(reaches));
        touching
            .map(|(prop, _)| prop)
            .filter(move |prop| CellId::at(prop.transform.translation.xz()) != id)
    }

    /// A digest of every height and prop on the map, which is the same on every platform. It builds every cell.
    pub fn digest(&self) -> Digest {
        let map = self.landscape().area();
        let cells = CellId::covering(map).filter_map(|id| self.cell(id)).map(|cell| {
            let props: Vec<_> = cell.props.iter().map(|it| (it.kind, it.transform)).collect();
            (&cell.heights, props)
        });
        Digest::of(&serde_json::to_vec(&cells.collect::<Vec<_>>()).unwrap_or_default())
    }

    /// Builds any cell, even the open sea off the map, without keeping it.
    pub fn build(&self, id: CellId) -> Cell {
        let area = id.area();
        let terrain = self.terrain.within(area);
        let grid =
            (0..=QUADS).flat_map(|x| (0..=QUADS).map(move |z| Vec2::new(x as f32, z as f32)));
        let heights = grid.map(|index| terrain.height(area.min + index * QUAD_SIZE)).collect();
        let mut cell = Cell {
            corner: area.min,
            heights,
            props: Vec::new(),
            solids: Vec::new(),
            cluttered: default(),
        };

        for (prop, solids) in &self.placed {
            if CellId::at(prop.transform.translation.xz()) == id {
                cell.props.push(*prop);
            }
            let near = |solid: &&Solid| !solid.bounds().intersect(area.inflate(MARGIN)).is_empty();
            solids.iter().filter(near).for_each(|solid| cell.add(solid.clone()));
        }

        let mut rolls = Rolls::new(id.seed() ^ (u64::from(self.terrain.landscape.seed) << 16));
        let plots = if self.floor_plan().is_some() { 0 } else { (CELL_SIZE / PLOT_SIZE) as usize };
        for plot in 0..plots * plots {
            let corner =
                area.min + Vec2::new((plot / plots) as f32, (plot % plots) as f32) * PLOT_SIZE;
            if let Some(prop) = grow(&terrain, &cell, corner, std::array::from_fn(|_| rolls.roll()))
            {
                cell.props.push(prop);
                solids_of(prop, &self.terrain.landscape)
                    .into_iter()
                    .for_each(|solid| cell.add(solid));
            }
        }
        cell
    }
}

/// The wild thing, if any, in the plot with this corner.
fn grow(terrain: &Terrain, cell: &Cell, plot: Vec2, rolls: [f32; 6]) -> Option<Prop> {
    let [x, z, biome, mut kind, turn, size] = rolls;
    // Clear of the plot's edge, so that no trunk reaches into the next cell.
    let point = plot + 2.0 + Vec2::new(x, z) * (PLOT_SIZE - 4.0);
    // Groves and glades.
    kind /= (1.0 + 2.2 * terrain.noise(point, 71.0)).max(0.15);
    let flora = terrain.climate(point).pick(biome).flora();
    let &(kind, _) = flora.iter().find(|(_, chance)| {
        kind -= chance;
        kind < 0.0
    })?;

    let surface = cell.surface(point);
    let regions = &terrain.landscape.regions;
    let barren = surface.height < SEA_LEVEL + 0.9
        || surface.normal.y < 0.8
        || regions.iter().any(|region| region.centre.distance(point) < region.clearing)
        || cell.solids.iter().any(|solid| solid.is_within(2.5, point))
        || terrain.cover(point).is_some();
    let transform = Transform::from_xyz(point.x, surface.height, point.y)
        .with_rotation(yaw(turn * std::f32::consts::TAU))
        .with_scale(Vec3::splat(0.75 + 0.55 * size));
    (!barren).then_some(Prop { kind, transform })
}

fn solids_of(Prop { kind, transform }: Prop, landscape: &Landscape) -> Vec<Solid> {
    if let PropKind::Model(index) = kind {
        let model = landscape.model(index);
        let trimesh = model.trimesh.iter().map(|it| Solid::of_trimesh(it, &transform));
        model.hulls.iter().map(|hull| hull.placed(&transform)).chain(trimesh).collect()
    } else {
        kind.shapes().into_iter().map(|shape| shape.placed(&transform)).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub height: f32,
    pub normal: Vec3,
    /// A bridge, pier or stair, and not the terrain.
    pub built: bool,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::content::Source;

    #[test]
    fn a_point_is_spared_only_the_solids_that_are_out_of_its_reach() {
        let content = Source::BuiltIn.load().ok().unwrap();
        let (mut rolls, mut spared, mut touching) = (Rolls::new(1), 0, 0);
        for town in content.atlas.destinations.values().filter(|it| it.space.is_main()) {
            for _ in 0..2000 {
                let offset = (Vec2::new(rolls.roll(), rolls.roll()) - 0.5) * CELL_SIZE;
                let point = town.arrival.position.xz() + offset;
                let cell = content.grounds.island().land.cell(CellId::at(point)).unwrap();
                let in_reach =
                    |all: &[Solid]| all.iter().filter(|it| it.is_within(MARGIN, point)).count();
                assert_eq!(in_reach(cell.solids_near(point)), in_reach(&cell.solids), "{point}");
                spared += usize::from(cell.solids_near(point).len() < cell.solids.len());
                touching += in_reach(&cell.solids).min(1);
            }
        }
        assert!(spared > touching && touching > 100, "{spared} spared, {touching} touching");
    }
}

//! The walls and floors of an indoor space, on a grid whose north-west corner is the origin.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A tile's side, in metres.
pub const TILE_SIZE: f32 = 2.0;
/// From the floor, which is at zero, in metres.
pub const CEILING: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tile {
    Wall,
    /// A wall with a window in it.
    Window,
    /// A wall with a torch on it.
    Torch,
    #[default]
    Floor,
    Rug,
    Water,
    Lava,
}

impl Tile {
    pub fn is_wall(self) -> bool {
        matches!(self, Self::Wall | Self::Window | Self::Torch)
    }

    pub fn is_floor(self) -> bool {
        matches!(self, Self::Floor | Self::Rug)
    }
}

/// What an indoor space is built of, and so its light and its sound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interior {
    #[default]
    Timber,
    Stone,
}

/// Floors that are joined, so that a character can walk from any to any other unless a prop is in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Room(u32);

#[derive(Clone, Debug, Serialize)]
pub struct FloorPlan {
    pub interior: Interior,
    size: IVec2,
    /// In rows, from north to south.
    tiles: Vec<Tile>,
    #[serde(skip)]
    rooms: Vec<Option<Room>>,
}

impl FloorPlan {
    /// The most rows, and the most columns.
    pub const LARGEST: usize = 128;
    pub const NEIGHBOURS: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

    /// `rows` are all of one length.
    pub fn new(interior: Interior, rows: &[Vec<Tile>]) -> Self {
        let size = IVec2::new(rows.first().map_or(0, Vec::len) as i32, rows.len() as i32);
        let tiles = rows.concat();
        let mut plan = Self { interior, size, rooms: vec![None; tiles.len()], tiles };
        for (start, number) in plan.places().zip(0..) {
            let mut open = vec![start];
            while let Some(place) = open.pop() {
                if let Some(index) = plan.index(place).filter(|&it| plan.tiles[it].is_floor())
                    && plan.rooms[index].is_none()
                {
                    plan.rooms[index] = Some(Room(number));
                    open.extend(Self::NEIGHBOURS.map(|way| place + way));
                }
            }
        }
        plan
    }

    /// The column and the row of every tile.
    pub fn places(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |row| (0..size.x).map(move |column| IVec2::new(column, row)))
    }

    /// The column and the row that a point is in.
    pub fn place_of(point: Vec2) -> IVec2 {
        (point / TILE_SIZE).floor().as_ivec2()
    }

    pub fn area_of(place: IVec2) -> Rect {
        let corner = place.as_vec2() * TILE_SIZE;
        Rect { min: corner, max: corner + TILE_SIZE }
    }

    pub fn area(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: self.size.as_vec2() * TILE_SIZE }
    }

    /// All that is off the plan is wall.
    pub fn tile(&self, place: IVec2) -> Tile {
        self.index(place).map_or(Tile::Wall, |index| self.tiles[index])
    }

    pub fn tile_at(&self, point: Vec2) -> Tile {
        self.tile(Self::place_of(point))
    }

    pub fn room_at(&self, point: Vec2) -> Option<Room> {
        self.rooms[self.index(Self::place_of(point))?]
    }

    fn index(&self, place: IVec2) -> Option<usize> {
        let is_inside = place.cmpge(IVec2::ZERO).all() && place.cmplt(self.size).all();
        is_inside.then(|| (place.y * self.size.x + place.x) as usize)
    }

    /// From each wall within `radius` of a point, to the point. `radius` is under half a tile.
    pub(super) fn offsets_from_walls(
        &self,
        point: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = Vec2> {
        let [first, last] = [point - radius, point + radius].map(Self::place_of);
        (first.x..=last.x)
            .flat_map(move |x| (first.y..=last.y).map(move |y| IVec2::new(x, y)))
            .filter(|&place| self.tile(place).is_wall())
            .map(Self::area_of)
            .map(move |wall| point - point.clamp(wall.min, wall.max))
    }

    /// The share of the way from one point to another at which the first wall is met.
    pub fn first_wall(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let (way, mut place, mut share) = (to - from, Self::place_of(from), 0.0);
        while share <= 1.0 {
            if self.tile(place).is_wall() {
                return Some(share);
            }
            let tile = Self::area_of(place);
            let ahead = Vec2::select(way.cmpgt(Vec2::ZERO), tile.max, tile.min);
            let shares = Vec2::select(way.cmpeq(Vec2::ZERO), Vec2::INFINITY, (ahead - from) / way);
            let axis = shares.min_position();
            place[axis] += way[axis].signum() as i32;
            share = shares[axis];
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan() -> FloorPlan {
        let row = |text: &str| {
            text.chars().map(|it| if it == '#' { Tile::Wall } else { Tile::Floor }).collect()
        };
        FloorPlan::new(Interior::Stone, &["######", "#..#.#", "#..#.#", "######"].map(row))
    }

    #[test]
    fn a_line_stops_at_the_first_wall_whichever_way_it_goes() {
        let met = |x, z| plan().first_wall(Vec2::splat(4.0), Vec2::new(x, z));
        let shares = [met(12.0, 4.0), met(0.0, 4.0), met(4.0, -4.0), met(5.5, 2.5), met(4.0, 4.0)];
        assert_eq!(shares, [Some(0.25), Some(0.5), Some(0.25), None, None]);
    }

    #[test]
    fn a_wall_parts_two_rooms() {
        let [west, also_west, wall, east] =
            [[3.0, 3.0], [5.0, 5.0], [7.0, 3.0], [9.0, 3.0]].map(|it| plan().room_at(it.into()));
        assert!(
            west.is_some() && west == also_west && wall.is_none() && east.is_some() && east != west
        );
    }
}

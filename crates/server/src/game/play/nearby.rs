//! The one way to learn who and what is near a point.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        character::Identity,
        world::{EXTENT, Grounds},
    },
    teleport::{Space, SpaceId, Teleported},
};

use super::step::GameSystems;
use crate::teleport::TeleportSystems;

/// The width of the index's squares, in metres.
const SQUARE: f32 = 64.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Nearby>()
        .add_observer(enter)
        .add_observer(leave)
        .add_observer(jump)
        .add_systems(
            FixedUpdate,
            (
                measure.run_if(resource_changed::<Grounds>).in_set(GameSystems::Connect),
                survey.after(GameSystems::Walk).before(TeleportSystems::Relocate),
            ),
        );
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Player,
    Monster,
    Loot,
    Gate,
}

impl Kind {
    pub const COUNT: usize = 4;
}

impl From<&Identity> for Kind {
    fn from(identity: &Identity) -> Self {
        match identity {
            Identity::Player(_) => Self::Player,
            Identity::Monster(..) => Self::Monster,
            Identity::Loot(..) => Self::Loot,
            Identity::Gate(..) => Self::Gate,
        }
    }
}

/// Where everything stands. It follows each walk, teleport, spawn and despawn.
#[derive(Resource)]
pub struct Nearby {
    /// One for each space that has anything in it. The island's is first.
    grids: Vec<Grid>,
    by_space: BTreeMap<Space, usize>,
    /// What each space's grid covers.
    areas: BTreeMap<SpaceId, Rect>,
    /// By each entity's index, so that taking one out costs the same however many there are.
    spots: Vec<Option<Spot>>,
}

/// A space, as the index knows it. It is good until the next step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    own: Option<usize>,
    /// For a copy: the grid of what stands in every copy.
    common: Option<usize>,
}

struct Grid {
    space: Space,
    corner: Vec2,
    across: usize,
    squares: [Vec<Square>; Kind::COUNT],
    count: usize,
}

type Square = Vec<(Entity, Vec3)>;

/// Where something was last put. It is small, since every client's neighbours are looked up here.
#[derive(Clone, Copy)]
pub struct Spot {
    entity: Entity,
    pub kind: Kind,
    pub point: Vec2,
    grid: u32,
    square: u32,
    place: u32,
}

impl Spot {
    pub fn is_in(&self, scope: Scope) -> bool {
        scope.grids(self.kind).any(|grid| grid == self.grid as usize)
    }
}

impl Scope {
    fn grids(self, kind: Kind) -> impl Iterator<Item = usize> {
        self.own.into_iter().chain(self.common.filter(|_| kind == Kind::Gate))
    }
}

impl Grid {
    fn new(space: Space, area: Option<&Rect>) -> Self {
        let area = area.copied().unwrap_or(Rect::new(-EXTENT, -EXTENT, EXTENT, EXTENT));
        let across = ((area.size().max_element() / SQUARE).ceil() as usize).max(1);
        let squares = std::array::from_fn(|_| vec![Vec::new(); across.pow(2)]);
        Self { space, corner: area.min, across, squares, count: 0 }
    }

    fn square(&self, point: Vec2) -> [usize; 2] {
        (point - self.corner)
            .to_array()
            .map(|metres| ((metres / SQUARE) as usize).min(self.across - 1))
    }

    fn square_number(&self, position: Vec3) -> usize {
        let [column, row] = self.square(position.xz());
        row * self.across + column
    }

    fn around(&self, kind: Kind, centre: Vec2, radius: f32) -> impl Iterator<Item = &Square> {
        let ([west, north], [east, south]) =
            (self.square(centre - radius), self.square(centre + radius));
        let rows = (north..=south).map(|row| row * self.across);
        rows.flat_map(move |row| &self.squares[kind as usize][row + west..=row + east])
    }
}

impl Default for Nearby {
    fn default() -> Self {
        let grids = vec![Grid::new(Space::MAIN, None)];
        Self { grids, by_space: default(), areas: default(), spots: default() }
    }
}

impl Nearby {
    /// Everything of a kind within `radius` of a point on a space's map, with its position.
    pub fn within<'a>(
        &'a self,
        kind: Kind,
        space: &Space,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (Entity, Vec3)> + use<'a> {
        self.within_scope(kind, self.scope(space), centre, radius)
    }

    pub fn scope(&self, space: &Space) -> Scope {
        let common = space.copy.and_then(|_| self.grid_of(&Space::new(space.id.clone())));
        Scope { own: self.grid_of(space), common }
    }

    pub fn within_scope(
        &self,
        kind: Kind,
        scope: Scope,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (Entity, Vec3)> {
        let grids = scope.grids(kind);
        let squares = grids.flat_map(move |grid| self.grids[grid].around(kind, centre, radius));
        let is_near =
            move |(_, at): &(_, Vec3)| at.xz().distance_squared(centre) <= radius * radius;
        squares.flatten().copied().filter(is_near)
    }

    /// `None` once it has been despawned.
    pub fn spot_of(&self, entity: Entity) -> Option<Spot> {
        self.spots.get(entity.index_u32() as usize)?.filter(|spot| spot.entity == entity)
    }

    fn grid_of(&self, space: &Space) -> Option<usize> {
        if space.is_main() { Some(0) } else { self.by_space.get(space).copied() }
    }

    pub(in crate::game) fn insert(
        &mut self,
        entity: Entity,
        kind: Kind,
        space: &Space,
        position: Vec3,
    ) {
        let number = self.grid_of(space).unwrap_or_else(|| {
            self.by_space.insert(space.clone(), self.grids.len());
            self.grids.push(Grid::new(space.clone(), self.areas.get(&space.id)));
            self.grids.len() - 1
        });
        let grid = &mut self.grids[number];
        let square = grid.square_number(position);
        let things = &mut grid.squares[kind as usize][square];
        let index = entity.index_u32() as usize;
        if self.spots.len() <= index {
            self.spots.resize(index + 1, None);
        }
        self.spots[index] = Some(Spot {
            entity,
            kind,
            point: position.xz(),
            grid: number as u32,
            square: square as u32,
            place: things.len() as u32,
        });
        things.push((entity, position));
        grid.count += 1;
    }

    /// Notes where something has moved to.
    pub(in crate::game) fn follow(
        &mut self,
        entity: Entity,
        kind: Kind,
        space: &Space,
        position: Vec3,
    ) {
        if let Some(Some(spot)) = self.spots.get_mut(entity.index_u32() as usize)
            && let grid = &mut self.grids[spot.grid as usize]
            && (spot.entity, spot.kind, &grid.space) == (entity, kind, space)
            && grid.square_number(position) == spot.square as usize
        {
            spot.point = position.xz();
            grid.squares[kind as usize][spot.square as usize][spot.place as usize].1 = position;
            return;
        }
        self.remove(entity);
        self.insert(entity, kind, space, position);
    }

    fn remove(&mut self, entity: Entity) {
        let Some(Spot { kind, grid, square, place, .. }) = self.spot_of(entity) else { return };
        self.spots[entity.index_u32() as usize] = None;
        let grid = &mut self.grids[grid as usize];
        let things = &mut grid.squares[kind as usize][square as usize];
        things.swap_remove(place as usize);
        grid.count -= 1;
        if let Some((last, _)) = things.get(place as usize)
            && let Some(spot) = &mut self.spots[last.index_u32() as usize]
        {
            spot.place = place;
        }
    }

    /// Takes everything out, and drops the grids that had nothing in them.
    fn clear(&mut self) {
        self.spots.clear();
        let before = self.grids.len();
        self.grids.retain(|grid| grid.count > 0 || grid.space.is_main());
        if self.grids.len() < before {
            self.by_space = self.grids.iter().map(|grid| grid.space.clone()).zip(0..).collect();
        }
        for grid in &mut self.grids {
            grid.squares.iter_mut().flatten().for_each(Vec::clear);
            grid.count = 0;
        }
    }
}

fn measure(mut nearby: ResMut<Nearby>, grounds: Res<Grounds>) {
    nearby.areas =
        grounds.iter().map(|it| (it.space.id.clone(), it.land.landscape().area())).collect();
}

type Thing = (Entity, &'static Identity, &'static Space, &'static Transform);

fn survey(
    mut nearby: ResMut<Nearby>,
    things: Query<Thing>,
    moved: Query<Thing, Or<(Changed<Transform>, Changed<Space>)>>,
    grounds: Res<Grounds>,
) {
    if grounds.is_changed() || nearby.grids[1..].iter().any(|grid| grid.count == 0) {
        nearby.clear();
        for (entity, identity, space, at) in things {
            nearby.insert(entity, identity.into(), space, at.translation);
        }
    } else {
        for (entity, identity, space, at) in moved {
            nearby.follow(entity, identity.into(), space, at.translation);
        }
    }
}

fn enter(
    add: On<Add, Identity>,
    mut nearby: ResMut<Nearby>,
    things: Query<(&Identity, &Space, &Transform)>,
) -> Result {
    let (identity, space, at) = things.get(add.entity)?;
    nearby.insert(add.entity, identity.into(), space, at.translation);
    Ok(())
}

fn leave(remove: On<Remove, Identity>, mut nearby: ResMut<Nearby>) {
    nearby.remove(remove.entity);
}

fn jump(moved: On<Teleported>, mut nearby: ResMut<Nearby>) {
    nearby.follow(moved.entity, Kind::Player, &moved.space, moved.landing.position);
}

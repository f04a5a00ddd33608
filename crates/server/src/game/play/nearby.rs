//! The one way to learn who and what is near a point.

use bevy::prelude::*;
use farstep_shared::{
    game::{character::Identity, world::EXTENT},
    teleport::Teleported,
};

use super::step::GameSystems;
use crate::teleport::TeleportSystems;

/// The width of the index's squares, in metres.
const SQUARE: f32 = 64.0;
const SQUARES_ACROSS: usize = (2.0 * EXTENT / SQUARE) as usize;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Nearby>()
        .add_observer(enter)
        .add_observer(leave)
        .add_observer(jump)
        .add_systems(
            FixedUpdate,
            survey.after(GameSystems::Walk).before(TeleportSystems::Relocate),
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
    squares: [Vec<Square>; Kind::COUNT],
    /// By each entity's index, so that taking one out costs the same however many there are.
    slots: Vec<Slot>,
}

type Square = Vec<(Entity, Vec3)>;

/// Where something was last put.
#[derive(Clone, Copy, Default)]
struct Slot {
    square: usize,
    place: usize,
}

impl Default for Nearby {
    fn default() -> Self {
        let squares = std::array::from_fn(|_| vec![Vec::new(); SQUARES_ACROSS.pow(2)]);
        Self { squares, slots: Vec::new() }
    }
}

impl Nearby {
    /// Everything of a kind within `radius` of a point on the map, with its position.
    pub fn within(
        &self,
        kind: Kind,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = (Entity, Vec3)> {
        let ([west, north], [east, south]) = (square(centre - radius), square(centre + radius));
        let rows = (north..=south).map(|row| row * SQUARES_ACROSS);
        let squares =
            rows.flat_map(move |row| &self.squares[kind as usize][row + west..=row + east]);
        let is_near =
            move |(_, at): &(_, Vec3)| at.xz().distance_squared(centre) <= radius * radius;
        squares.flatten().copied().filter(is_near)
    }

    pub(in crate::game) fn insert(&mut self, entity: Entity, kind: Kind, position: Vec3) {
        let [column, row] = square(position.xz());
        let square = row * SQUARES_ACROSS + column;
        let things = &mut self.squares[kind as usize][square];
        let index = entity.index_u32() as usize;
        if self.slots.len() <= index {
            self.slots.resize(index + 1, Slot::default());
        }
        self.slots[index] = Slot { square, place: things.len() };
        things.push((entity, position));
    }

    /// Notes a move that is no walk.
    pub(in crate::game) fn follow(&mut self, entity: Entity, kind: Kind, position: Vec3) {
        self.remove(entity, kind);
        self.insert(entity, kind, position);
    }

    fn remove(&mut self, entity: Entity, kind: Kind) {
        let Some(&slot) = self.slots.get(entity.index_u32() as usize) else { return };
        let things = &mut self.squares[kind as usize][slot.square];
        if things.get(slot.place).is_some_and(|&(there, _)| there == entity) {
            things.swap_remove(slot.place);
            if let Some((last, _)) = things.get(slot.place) {
                self.slots[last.index_u32() as usize] = slot;
            }
        }
    }
}

fn square(point: Vec2) -> [usize; 2] {
    point.to_array().map(|metres| (((metres + EXTENT) / SQUARE) as usize).min(SQUARES_ACROSS - 1))
}

fn survey(mut nearby: ResMut<Nearby>, things: Query<(Entity, &Identity, &Transform)>) {
    nearby.squares.iter_mut().flatten().for_each(Vec::clear);
    for (entity, identity, at) in things {
        nearby.insert(entity, identity.into(), at.translation);
    }
}

fn enter(
    add: On<Add, Identity>,
    mut nearby: ResMut<Nearby>,
    things: Query<(&Identity, &Transform)>,
) -> Result {
    let (identity, at) = things.get(add.entity)?;
    nearby.insert(add.entity, identity.into(), at.translation);
    Ok(())
}

fn leave(
    remove: On<Remove, Identity>,
    mut nearby: ResMut<Nearby>,
    things: Query<&Identity>,
) -> Result {
    nearby.remove(remove.entity, things.get(remove.entity)?.into());
    Ok(())
}

fn jump(moved: On<Teleported>, mut nearby: ResMut<Nearby>) {
    nearby.follow(moved.entity, Kind::Player, moved.landing.position);
}

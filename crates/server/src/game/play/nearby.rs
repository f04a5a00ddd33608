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
pub struct Nearby([Vec<Square>; Kind::COUNT]);

type Square = Vec<(Entity, Vec3)>;

impl Default for Nearby {
    fn default() -> Self {
        Self(std::array::from_fn(|_| vec![Vec::new(); SQUARES_ACROSS.pow(2)]))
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
        let squares = rows.flat_map(move |row| &self.0[kind as usize][row + west..=row + east]);
        let is_near =
            move |(_, at): &(_, Vec3)| at.xz().distance_squared(centre) <= radius * radius;
        squares.flatten().copied().filter(is_near)
    }

    pub(in crate::game) fn insert(&mut self, entity: Entity, kind: Kind, position: Vec3) {
        let [column, row] = square(position.xz());
        self.0[kind as usize][row * SQUARES_ACROSS + column].push((entity, position));
    }

    fn remove(&mut self, entity: Entity, kind: Kind) {
        for square in &mut self.0[kind as usize] {
            square.retain(|&(other, _)| other != entity);
        }
    }
}

fn square(point: Vec2) -> [usize; 2] {
    point.to_array().map(|metres| (((metres + EXTENT) / SQUARE) as usize).min(SQUARES_ACROSS - 1))
}

fn survey(mut nearby: ResMut<Nearby>, things: Query<(Entity, &Identity, &Transform)>) {
    nearby.0.iter_mut().flatten().for_each(Vec::clear);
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
    nearby.remove(moved.entity, Kind::Player);
    nearby.insert(moved.entity, Kind::Player, moved.landing.position);
}

//! Items on the ground, which go to whoever walks over them.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, ItemId, Monster},
        character::{Body, Identity},
        protocol::Notice,
        reach::nearest_in_reach,
        sheet::Sheet,
    },
    teleport::{Journey, Space},
};

use super::{
    dice::Dice,
    happenings::{Happened, Happening},
    nearby::{Kind, Nearby},
    notices::Notify,
    step::{GameSystems, between_snapshots},
};

const PICKING_REACH: f32 = 1.8;
const LIFETIME: Duration = Duration::from_secs(120);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (
            follow_renames.run_if(resource_changed::<Catalogue>),
            (pick_up, expire).chain().run_if(between_snapshots(1)),
        )
            .chain()
            .in_set(GameSystems::Think),
    );
}

#[derive(Component)]
struct Loot;

/// The entity is despawned when the simulation's time reaches this.
#[derive(Component)]
pub(super) struct Expires(pub Duration);

/// One roll of a monster's drops.
pub(super) fn roll(monster: &Monster, dice: &mut Dice) -> Vec<(ItemId, u32)> {
    let won = monster.drops.iter().filter(|drop| dice.f32() < drop.chance);
    won.map(|drop| (drop.item.clone(), drop.count)).collect()
}

pub(super) fn pile(item: ItemId, count: u32, at: (Space, Vec3), now: Duration) -> impl Bundle {
    pile_until(item, count, at, now + LIFETIME)
}

/// A command that puts a drop in a character's bag.
pub(super) fn award(entity: Entity, item: ItemId, count: u32) -> impl FnOnce(&mut World) {
    move |world| {
        if let Some(mut sheet) = world.get_mut::<Sheet>(entity) {
            sheet.give(&item, count);
            world.trigger(Happened::to(entity, Happening::Loot));
            world.trigger(Notify { entity, notice: Notice::Received(item, count) });
        }
    }
}

fn pile_until(
    item: ItemId,
    count: u32,
    (space, position): (Space, Vec3),
    end: Duration,
) -> impl Bundle {
    let public = (Identity::Loot(item, count), Body { position, ..default() });
    (Loot, public, space, Transform::from_translation(position), Expires(end))
}

/// Clients are told what a pile is only as it comes into sight, so a new one takes its place.
fn follow_renames(
    mut commands: Commands,
    catalogue: Res<Catalogue>,
    piles: Query<(Entity, &Identity, &Space, &Transform, &Expires), With<Loot>>,
) {
    for (pile, identity, space, at, expires) in piles {
        if let Identity::Loot(item, count) = identity
            && let Some(today) = catalogue.former.items.successor(item)
        {
            commands.entity(pile).despawn();
            commands.spawn(pile_until(
                today.clone(),
                *count,
                (space.clone(), at.translation),
                expires.0,
            ));
        }
    }
}

/// It asks only where characters stand, so nothing between a teleport's two ends is touched.
fn pick_up(
    mut commands: Commands,
    piles: Query<(Entity, &Identity, &Space, &Transform), With<Loot>>,
    nearby: Res<Nearby>,
    mut players: Query<&mut Sheet, Without<Journey>>,
) {
    for (pile, identity, space, at) in piles {
        let near = nearby.within(Kind::Player, space, at.translation.xz(), PICKING_REACH);
        let free = near.filter(|&(player, _)| players.contains(player));
        if let Identity::Loot(item, count) = identity
            && let Some((entity, _)) =
                nearest_in_reach(at.translation, PICKING_REACH, free, |it| it.1)
            && let Ok(mut sheet) = players.get_mut(entity)
        {
            sheet.give(item, *count);
            commands.trigger(Happened::to(entity, Happening::Loot));
            commands.trigger(Notify { entity, notice: Notice::Received(item.clone(), *count) });
            commands.entity(pile).despawn();
        }
    }
}

fn expire(mut commands: Commands, time: Res<Time>, expiring: Query<(Entity, &Expires)>) {
    for (entity, expires) in expiring {
        if expires.0 <= time.elapsed() {
            commands.entity(entity).despawn();
        }
    }
}

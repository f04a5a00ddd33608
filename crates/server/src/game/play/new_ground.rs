//! Finds room for whatever stands where the ground has changed: after a reload, or at the end of a journey that began on
//! other ground.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        character::{Body, Identity},
        sheet::Sheet,
        world::Grounds,
    },
    teleport::{Journey, Location, Phase, RouteId, Space, TeleportCancelled, Teleported},
};

use super::{
    location,
    notices::Notify,
    roster::Roster,
    travel::landing::{self, Displacement, SETTLING},
};
use crate::teleport::TeleportControl;

/// Far enough to get out of any house, in metres.
const WAY_OUT: f32 = 16.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|moved: On<Teleported>, mut commands: Commands| {
        let character = moved.entity;
        commands.queue(move |world: &mut World| settle(world, character));
    })
    .add_observer(
        |cancelled: On<TeleportCancelled>,
         mut commands: Commands,
         unsettled: Query<(), With<Unsettled>>| {
            let character = cancelled.entity;
            if unsettled.contains(character) {
                commands.entity(character).try_remove::<Unsettled>();
                commands.queue(move |world: &mut World| settle(world, character));
            }
        },
    );
}

/// On a character that was left with no room because it was in flight, in case the flight is called off.
#[derive(Component)]
struct Unsettled;

pub fn settle_all(world: &mut World) {
    for character in world.resource::<Roster>().characters().collect::<Vec<_>>() {
        settle(world, character);
    }
    _ = world.run_system_cached(settle_monsters_and_loot);
}

/// One who has no room is moved by a teleport, and so under a cover.
fn settle(world: &mut World, entity: Entity) {
    let Some(sheet) = world.get::<Sheet>(entity) else { return };
    let here = location::of(world, entity);
    let footing = world.resource::<Grounds>().get(&here.space).map(|it| it.footing(here.position));
    if let Some(Ok(feet)) = footing
        && (feet.y - here.position.y).abs() <= SETTLING
    {
        if let Some(mut at) = world.get_mut::<Transform>(entity).filter(|it| it.translation != feet)
        {
            at.translation = feet;
        }
        return;
    }
    // It is about to leave the spot, and has paid for that.
    if world.get::<Journey>(entity).is_some_and(|it| it.phase() == Phase::Departing) {
        world.entity_mut(entity).insert(Unsettled);
        return;
    }
    let (to, notices) = match landing::refuge(world, (&here.space, here.position), WAY_OUT, sheet) {
        Ok(position) => (Location { position, ..here }, Vec::new()),
        Err(Displacement { home, notices }) => (home, notices),
    };
    if world.force_teleport(entity, &RouteId::FORCED, to).is_ok() {
        notices.into_iter().for_each(|notice| world.trigger(Notify { entity, notice }));
    }
}

fn settle_monsters_and_loot(
    grounds: Res<Grounds>,
    things: Query<(&Identity, &Space, &mut Transform, &mut Body)>,
) {
    for (identity, space, mut at, mut body) in things {
        if matches!(identity, Identity::Monster(..) | Identity::Loot(..))
            && let Ok(feet) = grounds.of(space).nearest_footing(at.translation, WAY_OUT)
            && feet != at.translation
        {
            (at.translation, body.position) = (feet, feet);
        }
    }
}

//! Takes a character to a space's exit, when the copy that it is in is not its own.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, copies::CopyNews, protocol::Notice, sheet::Sheet},
    teleport::{Copies, Journey, Location, Phase, Registry, RouteId, Space},
};

use super::rules::{CopyRules, is_here};
use crate::{
    game::play::{
        location, notices::Notify, parties::Parties, roster::Played, step::GameSystems,
        time_of_day::TimeOfDay,
    },
    teleport::TeleportControl,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, watch.in_set(GameSystems::Think));
}

/// Also true in a space that is shared.
fn is_own(space: &Space, copies: &Copies) -> bool {
    space.copy == copies.0.get(&space.id).copied()
}

/// On a character in a copy that is not its own: how much longer it may stay. It runs down while the character is away.
#[derive(Component, Clone, Copy)]
pub struct Overstay(pub Duration);

fn watch(
    mut commands: Commands,
    players: Query<(Entity, Ref<Space>, Ref<Copies>, Ref<Played>, Option<&mut Overstay>)>,
    (time, rules, catalogue): (Res<Time>, Res<CopyRules>, Res<Catalogue>),
) {
    for (entity, space, copies, played, overstay) in players {
        let has_news = space.is_changed() || copies.is_changed() || played.is_added();
        if !(has_news || overstay.is_some() || catalogue.is_changed()) {
            continue;
        }
        let (space, copies) = (&*space, &*copies);
        let name = || catalogue.space_name(&space.id);
        match (space.is_main() || is_own(space, copies), overstay) {
            (true, None) => (),
            (true, Some(_)) => _ = commands.entity(entity).remove::<Overstay>(),
            _ if !catalogue.is_private(space) => {
                commands.queue(move |world: &mut World| join_the_rest(world, entity))
            }
            (false, None) => {
                commands.entity(entity).insert(Overstay(rules.grace));
                let notice = Notice::Copy(CopyNews::NotYours(name(), rules.grace));
                commands.trigger(Notify { entity, notice });
                commands.trigger(OverstayBegun(entity));
            }
            (false, Some(mut left)) => {
                left.0 = left.0.saturating_sub(time.delta());
                if left.0.is_zero() {
                    let news = CopyNews::TakenOut(name());
                    commands.queue(move |world: &mut World| take_out(world, entity, news));
                }
            }
        }
    }
}

#[derive(EntityEvent)]
pub struct OverstayBegun(pub Entity);

/// New content has made a private space a shared one.
fn join_the_rest(world: &mut World, character: Entity) {
    let mut spot = location::of(world, character);
    spot.space.copy = None;
    force(world, character, spot);
}

/// It does nothing to one who is dead or in flight, since both are about to be moved anyway.
pub fn take_out(world: &mut World, entity: Entity, news: CopyNews) {
    if force(world, entity, exit(world, entity)) {
        world.trigger(Notify { entity, notice: Notice::Copy(news) });
    }
}

fn force(world: &mut World, character: Entity, to: Location) -> bool {
    world.get::<Journey>(character).is_none_or(|it| it.phase() != Phase::Departing)
        && world.force_teleport(character, &RouteId::FORCED, to).is_ok()
}

fn exit(world: &World, character: Entity) -> Location {
    let (space, sheet) = world.entity(character).components::<(&Space, &Sheet)>();
    let (catalogue, registry) = (world.resource::<Catalogue>(), world.resource::<Registry>());
    let exit =
        catalogue.spaces.get(&space.id).and_then(|it| registry.destination(it.exit.as_ref()?));
    exit.map_or_else(|| sheet.home(catalogue, registry).0, |it| it.location())
}

/// For a character that is back from between worlds, where it kept no copy from ending. It has no grace in one that has.
pub fn hurry_from_ended(world: &mut World, character: Entity) {
    let journey = world.get::<Journey>(character).filter(|it| it.phase() == Phase::Departing);
    let copy = journey.map_or(Space::of(world, character), Journey::space).copy;
    if copy.is_some_and(|id| world.resource::<Parties>().copy(id).is_none()) {
        world.entity_mut(character).insert(Overstay(Duration::ZERO));
    }
}

/// Before a login: puts a character at the exit, unless the copy that it was saved in is still its place.
pub fn wake(world: &mut World, entity: Entity) {
    let (space, copies, overstay) =
        world.entity(entity).components::<(&Space, &Copies, Option<&Overstay>)>();
    let (catalogue, now) = (world.resource::<Catalogue>(), world.resource::<TimeOfDay>().0);
    if !catalogue.is_private(space) {
        if space.copy.is_some() {
            let shared = Space::new(space.id.clone());
            world.entity_mut(entity).insert(shared);
        }
        return;
    }
    let copy = space.copy.and_then(|id| world.resource::<Parties>().copy(id));
    let name = catalogue.space_name(&space.id);
    let has_run_out = |copy| {
        is_here(copy, world.resource()) && world.resource::<CopyRules>().has_run_out(copy, now)
    };
    let news = if copy.is_none_or(|(_, copy)| has_run_out(copy)) {
        CopyNews::Ended(name)
    } else if is_own(space, copies) || overstay.is_some_and(|left| !left.0.is_zero()) {
        return;
    } else {
        CopyNews::TakenOut(name)
    };
    let exit = exit(world, entity);
    world.entity_mut(entity).insert((Transform::from(exit.stance()), exit.space));
    world.trigger(Notify { entity, notice: Notice::Copy(news) });
}

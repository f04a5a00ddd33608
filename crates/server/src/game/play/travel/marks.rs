//! Setting and forgetting marks.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::Afflictions,
        marks::{MarkLimit, MarkName},
        protocol::{Notice, ServerMessage},
        routes,
        sheet::Sheet,
    },
    teleport::{Arrival, Journey, Location, Space},
};

use crate::{
    game::play::{
        notices::{Notify, Unread},
        step::GameSystems,
    },
    teleport::Owner,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, tell_limit.in_set(GameSystems::Think));
}

fn tell_limit(limit: Res<MarkLimit>, players: Query<(Ref<Owner>, &mut Unread)>) {
    for (owner, mut unread) in players {
        if owner.is_changed() || limit.is_changed() {
            unread.0.push(ServerMessage::MarkLimit(*limit));
        }
    }
}

pub fn mark(world: &mut World, entity: Entity, name: &MarkName) {
    let notice = set(world, entity, name).unwrap_or_else(|refusal| refusal);
    world.trigger(Notify { entity, notice });
}

fn set(world: &mut World, entity: Entity, name: &MarkName) -> Result<Notice, Notice> {
    // The name has come by the wire, which takes whatever an old save may hold.
    let name: MarkName = name.as_str().parse().map_err(|_| Notice::BadMarkName)?;
    let spot = spot_to_mark(world.entity(entity), world.resource())?;
    let sheet = world.entity(entity).components::<&Sheet>();
    let (most, held) = (world.resource::<MarkLimit>().0 as usize, sheet.marks.iter().len());
    let notice = match sheet.marks.get(name.as_str()) {
        Some(old) => {
            let from = sheet.name_for(&old.spot, world.resource(), world.resource());
            Notice::MarkMoved(name.clone(), from)
        }
        None if held >= most => return Err(Notice::TooManyMarks { most, held }),
        None => Notice::Marked(name.clone()),
    };
    if let Some(mut sheet) = world.get_mut::<Sheet>(entity) {
        sheet.marks.set(name, spot);
    }
    Ok(notice)
}

fn spot_to_mark(character: EntityRef, catalogue: &Catalogue) -> Result<Location, Notice> {
    let (space, at, afflictions) = character.components::<(&Space, &Transform, &Afflictions)>();
    routes::point_price(catalogue).ok_or(Notice::NotOffered)?;
    if afflictions.in_combat() || character.contains::<Journey>() {
        return Err(Notice::TooBusyToMark);
    }
    let private = catalogue.spaces.get(&space.id).filter(|it| it.is_private).map(|it| &it.name);
    let mut zones = catalogue.zones_at(space, at.translation);
    let zone = zones
        .find(|zone| zone.bars.as_ref().is_none_or(|it| it.entering.contains(&routes::RECALL)));
    match private.or(zone.map(|zone| &zone.name)) {
        Some(name) => Err(Notice::NoMarksIn(name.clone())),
        None => Ok(Arrival::from(at).in_space(space.clone())),
    }
}

pub fn unmark(world: &mut World, entity: Entity, name: MarkName) {
    let gone = world.get_mut::<Sheet>(entity).and_then(|mut sheet| sheet.marks.remove(&name));
    let notice = gone.map_or(Notice::NoSuchMark(name), |mark| Notice::Unmarked(mark.name));
    world.trigger(Notify { entity, notice });
}

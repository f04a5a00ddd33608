//! Marks, and the route to one.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::Afflictions,
        marks::MarkName,
        protocol::Notice,
        routes::{self, RECALL},
        sheet::Sheet,
    },
    teleport::{Arrival, Journey},
};

use super::points::Points;
use crate::{game::play::notices::Notify, teleport::PlanTeleport};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan);
}

fn plan(mut plan: On<PlanTeleport>, points: Points) -> Result {
    let Some(name) = routes::choice(&plan.request, &RECALL).map(String::from) else {
        return Ok(());
    };
    points.lead_to(&mut plan, |sheet| Some(sheet.marks.get(&name)?.spot))
}

pub fn mark(world: &mut World, entity: Entity, name: MarkName) {
    let notice = match spot_to_mark(world.entity(entity), world.resource()) {
        Ok(spot) => {
            let sheet = world.get_mut::<Sheet>(entity);
            let is_set = sheet.is_some_and(|mut sheet| sheet.marks.set(name.clone(), spot));
            if is_set { Notice::Marked(name) } else { Notice::TooManyMarks }
        }
        Err(notice) => notice,
    };
    world.trigger(Notify { entity, notice });
}

fn spot_to_mark(character: EntityRef, catalogue: &Catalogue) -> Result<Arrival, Notice> {
    let (at, afflictions) = character.components::<(&Transform, &Afflictions)>();
    routes::point_price(catalogue).ok_or(Notice::NotOffered)?;
    if afflictions.in_combat() || character.contains::<Journey>() {
        return Err(Notice::TooBusyToMark);
    }
    catalogue
        .zone_at(at.translation)
        .map_or(Ok(at.into()), |zone| Err(Notice::NoMarksIn(zone.name.clone())))
}

pub fn unmark(world: &mut World, entity: Entity, name: MarkName) {
    let gone = world.get_mut::<Sheet>(entity).and_then(|mut sheet| sheet.marks.remove(&name));
    let notice = gone.map_or(Notice::NoSuchMark(name), |mark| Notice::Unmarked(mark.name));
    world.trigger(Notify { entity, notice });
}

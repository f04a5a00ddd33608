//! Making a hearth home.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, HearthId},
        character::Afflictions,
        protocol::Notice,
        sheet::Sheet,
        world::Grounds,
    },
    teleport::{Journey, Registry, Space},
};

use super::notices::Notify;

pub(super) fn bind(world: &mut World, character: Entity) {
    let hearth = match hearth_to_bind(world, world.entity(character)) {
        Ok(hearth) => hearth,
        Err(notice) => return world.trigger(Notify { entity: character, notice }),
    };
    let old = world.get_mut::<Sheet>(character).and_then(|mut it| it.home.replace(hearth.clone()));
    let unbound = old.filter(|old| *old != hearth).map(Notice::Unbound);
    for notice in [Notice::Bound(hearth)].into_iter().chain(unbound) {
        world.trigger(Notify { entity: character, notice });
    }
}

fn hearth_to_bind(world: &World, character: EntityRef) -> Result<HearthId, Notice> {
    let catalogue = world.resource::<Catalogue>();
    let (space, transform, sheet, afflictions) =
        character.components::<(&Space, &Transform, &Sheet, &Afflictions)>();
    if afflictions.in_combat() || character.contains::<Journey>() {
        return Err(Notice::TooBusyToBind);
    }
    let (here, ground) = (transform.translation, world.resource::<Grounds>().of(space));
    let hearth = catalogue
        .hearth_in_reach(space, here)
        .filter(|it| !ground.is_walled_off(here, it.1.position));
    let (id, hearth) = hearth.ok_or(Notice::NoHearthInReach)?;
    let unmet = sheet.unmet_for(hearth, catalogue, world.resource::<Registry>());
    if unmet.is_empty() { Ok(id.clone()) } else { Err(Notice::BindRequires(unmet)) }
}

//! What a character does by walking up to something: binding home, and quests.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, HearthId, QuestId, TALKING_REACH},
        character::Afflictions,
        protocol::Notice,
        sheet::{QuestStage, Sheet},
        world::Grounds,
    },
    teleport::{Journey, Registry, Space},
};

use super::{notices::Notify, training::Train};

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

pub(super) fn talk(world: &mut World, character: Entity, id: QuestId) {
    let Some(quest) = world.resource::<Catalogue>().quests.get(&id).cloned() else { return };
    let space = Space::of(world, character);
    let (giver, ground) = (quest.giver_stands.position, world.resource::<Grounds>().of(space));
    let in_reach = |at: &Transform| {
        quest.giver_stands.space.covers(space)
            && at.translation.distance(giver) <= TALKING_REACH
            && !ground.is_walled_off(at.translation, giver)
    };
    if !world.get::<Transform>(character).is_some_and(in_reach) {
        return world
            .trigger(Notify { entity: character, notice: Notice::TooFarToTalk(quest.giver) });
    }
    let Some(mut sheet) = world.get_mut::<Sheet>(character) else { return };
    match sheet.quests.get(&id) {
        None => {
            sheet.quests.insert(id.clone(), QuestStage::Started);
            world.trigger(Notify { entity: character, notice: Notice::QuestStarted(id) });
        }
        Some(QuestStage::Started) if sheet.shortfall(&quest.wants).is_empty() => {
            sheet.quests.insert(id.clone(), QuestStage::Done);
            sheet.pay(&quest.wants);
            quest.gives.iter().for_each(|(item, &count)| _ = sheet.give(item, count));
            world.trigger(Notify { entity: character, notice: Notice::QuestDone(id) });
            for (item, count) in quest.gives {
                world.trigger(Notify { entity: character, notice: Notice::Received(item, count) });
            }
            world.trigger(Train { entity: character, experience: quest.experience });
        }
        Some(_) => (),
    }
}

//! What a character does by walking up to something: binding home, and quests.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, HearthId, QuestId, TALKING_REACH},
        character::Afflictions,
        protocol::Notice,
        sheet::{QuestStage, Sheet},
    },
    teleport::{Journey, Registry},
};

use super::{notices::Notify, training::Train};

pub(super) fn bind(world: &mut World, character: Entity) {
    let notice = match hearth_to_bind(world, world.entity(character)) {
        Ok(hearth) => {
            if let Some(mut sheet) = world.get_mut::<Sheet>(character) {
                sheet.home = Some(hearth.clone());
            }
            Notice::Bound(hearth)
        }
        Err(notice) => notice,
    };
    world.trigger(Notify { entity: character, notice });
}

fn hearth_to_bind(world: &World, character: EntityRef) -> Result<HearthId, Notice> {
    let catalogue = world.resource::<Catalogue>();
    let (transform, sheet, afflictions) =
        character.components::<(&Transform, &Sheet, &Afflictions)>();
    if afflictions.in_combat() || character.contains::<Journey>() {
        return Err(Notice::TooBusyToBind);
    }
    let (id, hearth) =
        catalogue.hearth_in_reach(transform.translation).ok_or(Notice::NoHearthInReach)?;
    let unmet = sheet.unmet_for(hearth, catalogue, world.resource::<Registry>());
    if unmet.is_empty() { Ok(id.clone()) } else { Err(Notice::BindRequires(unmet)) }
}

pub(super) fn talk(world: &mut World, character: Entity, id: QuestId) {
    let Some(quest) = world.resource::<Catalogue>().quests.get(&id).cloned() else { return };
    let in_reach =
        |at: &Transform| at.translation.distance(quest.giver_stands.position) <= TALKING_REACH;
    if !world.get::<Transform>(character).is_some_and(in_reach) {
        return;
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

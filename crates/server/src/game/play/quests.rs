//! Beginning quests, counting the places that they ask for, and finishing them.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, QuestId, TALKING_REACH},
        protocol::Notice,
        quests::{Objective, REACHING_RADIUS},
        sheet::{QuestStage, Sheet},
        world::Grounds,
    },
    teleport::{Registry, Space},
};

use super::{
    happenings::{Happened, Happening},
    notices::Notify,
    roster::Played,
    step::{GameSystems, between_snapshots},
    training::Train,
};

const SNAPSHOTS_PER_LOOK: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    let look =
        (note_places, finish_on_the_spot).chain().run_if(between_snapshots(SNAPSHOTS_PER_LOOK));
    app.add_systems(FixedUpdate, look.in_set(GameSystems::Think));
}

pub(super) fn talk(world: &mut World, entity: Entity, id: QuestId) {
    let catalogue = world.resource::<Catalogue>();
    let Some(quest) = catalogue.quests.get(&id) else { return };
    let (space, at, sheet) = world.entity(entity).components::<(&Space, &Transform, &Sheet)>();
    let giver = quest.giver_stands.position;
    let is_in_reach = quest.giver_stands.space.covers(space)
        && at.translation.distance(giver) <= TALKING_REACH
        && !world.resource::<Grounds>().of(space).is_walled_off(at.translation, giver);
    let unmet = sheet.unmet_for_quest(quest, catalogue);
    let notice = match sheet.quests.get(&id) {
        _ if !is_in_reach => Notice::TooFarToTalk(quest.giver.clone()),
        Some(_) => return finish(world, entity, id),
        None if !unmet.is_empty() => Notice::QuestRequires(unmet),
        None => {
            if let Some(mut sheet) = world.get_mut::<Sheet>(entity) {
                sheet.quests.insert(id.clone(), QuestStage::Started);
            }
            Notice::QuestStarted(id)
        }
    };
    world.trigger(Notify { entity, notice });
}

/// It does nothing unless the quest lacks nothing.
fn finish(world: &mut World, entity: Entity, id: QuestId) {
    let Some(quest) = world.resource::<Catalogue>().quests.get(&id).cloned() else { return };
    let Some(mut sheet) = world.get_mut::<Sheet>(entity).filter(|it| it.can_finish(&id, &quest))
    else {
        return;
    };
    sheet.quests.insert(id.clone(), QuestStage::Done);
    sheet.deeds.remove(&id);
    sheet.pay(&quest.wants);
    quest.gives.iter().for_each(|(item, &count)| _ = sheet.give(item, count));
    world.trigger(Happened::to(entity, Happening::Quest { quest: id.clone() }));
    world.trigger(Notify { entity, notice: Notice::QuestDone(id) });
    for (item, count) in quest.gives {
        world.trigger(Notify { entity, notice: Notice::Received(item, count) });
    }
    world.trigger(Train { entity, experience: quest.experience });
}

fn note_places(
    characters: Query<(&mut Sheet, &Space, &Transform), With<Played>>,
    (catalogue, registry): (Res<Catalogue>, Res<Registry>),
) {
    for (mut sheet, space, at) in characters {
        let is_here = |id| {
            registry.destination(id).is_some_and(|it| {
                it.space.covers(space)
                    && it.arrival.position.distance(at.translation) <= REACHING_RADIUS
            })
        };
        let begun = sheet.quests.iter().filter(|(_, stage)| **stage == QuestStage::Started);
        let mut reached = Vec::new();
        for (id, quest) in begun.filter_map(|(id, _)| catalogue.quests.get_key_value(id)) {
            for tally in sheet.tallies(id, quest).filter(|it| !it.is_met()) {
                if let Objective::Reach(place) = tally.objective
                    && is_here(place)
                {
                    reached.push((id, place));
                }
            }
        }
        for (quest, place) in reached {
            sheet.deeds.entry(quest.clone()).or_default().reached.insert(place.clone());
        }
    }
}

fn finish_on_the_spot(
    mut commands: Commands,
    characters: Query<(Entity, &Sheet), (Changed<Sheet>, With<Played>)>,
    catalogue: Res<Catalogue>,
) {
    for (entity, sheet) in characters {
        let quests = sheet.quests.keys().filter_map(|id| catalogue.quests.get_key_value(id));
        for (id, _) in quests.filter(|(id, it)| !it.is_handed_in && sheet.can_finish(id, it)) {
            let id = id.clone();
            commands.queue(move |world: &mut World| finish(world, entity, id));
        }
    }
}

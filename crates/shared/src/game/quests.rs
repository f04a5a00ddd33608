//! What a quest asks for, and how far a character has come with it.

use super::{
    catalogue::{Catalogue, ItemId, MonsterId, Quest, QuestId},
    sheet::{QuestStage, Sheet},
};
use crate::{
    game::language::tr,
    teleport::{DestinationId, Registry},
};

/// A character this near a destination's arrival has reached it, in metres.
pub const REACHING_RADIUS: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objective<'a> {
    Gather(&'a ItemId),
    Defeat(&'a MonsterId),
    Reach(&'a DestinationId),
}

#[derive(Clone, Copy, Debug)]
pub struct Tally<'a> {
    pub objective: Objective<'a>,
    /// Never more than `wanted`.
    pub done: u32,
    pub wanted: u32,
}

impl Tally<'_> {
    pub fn is_met(&self) -> bool {
        self.done == self.wanted
    }

    /// Such as "Wolf pelt: 1 of 3".
    pub fn words(&self, catalogue: &Catalogue, registry: &Registry) -> String {
        let name = match self.objective {
            Objective::Gather(id) => catalogue.item_name(id),
            Objective::Defeat(id) => catalogue.monsters.get(id).map_or(id.as_str(), |it| &it.name),
            Objective::Reach(id) => registry.destination(id).map_or(id.as_str(), |it| &it.name),
        };
        tr!("advice-tally", name, done = self.done, wanted = self.wanted)
    }
}

impl Sheet {
    /// Those that it has begun, or could begin.
    pub fn open_quests<'a>(
        &self,
        catalogue: &'a Catalogue,
    ) -> impl Iterator<Item = (&'a QuestId, &'a Quest)> {
        catalogue.quests.iter().filter(|&(id, quest)| match self.quests.get(id) {
            Some(stage) => *stage == QuestStage::Started,
            None => self.unmet_for_quest(quest, catalogue).is_empty(),
        })
    }

    /// What keeps it from beginning a quest, in words.
    pub fn unmet_for_quest(&self, quest: &Quest, catalogue: &Catalogue) -> Vec<String> {
        let unmet = quest.requirements.iter().filter(|it| !self.meets(it, catalogue));
        unmet.map(|it| it.text.clone()).collect()
    }

    pub fn tallies<'a>(&self, id: &QuestId, quest: &'a Quest) -> impl Iterator<Item = Tally<'a>> {
        let deeds = self.deeds.get(id);
        let tally =
            |objective, done: u32, wanted| Tally { objective, done: done.min(wanted), wanted };
        let items = quest.wants.iter().map(move |(item, &wanted)| {
            tally(Objective::Gather(item), self.count(item.as_str()), wanted)
        });
        let monsters = quest.defeat.iter().map(move |(kind, &wanted)| {
            let done = deeds.and_then(|it| it.defeated.get(kind)).copied();
            tally(Objective::Defeat(kind), done.unwrap_or(0), wanted)
        });
        let places = quest.reach.iter().map(move |place| {
            tally(
                Objective::Reach(place),
                deeds.is_some_and(|it| it.reached.contains(place)).into(),
                1,
            )
        });
        items.chain(monsters).chain(places)
    }

    /// Whether a quest is under way, and lacks nothing.
    pub fn can_finish(&self, id: &QuestId, quest: &Quest) -> bool {
        self.quests.get(id) == Some(&QuestStage::Started)
            && self.tallies(id, quest).all(|it| it.is_met())
    }

    /// The quests that this monster's fall counts for. One that falls only once counts even before a quest is begun.
    pub fn hunts_for(&self, kind: &MonsterId, catalogue: &Catalogue) -> Vec<QuestId> {
        let is_once = catalogue.monsters.get(kind).is_some_and(|it| it.once);
        let counts = |&(id, quest): &(&QuestId, &Quest)| {
            self.quests.get(id).map_or(is_once, |stage| *stage == QuestStage::Started)
                && self
                    .tallies(id, quest)
                    .any(|it| it.objective == Objective::Defeat(kind) && !it.is_met())
        };
        catalogue.quests.iter().filter(counts).map(|(id, _)| id.clone()).collect()
    }

    pub fn count_fall(&mut self, kind: &MonsterId, catalogue: &Catalogue) {
        for quest in self.hunts_for(kind, catalogue) {
            *self.deeds.entry(quest).or_default().defeated.entry(kind.clone()).or_default() += 1;
        }
    }
}

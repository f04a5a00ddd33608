//! What a character owns and has done. Only its owner's client is told.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    catalogue::{Catalogue, Hearth, HearthId, ItemId, QuestId, Stacks},
    skills::{Experience, Level, SkillId},
};
use crate::teleport::{Arrival, CheckRequirement, Registry, Requirement, RequirementKind};

pub const SKILLS: RequirementKind = RequirementKind::from_static("skills");
pub const QUESTS: RequirementKind = RequirementKind::from_static("quests");
pub const ITEMS: RequirementKind = RequirementKind::from_static("items");
pub const EQUIPPED: RequirementKind = RequirementKind::from_static("equipped");

pub(super) fn plugin(app: &mut App) {
    app.add_observer(answer_requirement);
}

/// Ids that the catalogue no longer knows stay in it untouched, in case they return.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub items: Stacks,
    pub equipped: BTreeSet<ItemId>,
    pub skills: BTreeMap<SkillId, Experience>,
    pub quests: BTreeMap<QuestId, QuestStage>,
    pub home: Option<HearthId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestStage {
    Started,
    Done,
}

impl Sheet {
    pub fn count(&self, item: &str) -> u32 {
        self.items.get(item).copied().unwrap_or(0)
    }

    pub fn level(&self, skill: &str) -> Level {
        self.skills.get(skill).copied().unwrap_or_default().level()
    }

    pub fn meets(&self, requirement: &Requirement, catalogue: &Catalogue) -> bool {
        let key = requirement.key.as_str();
        match &requirement.kind {
            kind if *kind == SKILLS => self.level(key) >= Level(requirement.amount),
            kind if *kind == QUESTS => self.quests.get(key) == Some(&QuestStage::Done),
            kind if *kind == ITEMS => self.count(key) >= requirement.amount,
            kind if *kind == EQUIPPED => {
                let mut worn = self.equipped.iter().filter_map(|item| catalogue.items.get(item));
                worn.any(|item| item.tags.contains(key))
            }
            _ => false,
        }
    }

    /// The requirements of a hearth's town that are not met.
    pub fn unmet_for<'a>(
        &'a self,
        hearth: &Hearth,
        catalogue: &'a Catalogue,
        registry: &'a Registry,
    ) -> impl Iterator<Item = &'a Requirement> + use<'a> {
        let town = hearth.town.as_ref().and_then(|town| registry.destination(town));
        town.into_iter()
            .flat_map(|town| &town.requirements)
            .filter(|wanted| !self.meets(wanted, catalogue))
    }

    /// The bound hearth, unless it is unset, gone or closed to this character.
    pub fn home(&self, catalogue: &Catalogue, registry: &Registry) -> Arrival {
        let hearth = self.home.as_ref().and_then(|id| catalogue.hearths.get(id));
        let open =
            hearth.filter(|hearth| self.unmet_for(hearth, catalogue, registry).next().is_none());
        open.map_or(catalogue.origins.home, |hearth| hearth.arrival)
    }

    pub fn give(&mut self, item: &ItemId, count: u32) {
        if count > 0 {
            let held = self.items.entry(item.clone()).or_default();
            *held = held.saturating_add(count);
        }
    }

    /// Takes up to `count`. The last of an item comes off with it.
    pub fn take(&mut self, item: &ItemId, count: u32) {
        match self.items.get_mut(item) {
            Some(held) if *held > count => *held -= count,
            _ => {
                self.items.remove(item);
                self.equipped.remove(item);
            }
        }
    }

    /// How many of each are lacking.
    pub fn shortfall(&self, wanted: &Stacks) -> Stacks {
        let lacking = |(item, count): (&ItemId, &u32)| {
            let short = count.saturating_sub(self.count(item.as_str()));
            (short > 0).then(|| (item.clone(), short))
        };
        wanted.iter().filter_map(lacking).collect()
    }

    /// Adds experience, and returns the new level if one was reached.
    pub fn train(&mut self, skill: &SkillId, gain: Experience) -> Option<Level> {
        let experience = self.skills.entry(skill.clone()).or_default();
        let before = experience.level();
        experience.0 = experience.0.saturating_add(gain.0);
        Some(experience.level()).filter(|&level| level > before)
    }

    /// Puts on a wearable item that is held, in place of whatever was in its slot.
    pub fn equip(&mut self, item: &ItemId, catalogue: &Catalogue) -> bool {
        let slot_of = |item| catalogue.items.get(item).and_then(|item| item.slot);
        let wearable = slot_of(item).is_some() && self.items.contains_key(item);
        if wearable {
            let slot = slot_of(item);
            self.equipped
                .retain(|worn| catalogue.items.get(worn).and_then(|worn| worn.slot) != slot);
            self.equipped.insert(item.clone());
        }
        wearable
    }
}

fn answer_requirement(
    mut check: On<CheckRequirement>,
    sheets: Query<&Sheet>,
    catalogue: Res<Catalogue>,
) {
    if let Ok(sheet) = sheets.get(check.entity) {
        check.met |= sheet.meets(&check.requirement, &catalogue);
    }
}

//! What a character owns and has done. Only its owner's client is told.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    appearance::Appearance,
    catalogue::{Catalogue, Hearth, HearthId, Item, ItemId, MonsterId, QuestId, Renames, Stacks},
    marks::{MarkLimit, Marks},
    name::NameKey,
    recent::RecentActs,
    routes::LOCK_RADIUS,
    seasons::OPEN,
    skills::{Experience, Level, SkillId},
};
use crate::{
    game::language::{tr, translated},
    id::title,
    teleport::{
        CheckRequirement, CopyId, Destination, DestinationId, Journey, Location, Registry,
        Requirement, RequirementKind, ReturnPoint, Space, Station, WorldId,
    },
};

pub const SKILLS: RequirementKind = RequirementKind::from_static("skills");
pub const QUESTS: RequirementKind = RequirementKind::from_static("quests");
pub const ITEMS: RequirementKind = RequirementKind::from_static("items");
pub const EQUIPPED: RequirementKind = RequirementKind::from_static("equipped");

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MarkLimit>().add_observer(answer_requirement);
}

/// Ids that the catalogue no longer knows stay in it untouched, in case they return.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub items: Stacks,
    pub equipped: BTreeSet<ItemId>,
    pub skills: BTreeMap<SkillId, Experience>,
    pub quests: BTreeMap<QuestId, QuestStage>,
    pub home: Option<HearthId>,
    // Saves of schema 1 have none of these.
    #[serde(default)]
    pub marks: Marks,
    #[serde(default)]
    pub return_point: Option<Location>,
    /// The world that a return leads to, if the last trip crossed to a place that lies in another.
    #[serde(default)]
    pub return_world: Option<WorldId>,
    /// The former ids of what it names, for content that has only those.
    #[serde(default)]
    pub formerly: Option<Box<Renames>>,
    #[serde(default)]
    pub discovered: BTreeSet<DestinationId>,
    #[serde(default)]
    pub ignored: BTreeSet<NameKey>,
    #[serde(default)]
    pub refuses_offers: bool,
    #[serde(default)]
    pub gate_deposit: Option<GateDeposit>,
    /// The runes that have been given back for a gate, until the player is told.
    #[serde(default)]
    pub untold_refund: Option<Stacks>,
    /// For each private copy, how many of its falls the character has had its share of. The oldest is first.
    #[serde(default)]
    pub rewarded: Vec<(CopyId, usize)>,
    /// For the quests that are not done.
    #[serde(default)]
    pub deeds: BTreeMap<QuestId, Deeds>,
    /// `None` until its player chooses.
    #[serde(default)]
    pub appearance: Option<Appearance>,
    /// Set in a save alone: how much longer it may stay in a copy that is no longer its own.
    #[serde(default)]
    pub overstay: Option<Duration>,
    /// Set in a save alone. In the world its parts are components.
    #[serde(default)]
    pub recent: Option<RecentActs>,
}

/// The price of an opened gate that nobody has used yet. It is given back if the gate's server ends first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateDeposit {
    pub runes: Stacks,
    /// Where the gate stands; `None` on a lone server.
    pub world: Option<WorldId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QuestStage {
    Started,
    Done,
}

/// What has been done for one quest, besides gathering.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deeds {
    pub defeated: BTreeMap<MonsterId, u32>,
    pub reached: BTreeSet<DestinationId>,
}

/// Why home does not lead to the hearth that it is bound to.
#[derive(Clone, Debug, Error, PartialEq, Serialize, Deserialize)]
pub enum LostHome {
    /// Its name has gone with it, so its id has to do.
    #[error("{}", tr!("notice-hearth-gone", place = title(_0.as_str())))]
    Gone(HearthId),
    #[error("{}", tr!("notice-home-locked", town = translated(town), needs = needs(unmet)))]
    Locked { town: String, unmet: Vec<String> },
}

/// What a server has said is lacking, as one list in the current language.
pub(super) fn needs(unmet: &[String]) -> String {
    unmet.iter().map(|it| translated(it)).collect::<Vec<_>>().join(", ")
}

impl Sheet {
    pub fn count(&self, item: &str) -> u32 {
        self.items.get(item).copied().unwrap_or(0)
    }

    /// How many times over it could pay this. `None` if it is free.
    pub fn casts_left(&self, price: &Stacks) -> Option<u32> {
        price.iter().filter_map(|(item, count)| self.count(item.as_str()).checked_div(*count)).min()
    }

    pub fn level(&self, skill: &str) -> Level {
        self.skills.get(skill).copied().unwrap_or_default().level()
    }

    pub fn magic(&self, catalogue: &Catalogue) -> Level {
        self.level(catalogue.magic().as_str())
    }

    pub fn meets(&self, requirement: &Requirement, catalogue: &Catalogue) -> bool {
        let key = requirement.key.as_str();
        match &requirement.kind {
            kind if *kind == SKILLS => self.level(key) >= Level(requirement.amount),
            kind if *kind == QUESTS => self.quests.get(key) == Some(&QuestStage::Done),
            kind if *kind == ITEMS => self.count(key) >= requirement.amount,
            kind if *kind == EQUIPPED => self.worn(catalogue).any(|item| item.tags.contains(key)),
            kind if *kind == OPEN => catalogue.calendar.is_open(key),
            _ => requirement.is_discovery() && self.discovered.contains(key),
        }
    }

    /// Whether the maps show a destination: it has been discovered, or needs no discovering.
    pub fn knows(&self, id: &DestinationId, destination: &Destination) -> bool {
        self.discovered.contains(id)
            || !destination.requirements.iter().any(Requirement::is_discovery)
    }

    /// Whether the maps show a station, which is as well hidden as the destination that it stands at.
    pub fn knows_station(&self, station: &Station, registry: &Registry) -> bool {
        let mut near = registry.destinations_near(&station.space, station.position, LOCK_RADIUS);
        near.all(|(id, it)| self.knows(id, it) || !registry.atlas().stands_at(station, id))
    }

    /// The name of a destination near this point that the character knows.
    pub fn landmark_at<'a>(
        &self,
        space: &Space,
        point: Vec3,
        registry: &'a Registry,
    ) -> Option<&'a str> {
        let is_landmark =
            |&(id, it): &(_, &Destination)| self.knows(id, it) && it.scatter.is_none();
        registry
            .destinations_near(space, point, LOCK_RADIUS)
            .find(is_landmark)
            .map(|(_, it)| it.name.as_str())
    }

    /// What the character would call a point.
    pub fn name_for(&self, point: &Location, catalogue: &Catalogue, registry: &Registry) -> String {
        let (space, point) = (&point.space, point.position);
        let is_wild = space.is_main() && catalogue.place_at(space, point).is_none();
        let landmark = self.landmark_at(space, point, registry).filter(|_| is_wild);
        landmark.map_or_else(|| catalogue.whereabouts(space, point), String::from)
    }

    /// Sets or spends the return point, as a journey's move does. Doing it twice changes nothing.
    pub fn note_move(&mut self, journey: &Journey) {
        (self.return_point, self.return_world) = match journey.return_point() {
            ReturnPoint::Keep => return,
            ReturnPoint::Clear => (None, None),
            ReturnPoint::Set => {
                // A return undoes a crossing to a pinned place, but not one to a friend.
                let is_undoable = journey.world().is_some() && !journey.needs_its_world();
                (
                    Some(journey.source().clone()),
                    journey.origin_world().filter(|_| is_undoable).cloned(),
                )
            }
        };
    }

    pub fn worn<'a>(&self, catalogue: &'a Catalogue) -> impl Iterator<Item = &'a Item> {
        self.equipped.iter().filter_map(|id| catalogue.items.get(id))
    }

    /// What is not met of the requirements of a hearth's town, and of the places that state a season or a lock's
    /// radius and reach as far as the hearth, in words.
    pub fn unmet_for(
        &self,
        hearth: &Hearth,
        catalogue: &Catalogue,
        registry: &Registry,
    ) -> Vec<String> {
        let town = hearth.town.as_ref().and_then(|town| registry.destination(town));
        let requirements = town.into_iter().flat_map(|town| &town.requirements);
        let around = registry.locks_around(&hearth.arrival, LOCK_RADIUS);
        let around = around
            .filter(|&(id, it)| catalogue.locks_hearths(id, it))
            .flat_map(|(_, it)| &it.requirements);
        let mut unmet = Vec::new();
        for wanted in requirements.chain(around.filter(|it| !it.is_discovery())) {
            if !self.meets(wanted, catalogue) && !unmet.contains(&wanted.text) {
                unmet.push(wanted.text.clone());
            }
        }
        unmet
    }

    /// The bound hearth, or else everyone's home. With it comes why a bound hearth is passed over.
    pub fn home(&self, catalogue: &Catalogue, registry: &Registry) -> (Location, Option<LostHome>) {
        let fallback = catalogue.origins.home.clone();
        let Some(id) = &self.home else { return (fallback, None) };
        let Some(hearth) = catalogue.hearths.get(id) else {
            return (fallback, Some(LostHome::Gone(id.clone())));
        };
        match self.unmet_for(hearth, catalogue, registry) {
            unmet if unmet.is_empty() => (hearth.arrival.clone(), None),
            unmet => (fallback, Some(LostHome::Locked { town: hearth.name.clone(), unmet })),
        }
    }

    /// Returns how many fitted.
    pub fn give(&mut self, item: &ItemId, count: u32) -> u32 {
        let given = count.min(u32::MAX - self.count(item.as_str()));
        if given > 0 {
            *self.items.entry(item.clone()).or_default() += given;
        }
        given
    }

    /// Takes up to `count`, and returns how many. The last of an item comes off with it.
    pub fn take(&mut self, item: &ItemId, count: u32) -> u32 {
        match self.items.get_mut(item) {
            Some(held) if *held > count => {
                *held -= count;
                count
            }
            _ => {
                self.equipped.remove(item);
                self.items.remove(item).unwrap_or(0)
            }
        }
    }

    /// Takes all of the price, or none and returns `false`.
    pub fn pay(&mut self, price: &Stacks) -> bool {
        let can_pay = self.shortfall(price).is_empty();
        price.iter().filter(|_| can_pay).for_each(|(item, &count)| _ = self.take(item, count));
        can_pay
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
    let Ok(sheet) = sheets.get(check.entity) else { return };
    if check.requirement.kind == ITEMS {
        let held = sheet.count(check.requirement.key.as_str());
        check.holds(held);
    } else {
        check.met |= sheet.meets(&check.requirement, &catalogue);
    }
}

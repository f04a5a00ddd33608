//! Requirements, prices and errands that no play can meet.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    game::{
        catalogue::{Catalogue, MonsterId, Slot, Stacks},
        content::{folders::Folder, reader::Reader},
        sheet,
        skills::Level,
    },
    teleport::{Atlas, Requirement},
};

const HOW_TO_GIVE: &str =
    "give it a `starting_count`, or have a monster drop it or a quest give it";

pub(super) fn warn(reader: &Reader, atlas: &Atlas, catalogue: &Catalogue) {
    let supply = Supply::new(catalogue);
    let check_stacks = |folder, id: &str, key, stacks: &Stacks| {
        for (item, &count) in stacks {
            if let Some(message) = supply.lack(item.as_str(), count) {
                reader.warn(folder, id, &[key, item.as_str()], message, HOW_TO_GIVE);
            }
        }
    };
    for (id, quest) in &catalogue.quests {
        check_stacks(Folder::QUESTS, id.as_str(), "wants", &quest.wants);
        for kind in quest.defeat.keys().filter(|kind| !is_met(catalogue, kind)) {
            let (keys, message) = (["defeat", kind.as_str()], format!("`{kind}` never appears"));
            reader.warn(Folder::QUESTS, id.as_str(), &keys, message, "give that monster `camps`");
        }
        for wanted in &quest.requirements {
            if let Some((message, help)) = supply.objection(wanted) {
                let keys = ["requires", wanted.kind.as_str(), wanted.key.as_str()];
                reader.warn(Folder::QUESTS, id.as_str(), &keys, message, help);
            }
        }
    }
    for (id, toll) in &catalogue.tolls {
        check_stacks(Folder::GATES, id.as_str(), "toll", toll);
    }
    for (id, fare) in atlas.networks.iter().filter_map(|(id, it)| Some((id, it.fare.as_ref()?))) {
        if let Some(message) = supply.lack(fare.currency.key.as_str(), fare.base.max(1)) {
            reader.warn(Folder::NETWORKS, id.as_str(), &["fare", "item"], message, HOW_TO_GIVE);
        }
    }
    for (id, item) in &catalogue.items {
        let key = item.teleport.as_ref().map(|_| "teleport").or(item.model.map(|_| "model"));
        if let Some((key, message)) = key.zip(supply.lack(id.as_str(), 1)) {
            reader.warn(Folder::ITEMS, id.as_str(), &[key], message, HOW_TO_GIVE);
        }
    }
    for (id, spell) in &catalogue.spells {
        check_stacks(Folder::SPELLS, id.as_str(), "runes", &spell.runes);
        let there = atlas.destinations.get(&spell.destination).into_iter();
        let is_higher = |wanted: &&Requirement| {
            (&wanted.kind, &wanted.key) == (&spell.level.kind, &spell.level.key)
                && wanted.amount > spell.level.amount
        };
        if let Some(higher) = there.flat_map(|place| &place.requirements).find(is_higher) {
            let message = format!(
                "the spell shows {}, but its destination needs {}",
                spell.level.text, higher.text
            );
            reader.warn(Folder::SPELLS, id.as_str(), &["level"], message, "raise its `level`");
        }
    }
    for (id, destination) in &atlas.destinations {
        let warn = |keys: &[&str], message: String, help| {
            reader.warn(Folder::DESTINATIONS, id.as_str(), keys, message, help);
        };
        for wanted in &destination.requirements {
            if let Some((message, help)) = supply.objection(wanted) {
                warn(&["requires", wanted.kind.as_str(), wanted.key.as_str()], message, help);
            }
        }
        if !supply.can_wear_together(&destination.requirements) {
            let message = "no outfit has all of these tags at once".into();
            warn(&["requires", "equipped"], message, "a character wears one item in each slot");
        }
    }
}

fn is_met(catalogue: &Catalogue, kind: &MonsterId) -> bool {
    catalogue.monsters.get(kind).is_some_and(|monster| !monster.camps.is_empty())
}

/// The most that one character could come by.
struct Supply<'a> {
    catalogue: &'a Catalogue,
    items: BTreeMap<&'a str, u32>,
    quests: BTreeSet<&'a str>,
    /// For each tag, the obtainable items that have it, by slot.
    tags: BTreeMap<&'a str, BTreeMap<Slot, BTreeSet<&'a str>>>,
}

impl<'a> Supply<'a> {
    fn new(catalogue: &'a Catalogue) -> Self {
        let mut supply = Self { catalogue, items: [].into(), quests: [].into(), tags: [].into() };
        supply
            .items
            .extend(catalogue.items.iter().map(|(id, item)| (id.as_str(), item.starting_count)));
        let met = catalogue.monsters.values().filter(|monster| !monster.camps.is_empty());
        let drops = met.flat_map(|monster| &monster.drops).filter(|drop| drop.chance > 0.0);
        supply.items.extend(drops.map(|drop| (drop.item.as_str(), u32::MAX)));
        supply.run_errands();
        for (id, item) in catalogue.items.iter().filter(|(id, _)| supply.items[id.as_str()] > 0) {
            for (tag, slot) in item.tags.iter().filter_map(|tag| Some((tag, item.slot?))) {
                supply
                    .tags
                    .entry(tag.as_str())
                    .or_default()
                    .entry(slot)
                    .or_default()
                    .insert(id.as_str());
            }
        }
        supply
    }

    /// Finishes each quest that can be finished, with the help of what earlier ones give.
    fn run_errands(&mut self) {
        let quests = &self.catalogue.quests;
        // For each item, the quests that are still short of it, by the count that they want.
        let mut short = BTreeMap::<_, BTreeSet<_>>::new();
        // For each quest, those that require it.
        let mut sequels = BTreeMap::<_, Vec<_>>::new();
        let mut lacking = BTreeMap::new();
        for (id, quest) in quests {
            let unmet =
                quest.wants.iter().filter(|&(item, &count)| self.items[item.as_str()] < count);
            let unmet =
                unmet.map(|(item, &count)| short.entry(item).or_default().insert((count, id)));
            let earlier = quest.requirements.iter().filter(|it| it.kind == sheet::QUESTS);
            let earlier = earlier.map(|it| sequels.entry(it.key.as_str()).or_default().push(id));
            let absent = quest.defeat.keys().filter(|kind| !is_met(self.catalogue, kind));
            lacking.insert(id, unmet.count() + earlier.count() + absent.count());
        }
        let mut ready: Vec<_> = quests.keys().filter(|id| lacking[id] == 0).collect();
        while let Some(id) = ready.pop() {
            self.quests.insert(id.as_str());
            for quest in sequels.remove(id.as_str()).unwrap_or_default() {
                lacking.insert(quest, lacking[quest] - 1);
                ready.extend((lacking[quest] == 0).then_some(quest));
            }
            for (item, &count) in &quests[id].gives {
                let held = self.items.entry(item.as_str()).or_default();
                *held = held.saturating_add(count);
                let waiting = short.entry(item).or_default();
                while let Some(&(_, quest)) = waiting.first().filter(|(count, _)| count <= held) {
                    waiting.pop_first();
                    lacking.insert(quest, lacking[quest] - 1);
                    ready.extend((lacking[quest] == 0).then_some(quest));
                }
            }
        }
    }

    fn lack(&self, item: &str, count: u32) -> Option<String> {
        match self.items[item] {
            0 => Some(format!("nothing gives `{item}`")),
            most => (most < count).then(|| format!("a player can come by only {most} of `{item}`")),
        }
    }

    /// Why a requirement can never be met, and what to do about it.
    fn objection(&self, wanted: &Requirement) -> Option<(String, &'static str)> {
        let (kind, key) = (&wanted.kind, wanted.key.as_str());
        if *kind == sheet::ITEMS {
            Some((self.lack(key, wanted.amount)?, HOW_TO_GIVE))
        } else if *kind == sheet::EQUIPPED && !self.tags.contains_key(key) {
            Some((format!("nothing gives an item with the tag `{key}`"), HOW_TO_GIVE))
        } else if *kind == sheet::QUESTS && !self.quests.contains(key) {
            Some((
                format!("the quest `{key}` cannot be finished"),
                "nothing gives what it wants, its monster never appears, or quests require each other",
            ))
        } else if *kind == sheet::SKILLS && key != self.catalogue.magic().as_str() {
            let stays = self.catalogue.skills.get(key)?.starting_level;
            let message = format!("nothing trains `{key}` past level {}", stays.0);
            (stays < Level(wanted.amount)).then_some((message, "only `magic` is trained by play"))
        } else {
            None
        }
    }

    /// False if two of the tags are to be had only in the same one slot, and on no one item.
    fn can_wear_together(&self, requirements: &[Requirement]) -> bool {
        let tags = requirements.iter().filter(|wanted| wanted.kind == sheet::EQUIPPED);
        let bound =
            tags.filter_map(|tag| self.tags.get(tag.key.as_str())).filter(|slots| slots.len() == 1);
        let mut candidates = BTreeMap::<Slot, BTreeSet<&str>>::new();
        for (&slot, items) in bound.flatten() {
            candidates
                .entry(slot)
                .or_insert_with(|| items.clone())
                .retain(|item| items.contains(item));
        }
        candidates.values().all(|items| !items.is_empty())
    }
}

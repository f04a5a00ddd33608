//! Reads what a character can have: items, skills and quests.

use std::collections::BTreeMap;

use super::{
    bars::routes,
    fields::{Table, Value},
    folders::Folder,
    points::Site,
    reader::Reader,
};
use crate::{
    game::{
        catalogue::{Catalogue, Item, ItemId, ItemTeleport, Quest, QuestId, Skill, Slot, Stacks},
        sheet,
        skills::{Experience, Level, SkillId},
        text::suggest,
    },
    id::title,
    teleport::Requirement,
};

pub(super) const MOST_IN_A_STACK: u32 = 1_000_000;

/// The routes that an item can hasten.
const HASTENED: [&str; 8] = ["blink", "home", "item", "lead", "recall", "return", "visit", "world"];

pub(super) fn read(reader: &Reader, site: &Site, catalogue: &mut Catalogue) {
    catalogue.items = reader.each(Folder::ITEMS, |_, item| read_item(reader, item));
    catalogue.skills = reader.each(Folder::SKILLS, |_, skill| Skill {
        name: skill.name("name"),
        icon: reader.icon(skill.required("icon")),
        hint: skill.prose("hint"),
        starting_level: Level(skill.count_or("starting_level", 1..=Level::HIGHEST.0, 1)),
    });
    catalogue.quests = reader.each(Folder::QUESTS, |_, quest| Quest {
        name: quest.name("name"),
        hint: quest.prose("hint"),
        giver: quest.name("giver"),
        giver_stands: site.stance(quest, "at"),
        // They may name other quests, so they are read below.
        requirements: quest.optional("requires").map(|_| Vec::new()).unwrap_or_default(),
        wants: stacks(reader, quest, "wants"),
        defeat: (quest.pairs("defeat").into_iter())
            .map(|(kind, count)| {
                (reader.reference(Folder::MONSTERS, kind), count.count(1..=10_000))
            })
            .collect(),
        reach: (quest.one_or_more("reach").into_iter())
            .map(|id| reader.reference(Folder::DESTINATIONS, id))
            .collect(),
        is_handed_in: quest.optional("hand_in").is_none_or(Value::flag),
        gives: stacks(reader, quest, "gives"),
        experience: experience(quest),
        offer: quest.prose("offer"),
        reminder: quest.prose("reminder"),
        thanks: quest.prose("thanks"),
        farewell: quest.prose("farewell"),
    });
    let tags = wearable_tags(catalogue);
    let required: BTreeMap<QuestId, _> = reader.again(Folder::QUESTS, |_, quest| {
        let requires = quest.optional("requires").and_then(Value::table);
        requires.map(|it| requirements(reader, catalogue, &tags, &it)).unwrap_or_default()
    });
    for (id, requirements) in required {
        catalogue.quests.entry(id).and_modify(|quest| quest.requirements = requirements);
    }
}

fn read_item(reader: &Reader, item: &Table) -> Item {
    let slot = item.optional("slot").and_then(Value::choice);
    let is_companion = slot == Some(Slot::Companion);
    let model = if is_companion { item.required("model") } else { item.optional("model") };
    if let Some(model) = model.filter(|_| !is_companion) {
        let help = || Some("give it `slot = \"companion\"`".into());
        model.fault_with("only a companion has a `model`", help);
    }
    let teleport = item.optional("teleport").and_then(Value::table).map(|teleport| ItemTeleport {
        destination: teleport
            .required("destination")
            .map_or("".into(), |id| reader.reference(Folder::DESTINATIONS, id)),
        cast: teleport.optional("cast").map(Value::duration).unwrap_or_default(),
    });
    Item {
        name: item.name("name"),
        description: item.prose("description"),
        icon: reader.icon(item.required("icon")),
        hint: item.prose("hint"),
        slot,
        tags: item.list("tags").into_iter().map(|tag| tag.name().as_str().into()).collect(),
        starting_count: item.count_or("starting_count", 0..=MOST_IN_A_STACK, 0),
        teleport,
        model: model.and_then(Value::choice),
        hastens: routes(item, "hastens", &HASTENED),
    }
}

pub(super) fn stacks(reader: &Reader, table: &Table, key: &'static str) -> Stacks {
    let stack = |(item, count): (Value, Value)| {
        (reader.reference(Folder::ITEMS, item), count.count(1..=MOST_IN_A_STACK))
    };
    table.pairs(key).into_iter().map(stack).collect()
}

pub(super) fn experience(table: &Table) -> Experience {
    Experience(table.count_or("experience", 0..=1_000_000, 0))
}

/// A `[requires]` table, with each requirement worded for players.
pub(super) fn requirements(
    reader: &Reader,
    catalogue: &Catalogue,
    tags: &Tags,
    requires: &Table,
) -> Vec<Requirement> {
    let skills = requires.pairs("skills").into_iter().map(|(skill, level)| {
        let level = Level(level.count(1..=Level::HIGHEST.0));
        skill_requirement(catalogue, &reader.reference(Folder::SKILLS, skill), level)
    });
    let quests = requires.list("quests").into_iter().filter_map(|quest| {
        let id: QuestId = reader.reference(Folder::QUESTS, quest);
        let Quest { name, hint, .. } = catalogue.quests.get(&id)?;
        let (text, hint) = (format!("{name} completed"), hint.clone());
        Some(Requirement { kind: sheet::QUESTS, key: id.as_str().into(), amount: 1, text, hint })
    });
    let items = stacks(reader, requires, "items").into_iter();
    let items = items.filter_map(|(id, amount)| item_requirement(catalogue, &id, amount));
    let equipped =
        requires.list("equipped").into_iter().filter_map(|tag| tag_requirement(reader, tags, tag));
    skills.chain(quests).chain(items).chain(equipped).collect()
}

pub(super) fn item_requirement(
    catalogue: &Catalogue,
    id: &ItemId,
    amount: u32,
) -> Option<Requirement> {
    let Item { name, hint, .. } = catalogue.items.get(id)?;
    let text = if amount == 1 { name.clone() } else { format!("{amount} × {name}") };
    Some(Requirement {
        kind: sheet::ITEMS,
        key: id.as_str().into(),
        amount,
        text,
        hint: hint.clone(),
    })
}

pub(super) fn skill_requirement(catalogue: &Catalogue, id: &SkillId, level: Level) -> Requirement {
    let skill = catalogue.skills.get(id);
    Requirement {
        kind: sheet::SKILLS,
        key: id.as_str().into(),
        amount: level.0,
        text: format!("{} level {}", skill.map_or(id.as_str(), |skill| &skill.name), level.0),
        hint: skill.map(|skill| skill.hint.clone()).unwrap_or_default(),
    }
}

/// For each tag, the first wearable item that has it.
pub(super) type Tags<'a> = BTreeMap<&'a str, &'a Item>;

pub(super) fn wearable_tags(catalogue: &Catalogue) -> Tags<'_> {
    let wearable = catalogue.items.values().rev().filter(|item| item.slot.is_some());
    wearable.flat_map(|item| item.tags.iter().map(move |tag| (tag.as_str(), item))).collect()
}

fn tag_requirement(reader: &Reader, tags: &Tags, value: Value) -> Option<Requirement> {
    let tag = value.string()?;
    let Some(item) = tags.get(tag) else {
        let message = format!("unknown tag `{tag}`: no wearable item has it");
        if ![tag, "tags"].into_iter().any(|word| reader.may_have_missed(Folder::ITEMS, word)) {
            value.fault_with(message, || suggest(tag, tags.keys().copied()));
        }
        return None;
    };
    Some(Requirement {
        kind: sheet::EQUIPPED,
        key: tag.into(),
        amount: 1,
        text: format!("{} equipped", title(tag)),
        hint: item.hint.clone(),
    })
}

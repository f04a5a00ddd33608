//! What becomes of a character's belongings when the content changes under them.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use super::{
    catalogue::{Catalogue, HearthId, ItemId, QuestId},
    former::FormerIds,
    sheet::Sheet,
    skills::SkillId,
};
use crate::teleport::{Atlas, DestinationId};

/// Something that a save can name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
pub enum SavedThing {
    Item(ItemId),
    Skill(SkillId),
    Quest(QuestId),
    Hearth(HearthId),
    Destination(DestinationId),
}

impl fmt::Display for SavedThing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Item(id) => write!(f, "the item {id}"),
            Self::Skill(id) => write!(f, "the skill {id}"),
            Self::Quest(id) => write!(f, "the quest {id}"),
            Self::Hearth(id) => write!(f, "the hearth {id}"),
            Self::Destination(id) => write!(f, "the discovery {id}"),
        }
    }
}

/// The sheet with today's ids. Of something that it has under two ids, it keeps the sum or the better.
pub fn follow_renames(mut sheet: Sheet, catalogue: &Catalogue) -> Sheet {
    let former = &catalogue.former;
    let renamed = |id: &ItemId| Some((id.clone(), former.items.successor(id)?));
    for (old, new) in sheet.items.keys().filter_map(renamed).collect::<Vec<_>>() {
        // What does not fit waits under its old id, until there is room.
        let count = sheet.items.remove(&old).unwrap_or(0);
        let left = count - sheet.give(new, count);
        sheet.give(&old, left);
    }
    Sheet {
        equipped: sheet.equipped.into_iter().map(|id| former.items.today(id)).collect(),
        skills: keep_the_best(sheet.skills, &former.skills),
        quests: keep_the_best(sheet.quests, &former.quests),
        home: sheet.home.map(|id| former.hearths.today(id)),
        discovered: sheet.discovered.into_iter().map(|id| former.destinations.today(id)).collect(),
        ..sheet
    }
}

fn keep_the_best<Id: Ord + Clone, T: Ord + Copy>(
    saved: BTreeMap<Id, T>,
    former: &FormerIds<Id>,
) -> BTreeMap<Id, T> {
    let mut best = BTreeMap::new();
    for (id, value) in saved {
        best.entry(former.today(id)).and_modify(|it| *it = value.max(*it)).or_insert(value);
    }
    best
}

/// What a sheet names that this content knows by no id, old or new.
pub fn unknown_things(sheet: Sheet, catalogue: &Catalogue, atlas: &Atlas) -> Vec<SavedThing> {
    let Sheet { items, skills, quests, home, discovered, .. } = follow_renames(sheet, catalogue);
    let is_lost =
        |id: &ItemId| !catalogue.items.contains_key(&catalogue.former.items.today(id.clone()));
    let skills = skills.into_keys().filter(|id| !catalogue.skills.contains_key(id));
    let quests = quests.into_keys().filter(|id| !catalogue.quests.contains_key(id));
    let discovered = discovered.into_iter().filter(|id| !atlas.destinations.contains_key(id));
    (items.into_keys().filter(is_lost).map(SavedThing::Item))
        .chain(skills.map(SavedThing::Skill))
        .chain(quests.map(SavedThing::Quest))
        .chain(home.filter(|id| !catalogue.hearths.contains_key(id)).map(SavedThing::Hearth))
        .chain(discovered.map(SavedThing::Destination))
        .collect()
}

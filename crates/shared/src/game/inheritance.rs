//! What becomes of a character's belongings when the content changes under them.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use super::{
    catalogue::{Catalogue, HearthId, ItemId, QuestId, Renames},
    former::FormerIds,
    sheet::{Deeds, Sheet},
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
    for point in sheet.marks.spots_mut().chain(&mut sheet.return_point) {
        *point = catalogue.today(point.clone());
    }
    for deeds in sheet.deeds.values_mut() {
        deeds.defeated =
            keep_the_best(std::mem::take(&mut deeds.defeated), &catalogue.former_monsters);
    }
    rename(sheet, &catalogue.former)
}

/// What [`Sheet::formerly`] must be in a save, for content that has yet to make these `renames`.
pub fn former_ids(sheet: &Sheet, renames: &Renames) -> Option<Box<Renames>> {
    fn of<Id: Ord + Clone>(all: [&FormerIds<Id>; 2], has: impl Fn(&Id) -> bool) -> FormerIds<Id> {
        let pairs = all.into_iter().flat_map(FormerIds::iter).filter(|(_, new)| has(new));
        pairs.map(|(old, new)| (old.clone(), new.clone())).collect()
    }
    let none = Renames::default();
    let noted = sheet.formerly.as_deref().unwrap_or(&none);
    let ids = Renames {
        items: of([&noted.items, &renames.items], |id| sheet.items.contains_key(id)),
        skills: of([&noted.skills, &renames.skills], |id| sheet.skills.contains_key(id)),
        quests: of([&noted.quests, &renames.quests], |id| sheet.quests.contains_key(id)),
        hearths: of([&noted.hearths, &renames.hearths], |id| sheet.home.as_ref() == Some(id)),
        destinations: of([&noted.destinations, &renames.destinations], |id| {
            sheet.discovered.contains(id)
        }),
    };
    (ids != none).then(|| ids.into())
}

/// The sheet with this content's ids, be they newer or older than its own.
///
/// It goes on noting the former ids only of what this content has under no id at all.
pub fn translate(sheet: Sheet, catalogue: &Catalogue, atlas: &Atlas) -> Sheet {
    /// The renames to undo, and those to pass on.
    fn sort<Id: Ord + Clone, T>(
        (noted, own): (&FormerIds<Id>, &FormerIds<Id>),
        things: &BTreeMap<Id, T>,
    ) -> (FormerIds<Id>, FormerIds<Id>) {
        let known = |id: &Id| Some(own.today(id.clone())).filter(|id| things.contains_key(id));
        let strange = || noted.iter().filter(|(_, new)| known(new).is_none());
        (
            strange().filter_map(|(old, new)| Some((new.clone(), known(old)?))).collect(),
            strange().map(|(old, new)| (old.clone(), new.clone())).collect(),
        )
    }
    let mut sheet = follow_renames(sheet, catalogue);
    let Some(noted) = sheet.formerly.take() else { return sheet };
    let (own, mut back, mut rest) = (&catalogue.former, Renames::default(), Renames::default());
    (back.items, rest.items) = sort((&noted.items, &own.items), &catalogue.items);
    (back.skills, rest.skills) = sort((&noted.skills, &own.skills), &catalogue.skills);
    (back.quests, rest.quests) = sort((&noted.quests, &own.quests), &catalogue.quests);
    (back.hearths, rest.hearths) = sort((&noted.hearths, &own.hearths), &catalogue.hearths);
    (back.destinations, rest.destinations) =
        sort((&noted.destinations, &own.destinations), &atlas.destinations);
    let sheet = rename(sheet, &back);
    Sheet { formerly: former_ids(&sheet, &rest), ..sheet }
}

fn rename(mut sheet: Sheet, former: &Renames) -> Sheet {
    let renamed = |id: &ItemId| Some((id.clone(), former.items.successor(id)?));
    for (old, new) in sheet.items.keys().filter_map(renamed).collect::<Vec<_>>() {
        // What does not fit waits under its old id, until there is room.
        let count = sheet.items.remove(&old).unwrap_or(0);
        let left = count - sheet.give(new, count);
        sheet.give(&old, left);
    }
    let renamed_deeds = |(quest, Deeds { defeated, reached })| {
        let reached = reached.into_iter().map(|id| former.destinations.today(id)).collect();
        (former.quests.today(quest), Deeds { defeated, reached })
    };
    Sheet {
        equipped: sheet.equipped.into_iter().map(|id| former.items.today(id)).collect(),
        skills: keep_the_best(sheet.skills, &former.skills),
        quests: keep_the_best(sheet.quests, &former.quests),
        deeds: sheet.deeds.into_iter().map(renamed_deeds).collect(),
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
    let Sheet { items, skills, quests, home, discovered, .. } = translate(sheet, catalogue, atlas);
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

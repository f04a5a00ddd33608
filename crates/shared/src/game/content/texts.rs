//! Every text of the content that a player reads, under the id of the message that translates it.

use std::{collections::BTreeSet, fmt::Write};

use super::folders::Folder;
use crate::{
    game::catalogue::Catalogue,
    id::title,
    teleport::{Atlas, Requirement},
};

/// What the messages for items' tags begin with, as others do with their folder.
pub(super) const TAGS: &str = "tags";

/// Such as `items-law_rune`. A character that Fluent has no place for is written as its number.
pub(super) fn message_id(folder: &str, id: &str) -> String {
    id.chars().fold(format!("{folder}-"), |mut message, character| {
        match character {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' => message.push(character),
            other => _ = write!(message, "_u{:X}_", u32::from(other)),
        }
        message
    })
}

/// Gives `visit` each message's id, its attribute and its text, which is empty where a file has none.
pub(super) fn visit(
    atlas: &mut Atlas,
    catalogue: &mut Catalogue,
    mut visit: impl FnMut(&str, Option<&str>, &mut String),
) {
    macro_rules! texts {
        ($folder:ident, $all:expr $(, $key:literal = $field:ident)*) => {
            for (id, it) in $all {
                let id = message_id(Folder::$folder.name, id.as_str());
                visit(&id, None, &mut it.name);
                $(visit(&id, Some($key), &mut it.$field);)*
            }
        };
    }
    for (id, place) in &mut atlas.destinations {
        let usual = Requirement::discovery(id, "").hint;
        let id = message_id(Folder::DESTINATIONS.name, id.as_str());
        visit(&id, None, &mut place.name);
        let own = place.requirements.iter_mut().find(|it| it.is_discovery() && it.hint != usual);
        visit(&id, Some("hint"), own.map_or(&mut String::new(), |it| &mut it.hint));
    }
    texts!(GATES, &mut catalogue.gates);
    texts!(HEARTHS, &mut catalogue.hearths);
    texts!(ITEMS, &mut catalogue.items, "description" = description, "hint" = hint);
    texts!(MONSTERS, &mut catalogue.monsters);
    texts!(NETWORKS, &mut atlas.networks);
    texts!(PLACES, &mut catalogue.places);
    texts!(
        QUESTS,
        &mut catalogue.quests,
        "hint" = hint,
        "giver" = giver,
        "offer" = offer,
        "reminder" = reminder,
        "thanks" = thanks,
        "farewell" = farewell
    );
    texts!(SKILLS, &mut catalogue.skills, "hint" = hint);
    texts!(SPACES, &mut catalogue.spaces);
    texts!(SPELLS, &mut catalogue.spells);
    texts!(
        STATIONS,
        atlas.stations.iter_mut().map(|it| (it.id.clone(), it)),
        "examine" = description
    );
    texts!(ZONES, &mut catalogue.zones);
    for (id, people) in &mut catalogue.townsfolk {
        let id = message_id(Folder::TOWNSFOLK.name, id.as_str());
        for (person, number) in people.iter_mut().zip(1..) {
            visit(&id, Some(&format!("says-{number}")), &mut person.says);
        }
    }
    let tags: BTreeSet<_> = catalogue.items.values().flat_map(|item| &item.tags).collect();
    for tag in tags {
        visit(&message_id(TAGS, tag.as_str()), None, &mut title(tag.as_str()));
    }
}

/// The texts as a file of messages.
pub(super) fn as_fluent(mut atlas: Atlas, mut catalogue: Catalogue) -> String {
    let (mut file, mut last) = (String::new(), String::new());
    visit(&mut atlas, &mut catalogue, |id, attribute, text| {
        if text.is_empty() {
            return;
        }
        if last != id {
            _ = write!(file, "\n{id} =");
            last = id.into();
        }
        if let Some(attribute) = attribute {
            _ = write!(file, "\n    .{attribute} =");
        }
        file.push(' ');
        for character in text.chars() {
            match character {
                '{' | '}' => _ = write!(file, "{{\"{character}\"}}"),
                plain => file.push(plain),
            }
        }
    });
    file + "\n"
}

//! Reads, from `spaces/`, each one's rules, once there are quests and items.

use super::{bars, fields::Value, folders::Folder, possessions, reader::Reader};
use crate::{
    game::{catalogue::Catalogue, spaces::SpaceRules},
    teleport::{Atlas, SpaceId},
};

#[derive(serde::Deserialize)]
#[serde(rename_all = "snake_case")]
enum Copies {
    Party,
}

pub(super) fn read_rules(reader: &Reader, catalogue: &mut Catalogue) {
    let tags = possessions::wearable_tags(catalogue);
    catalogue.spaces = reader.again(Folder::SPACES, |_, space| {
        let requires = space.optional("requires").and_then(Value::table);
        let requires = requires.map(|it| possessions::requirements(reader, catalogue, &tags, &it));
        let is_private = space.optional("copies").and_then(Value::choice::<Copies>).is_some();
        let exit = if is_private { space.required("exit") } else { space.optional("exit") };
        SpaceRules {
            name: space.name("name"),
            requirements: requires.unwrap_or_default(),
            is_private,
            exit: exit.map(|id| reader.reference(Folder::DESTINATIONS, id)),
            bars: bars::read(space).unwrap_or_default(),
        }
    });
}

/// An exit must be a place where anybody can be put.
pub(super) fn check_exits(reader: &Reader, atlas: &Atlas, catalogue: &Catalogue) {
    reader.again(Folder::SPACES, |id: &SpaceId, space| {
        let place = atlas.destinations.get(catalogue.spaces.get(id)?.exit.as_ref()?)?;
        if catalogue.is_private(&place.space) {
            space.optional("exit")?.fault("the exit is in a space that has copies");
        }
        Some(())
    });
}

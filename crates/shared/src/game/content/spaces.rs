//! Reads `spaces/`: first each one's land, and then, once there are quests and items, its rules.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    fields::{Table, Value},
    floor_plans,
    folders::Folder,
    models::Models,
    possessions,
    reader::Reader,
};
use crate::{
    game::{
        catalogue::Catalogue,
        spaces::{Bars, ISLAND, SpaceRules},
        text::suggest,
        world::{EXTENT, Landscape},
    },
    teleport::{Atlas, RouteId, SpaceId},
};

/// A snapshot names a space by a small number.
const MOST_SPACES: usize = 1000;
const SMALLEST_OUTDOORS: f32 = 128.0;

const LAND_KEYS: [&str; 5] = ["seed", "size", "plan", "legend", "interior"];
const RULE_KEYS: [&str; 5] = ["name", "requires", "copies", "exit", "bars"];

#[derive(serde::Deserialize)]
#[serde(rename_all = "snake_case")]
enum Copies {
    Party,
}

pub(super) fn read_landscapes(
    reader: &Reader,
    models: &mut Models,
) -> BTreeMap<SpaceId, Landscape> {
    let mut count = 0;
    reader.each(Folder::SPACES, |id: &SpaceId, space| {
        RULE_KEYS.into_iter().for_each(|key| _ = space.optional(key));
        count += 1;
        if id.as_str() == ISLAND {
            space.fault("`island` is the space of world.toml", || Some("rename this file".into()));
        } else if count == MOST_SPACES + 1 {
            space.fault(format!("there are more than {MOST_SPACES} spaces"), || None);
        }
        let [seed, size, plan, legend, interior] = LAND_KEYS.map(|key| space.optional(key));
        match (seed.or(size), plan.or(legend).or(interior)) {
            (Some(_), None) => Landscape {
                seed: space.required("seed").map_or(0, |it| it.count(0..=u32::MAX)),
                size: space
                    .required("size")
                    .and_then(|it| it.number(SMALLEST_OUTDOORS..=2.0 * EXTENT)),
                ..Landscape::default()
            },
            (None, Some(_)) => {
                let read = space.required("plan").map(|it| floor_plans::read(space, it, models));
                let (floor_plan, props) = read.unzip();
                Landscape { floor_plan, props: props.unwrap_or_default(), ..Landscape::default() }
            }
            _ => {
                let help = "give it a `seed` and a `size`, or else a `plan` and a `legend`";
                space.fault("a space is either outdoors or indoors", || Some(help.into()));
                Landscape::default()
            }
        }
    })
}

pub(super) fn read_rules(reader: &Reader, catalogue: &mut Catalogue) {
    let tags = possessions::wearable_tags(catalogue);
    catalogue.spaces = reader.again(Folder::SPACES, |space| {
        let requires = space.optional("requires").and_then(Value::table);
        let requires = requires.map(|it| possessions::requirements(reader, catalogue, &tags, &it));
        let is_private = space.optional("copies").and_then(Value::choice::<Copies>).is_some();
        let exit = if is_private { space.required("exit") } else { space.optional("exit") };
        let bars = space.optional("bars").and_then(Value::table);
        SpaceRules {
            name: space.name("name"),
            requirements: requires.unwrap_or_default(),
            is_private,
            exit: exit.map(|id| reader.reference(Folder::DESTINATIONS, id)),
            bars: bars
                .map(|it| Bars {
                    leaving: routes(&it, "leaving"),
                    entering: routes(&it, "entering"),
                })
                .unwrap_or_default(),
        }
    });
}

fn routes(bars: &Table, key: &'static str) -> BTreeSet<RouteId> {
    let route = |value: Value| {
        let word = value.string()?;
        if !Bars::ROUTES.contains(&word) {
            value.fault_with(format!("unknown route `{word}`"), || suggest(word, Bars::ROUTES));
        }
        Some(word.into())
    };
    bars.one_or_more(key).into_iter().filter_map(route).collect()
}

/// An exit must be a place where anybody can be put.
pub(super) fn check_exits(reader: &Reader, atlas: &Atlas, catalogue: &Catalogue) {
    reader.again::<SpaceId, _>(Folder::SPACES, |space| {
        let exit = space.optional("exit")?;
        let place = atlas.destinations.get(exit.string()?)?;
        if catalogue.is_private(&place.space) {
            exit.fault("the exit is in a space that has copies");
        }
        Some(())
    });
}

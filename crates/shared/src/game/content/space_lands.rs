//! Reads the land of each of the `spaces/`. Their rules come later.

use std::collections::BTreeMap;

use super::{floor_plans, folders::Folder, models::Models, reader::Reader};
use crate::{
    game::{
        spaces::ISLAND,
        world::{EXTENT, Landscape},
    },
    teleport::SpaceId,
};

/// A snapshot names a space by a small number.
const MOST_SPACES: usize = 1000;
const SMALLEST_OUTDOORS: f32 = 128.0;

const LAND_KEYS: [&str; 5] = ["seed", "size", "plan", "legend", "interior"];
const RULE_KEYS: [&str; 5] = ["name", "requires", "copies", "exit", "bars"];

pub(super) fn read(reader: &Reader, models: &mut Models) -> BTreeMap<SpaceId, Landscape> {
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

//! Gates that cannot be entered, or that show something other than where they lead.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::{
    game::{
        catalogue::Catalogue,
        content::{folders::Folder, reader::Reader},
        world::{Ground, Grounds, walk_line},
    },
    teleport::{Atlas, Gate},
};

/// A walk this short is no trip.
const SAME_PLACE: f32 = 10.0;
/// How far the ground may rise or fall across an opening before it looks buried or afloat.
const LEVEL: f32 = 0.8;

pub(super) fn warn(reader: &Reader, grounds: &Grounds, atlas: &Atlas, catalogue: &Catalogue) {
    let height_at = |ground: &Ground, point: Vec3| {
        ground.surface(point + Vec3::Y * LEVEL).map_or(f32::MAX, |it| it.height)
    };
    let is_level = |ground: &Ground, opening: Transform, width: f32| {
        let sides = [-0.5, 0.5].map(|side| opening.transform_point(Vec3::X * side * width));
        sides.into_iter().all(|side| (height_at(ground, side) - side.y).abs() <= LEVEL)
    };
    let mut spots = BTreeMap::new();
    for (id, gate) in &catalogue.gates {
        let warn = |key, message: &str, help| {
            reader.warn(Folder::GATES, id.as_str(), &[key], message, help)
        };
        let ground = grounds.of(&gate.space);
        let (foot, approach) = (gate.at.position, gate.entry().transform_point(Vec3::Z * 2.0));
        if let Some(twin) = spots.insert((&gate.space, foot.round().as_ivec3().to_array()), id) {
            warn("at", &format!("it stands on the same spot as `{twin}`"), "move one of them");
        } else if walk_line(ground, foot, approach.xz()).is_none() {
            warn(
                "at",
                "its front cannot be walked into",
                "`facing` is the way that its front looks",
            );
        } else if !is_level(ground, gate.entry(), gate.size.x) {
            warn("at", "it stands across a slope", "level the ground with an earthwork");
        } else if gate.size.x > Gate::WIDTH && !is_clear(ground, gate) {
            warn("size", "something stands in its opening", "narrow it, or clear the ground");
        }

        let Some(destination) = atlas.destinations.get(&gate.destination) else { continue };
        let (arrival, far_ground) = (destination.arrival, grounds.of(&destination.space));
        let exit = Gate::exit(arrival);
        let [from, to] = [arrival.position, exit.translation].map(|feet| feet + Vec3::Y * 1.5);
        if destination.scatter.is_some() {
            warn(
                "destination",
                "it shows one spot, and lands travellers on another",
                "lead it to a place that does not scatter",
            );
        } else if destination.world.is_some() {
            // It may lead to this very spot in another world, and shows only its veil.
        } else if destination.space == gate.space && arrival.position.distance(foot) <= SAME_PLACE {
            warn("destination", "it leads to where it stands", "name the far end");
        } else if !is_level(far_ground, exit, gate.size.x)
            || far_ground.obstruction(from, to, 0.0).is_some()
        {
            let help = "the far opening is 3 m behind the arrival; leave level, free ground there";
            warn("destination", "its view is blocked at the far side", help);
        }
    }
}

/// Whether a character can stand all across the opening, but for a body's width at each pillar.
fn is_clear(ground: &Ground, gate: &Gate) -> bool {
    let metres = (gate.size.x / 2.0 - 1.0) as i16;
    let mut across =
        (-metres..=metres).map(|x| gate.entry().transform_point(Vec3::X * f32::from(x)));
    across.all(|feet| ground.footing(feet).is_ok())
}

//! What lies within reach of a destination's season, or of a lock whose radius is stated.

use bevy::prelude::*;

use crate::{
    game::{
        catalogue::Catalogue,
        content::{folders::Folder, reader::Reader},
        routes::LOCK_RADIUS,
        seasons::OPEN,
    },
    teleport::{Atlas, Location, Requirement},
};

pub(super) fn warn(reader: &Reader, atlas: &Atlas, catalogue: &Catalogue) {
    for (id, place) in &atlas.destinations {
        let can_close = catalogue.calendar.seasons.contains_key(id);
        if !can_close && place.lock_radius.is_none() {
            continue;
        }
        let key = if can_close { "open" } else { "lock_radius" };
        let warn = |key, message: &str, help| {
            reader.warn(Folder::DESTINATIONS, id.as_str(), &[key], message, help)
        };
        if can_close {
            for (space, _) in catalogue.spaces.iter().filter(|(_, it)| it.exit.as_ref() == Some(id))
            {
                let message = format!("it is the `exit` of `{space}`, even while it is closed");
                warn(key, &message, "give that space an exit that is always open");
            }
        }
        let locks: Vec<&Requirement> =
            place.requirements.iter().filter(|it| !it.is_discovery()).collect();
        if locks.is_empty() {
            warn(
                key,
                "there is no lock for `lock_radius` to widen",
                "give it `[requires]` or `open`",
            );
            continue;
        } else if place.scatter.is_some() {
            if place.lock_radius.is_some() {
                warn(
                    "lock_radius",
                    "a place that scatters locks no ground",
                    "leave `lock_radius` out",
                );
            }
            continue;
        }
        let radius = place.lock_radius.unwrap_or(LOCK_RADIUS);
        let covers = |point: &Location| {
            point.space == place.space
                && point.position.xz().distance(place.arrival.position.xz()) <= radius
        };
        for (origin, _) in catalogue.origins.points().into_iter().filter(|(_, point)| covers(point))
        {
            let message = format!(
                "the `{origin}` of origins.toml lies within its {radius} m, and is never closed"
            );
            warn(key, &message, "move one of them, or give it a smaller `lock_radius`");
        }
        for (hearth, _) in
            catalogue.hearths.iter().filter(|(_, it)| can_close && covers(&it.arrival))
        {
            let message =
                format!("while it is closed, home does not lead to the hearth `{hearth}`");
            warn(key, &message, "those who are bound there go to everyone's home meanwhile");
        }
        let is_as_locked = |other: &[Requirement]| {
            let is_like = |own: &Requirement, it: &Requirement| match own.kind == OPEN {
                // Two events may take turns on one spot.
                true => it.kind == OPEN,
                false => (&it.kind, &it.key) == (&own.kind, &own.key) && it.amount >= own.amount,
            };
            locks.iter().all(|own| other.iter().any(|it| is_like(own, it)))
        };
        for (other, _) in atlas
            .destinations
            .iter()
            .filter(|(_, it)| covers(&it.location()) && !is_as_locked(&it.requirements))
        {
            let message = format!("`{other}` lies within its {radius} m, and is a way round it");
            warn(
                key,
                &message,
                "give both the same `open` and `[requires]`, or this a smaller `lock_radius`",
            );
        }
    }
}

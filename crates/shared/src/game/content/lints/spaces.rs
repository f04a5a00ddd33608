//! Spaces that cannot be entered or left, and rooms that nobody will see.

use std::collections::BTreeSet;

use bevy::prelude::*;

use crate::{
    game::{
        catalogue::Catalogue,
        content::{folders::Folder, reader::Reader},
        spaces::SpaceRules,
        world::{FloorPlan, Ground, Grounds, Room},
    },
    teleport::{Atlas, Destination, DestinationId, RouteId, Space},
};

pub(super) fn warn(reader: &Reader, grounds: &Grounds, atlas: &Atlas, catalogue: &Catalogue) {
    for (id, rules) in &catalogue.spaces {
        let ground = grounds.of(&Space::new(id.clone()));
        let warn = |keys: &[&str], message: String, help| {
            reader.warn(Folder::SPACES, id.as_str(), keys, message, help)
        };
        let arrivals: Vec<_> =
            atlas.destinations.iter().filter(|(_, it)| it.space == ground.space).collect();
        let links = links(ground, rules, atlas, catalogue);
        if !is_entered(ground, rules, atlas, catalogue) {
            let help = "lead a gate, a station, a spell or an item to a destination in it, and do not bar that route";
            warn(&[], "nothing leads into this space".into(), help);
        }
        // Home is free, so no other route can be counted on in its place.
        if rules.bars.leaving.contains(&RouteId::HOME) {
            let ways_out = rooms_with_a_way_out(links.iter());
            let sure_ways_out = rooms_with_a_way_out(links.iter().filter(|it| it.is_sure));
            for (id, place) in &arrivals {
                let room = room(ground, place.arrival.position);
                if !ways_out.contains(&room) {
                    let help = "add a gate or a station that leads out, or let `home` leave";
                    warn(
                        &["bars", "leaving"],
                        format!("one who arrives at `{id}` has no way out"),
                        help,
                    );
                } else if !sure_ways_out.contains(&room) {
                    let message = format!(
                        "one who arrives at `{id}` can be stranded: each way out has a `toll` or a `fare`, or leads to a place that closes"
                    );
                    warn(
                        &["bars", "leaving"],
                        message,
                        "add a way out that is free and always open, or let `home` leave",
                    );
                }
            }
        }
        let Some(plan) = ground.land.floor_plan().filter(|_| !arrivals.is_empty()) else {
            continue;
        };
        let mut seen: BTreeSet<_> =
            arrivals.iter().map(|(_, it)| room(ground, it.arrival.position)).collect();
        for middle in plan.places().map(|place| FloorPlan::area_of(place).center()) {
            if plan.room_at(middle).is_some_and(|room| seen.insert(Some(room))) {
                let message =
                    format!("nothing leads to the room at x = {}, z = {}", middle.x, middle.y);
                warn(&["plan"], message, "open a wall, or put a destination in it");
            }
        }
    }
}

/// `None` outdoors, where all of a space counts as one room.
fn room(ground: &Ground, point: Vec3) -> Option<Room> {
    ground.land.floor_plan()?.room_at(point.xz())
}

enum End {
    Room(Option<Room>),
    Outside,
}

struct Link {
    from: Option<Room>,
    to: End,
    /// Whether it is free, and is open on every day.
    is_sure: bool,
}

/// Where each gate and station of a space leads, from the room that it stands in.
fn links(ground: &Ground, rules: &SpaceRules, atlas: &Atlas, catalogue: &Catalogue) -> Vec<Link> {
    let gates = catalogue.gates.values().filter(|it| it.space == ground.space);
    let gates = gates.filter_map(|it| {
        Some((
            RouteId::GATE,
            it.at.position,
            atlas.destinations.get_key_value(&it.destination)?,
            catalogue.toll(&it.id).is_empty(),
        ))
    });
    let stations =
        atlas.stations.iter().filter(|it| it.space == ground.space).flat_map(|station| {
            let served =
                atlas.destinations.iter().filter(|(_, it)| it.networks.contains(&station.network));
            // A trip to another space has no length, so it costs the fare's base.
            let fare = atlas.networks.get(&station.network).and_then(|it| it.fare.as_ref());
            let is_free = fare.is_none_or(|fare| fare.base == 0);
            served.map(move |place| (RouteId::STATION, station.position, place, is_free))
        });
    let link = |(route, from, (id, to), is_free): (
        RouteId,
        Vec3,
        (&DestinationId, &Destination),
        bool,
    )| {
        let end = match to.space == ground.space {
            true => End::Room(room(ground, to.arrival.position)),
            false if rules.bars.leaving.contains(&route) => return None,
            false => End::Outside,
        };
        let is_sure = is_free && !catalogue.calendar.seasons.contains_key(id);
        Some(Link { from: room(ground, from), to: end, is_sure })
    };
    gates.chain(stations).filter_map(link).collect()
}

fn rooms_with_a_way_out<'a>(
    links: impl Iterator<Item = &'a Link> + Clone,
) -> BTreeSet<Option<Room>> {
    let mut rooms = BTreeSet::new();
    let leads_out = |rooms: &BTreeSet<_>, end: &End| match end {
        End::Room(room) => rooms.contains(room),
        End::Outside => true,
    };
    while let Some(link) =
        links.clone().find(|it| !rooms.contains(&it.from) && leads_out(&rooms, &it.to))
    {
        rooms.insert(link.from);
    }
    rooms
}

fn is_entered(ground: &Ground, rules: &SpaceRules, atlas: &Atlas, catalogue: &Catalogue) -> bool {
    let space = &ground.space;
    let gates = catalogue
        .gates
        .values()
        .filter(|it| it.space != *space)
        .map(|it| ("gate", &it.destination));
    let spells = catalogue.spells.values().map(|it| ("spell", &it.destination));
    let items = catalogue
        .items
        .values()
        .filter_map(|it| Some(("item", &it.teleport.as_ref()?.destination)));
    let is_served = |place: &Destination| {
        atlas.stations.iter().any(|it| it.space != *space && place.networks.contains(&it.network))
    };
    let inside = atlas.destinations.iter().filter(|(_, it)| it.space == *space);
    let stations = inside.filter(|(_, it)| is_served(it)).map(|(id, _)| ("station", id));
    catalogue.origins.points().iter().any(|(_, it)| it.space == *space)
        || gates.chain(spells).chain(items).chain(stations).any(|(route, id)| {
            !rules.bars.entering.contains(route)
                && atlas.destinations.get(id).is_some_and(|it| it.space == *space)
        })
}

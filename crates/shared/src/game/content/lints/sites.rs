//! Points where a player would be shut in, attacked, or unable to teleport.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::{
    game::{
        catalogue::{Camp, Catalogue, Monster, Zone},
        content::{folders::Folder, reader::Reader},
        routes::LOCK_RADIUS,
        scatter,
        world::{CellId, Ground, Grounds, is_enclosed, walk_line},
    },
    teleport::{Atlas, Destination, DestinationId, Location, Space},
};

/// A hearth this near a destination is in that town.
const TOWN_RADIUS: f32 = 60.0;

pub(super) fn warn(reader: &Reader, grounds: &Grounds, atlas: &Atlas, catalogue: &Catalogue) {
    let survey = Survey::new(reader, grounds, atlas, catalogue);
    for (key, point) in catalogue.origins.points() {
        survey.check(Folder::ROOT, "origins", key, point, Use::Travel);
    }
    for (id, place) in &atlas.destinations {
        survey.check(Folder::DESTINATIONS, id.as_str(), "arrival", &place.location(), Use::Travel);
    }
    for (id, place) in &atlas.destinations {
        if let Some(radius) = place.scatter {
            survey.check_scatter(grounds.of(&place.space), id, place, radius);
        }
    }
    for station in &atlas.stations {
        let at = Location { space: station.space.clone(), ..station.position.into() };
        survey.check(Folder::STATIONS, station.id.as_str(), "at", &at, Use::Travel);
    }
    for (id, gate) in &catalogue.gates {
        survey.check(
            Folder::GATES,
            id.as_str(),
            "at",
            &gate.at.in_space(gate.space.clone()),
            Use::Travel,
        );
    }
    for (id, quest) in &catalogue.quests {
        survey.check(Folder::QUESTS, id.as_str(), "at", &quest.giver_stands, Use::Talk);
    }
    for (id, hearth) in &catalogue.hearths {
        let (id, arrival) = (id.as_str(), hearth.arrival.position);
        survey.check(Folder::HEARTHS, id, "arrival", &hearth.arrival, Use::Travel);
        let warn =
            |key, message: String, help| reader.warn(Folder::HEARTHS, id, &[key], message, help);
        let is_far = |point: Vec3| point.distance(arrival) > TOWN_RADIUS;
        let town = hearth.town.as_ref().and_then(|town| atlas.destinations.get(town));
        if is_far(hearth.position) {
            let message =
                format!("`arrival` is {:.0} m from the hearth", hearth.position.distance(arrival));
            warn("arrival", message, "a player who binds here expects to come back here");
        } else if let Some(town) =
            town.filter(|town| town.space == hearth.arrival.space && is_far(town.arrival.position))
        {
            let message = format!("the hearth is not in {}", town.name);
            warn("town", message, "name the destination that it stands in, or leave `town` out");
        } else if let Some((locked, _)) = survey
            .locked_near(&hearth.arrival.space, arrival)
            .filter(|&(id, it)| town.is_none() && !catalogue.locks_hearths(id, it))
        {
            let message = format!("home would be a way round the requirements of `{locked}`");
            warn("arrival", message, "add a `town` that names that destination");
        }
    }
    for (id, people) in &catalogue.townsfolk {
        for (index, person) in people.iter().enumerate() {
            if person.strolls_to.is_some_and(|to| {
                walk_line(grounds.of(&person.stands.space), person.stands.position, to.xz())
                    .is_none()
            }) {
                let keys = ["people", &index.to_string(), "to"];
                let help = "they stroll in a straight line";
                reader.warn(
                    Folder::TOWNSFOLK,
                    id.as_str(),
                    &keys,
                    "this stroll passes through something",
                    help,
                );
            }
        }
    }
}

fn lock_radius(place: &Destination) -> f32 {
    place.lock_radius.unwrap_or(LOCK_RADIUS)
}

#[derive(PartialEq)]
enum Use {
    /// Players teleport to it or from it.
    Travel,
    Talk,
}

struct Survey<'a, 'f> {
    reader: &'a Reader<'f>,
    catalogue: &'a Catalogue,
    grounds: &'a Grounds,
    camps: ByCell<(&'a Monster, &'a Camp)>,
    zones: ByCell<&'a Zone>,
    locked: ByCell<(&'a DestinationId, &'a Destination)>,
}

impl<'a, 'f> Survey<'a, 'f> {
    fn new(
        reader: &'a Reader<'f>,
        grounds: &'a Grounds,
        atlas: &'a Atlas,
        catalogue: &'a Catalogue,
    ) -> Self {
        let around =
            |point: Vec3, radius| Rect::from_center_half_size(point.xz(), Vec2::splat(radius));
        let hunters = catalogue.monsters.values().filter(|monster| monster.aggressive);
        let camps =
            hunters.flat_map(|monster| monster.camps.iter().map(move |camp| (monster, camp)));
        let locked = atlas.destinations.iter().filter(|(_, place)| {
            place.scatter.is_none() && place.requirements.iter().any(|it| !it.is_discovery())
        });
        Self {
            reader,
            catalogue,
            grounds,
            camps: ByCell::new(camps, |(_, it)| {
                (it.space.clone(), around(it.centre, Camp::HUNTING_RANGE))
            }),
            zones: ByCell::new(catalogue.zones.values().filter(|it| it.bars.is_none()), |zone| {
                (zone.space.clone(), zone.area)
            }),
            locked: ByCell::new(locked, |(_, it)| {
                (it.space.clone(), around(it.arrival.position, lock_radius(it)))
            }),
        }
    }

    fn check(&self, folder: Folder, id: &str, key: &str, at: &Location, purpose: Use) {
        let (space, point) = (&at.space, at.position);
        let warn = |message: String, help| self.reader.warn(folder, id, &[key], message, help);
        let hunter = self
            .camps
            .at(space, point)
            .find(|(_, camp)| camp.centre.distance(point) < Camp::HUNTING_RANGE);
        if let Some((monster, _)) = hunter.filter(|_| !self.catalogue.is_safe(space, point.xz())) {
            let message = format!("`{key}` is within reach of a camp of {}", monster.name);
            warn(
                message,
                "players are attacked here; move it, or give a place here a `safe` radius",
            );
        }
        let zone = self.zones.at(space, point).find(|zone| zone.area.contains(point.xz()));
        if let Some(zone) = zone.filter(|_| purpose == Use::Travel) {
            warn(format!("`{key}` is inside {}", zone.name), "nobody can teleport from a zone");
        }
        // Without stations and hearths, since the walk out starts in the middle of one.
        if is_enclosed(&Ground::bare(space.clone(), self.grounds.of(space).land.clone()), point) {
            warn(
                format!("`{key}` has no way out on foot"),
                "it is shut in by props, water or cliffs",
            );
        }
    }

    fn check_scatter(&self, ground: &Ground, id: &DestinationId, place: &Destination, radius: f32) {
        let warn = |key, message: String, help| {
            self.reader.warn(Folder::DESTINATIONS, id.as_str(), &[key], message, help);
        };
        let (centre, is_locked) =
            (place.arrival.position, |spot| self.locked_near(&place.space, spot).is_some());
        let mut dice = fastrand::Rng::with_seed(0);
        if scatter::roll((centre, radius), ground, self.catalogue, is_locked, &mut dice).is_none() {
            let help = "water, zones, locked places and monsters fill its circle; move or widen it";
            warn("scatter", "travellers would mostly land on `arrival` itself".into(), help);
        }
        if let Some((locked, _)) = self.locked_near(&place.space, centre) {
            let message =
                format!("a failed roll would be a way round the requirements of `{locked}`");
            warn(
                "arrival",
                message,
                "move it beyond that place's `lock_radius`, which is 60 m by default",
            );
        }
        if place.requirements.iter().any(|it| it.is_discovery()) {
            let help = "players must walk to `arrival`, where nothing need show that it is there";
            warn("discover", "a place that scatters is hard to discover".into(), help);
        }
    }

    fn locked_near(
        &self,
        space: &Space,
        point: Vec3,
    ) -> Option<(&'a DestinationId, &'a Destination)> {
        self.locked.at(space, point).find(|(_, place)| {
            place.arrival.position.xz().distance(point.xz()) <= lock_radius(place)
        })
    }
}

/// Things by the cells that they touch, so that a point is not compared with all of them.
struct ByCell<T>(HashMap<(Space, CellId), Vec<T>>);

impl<T: Copy> ByCell<T> {
    fn new(things: impl Iterator<Item = T>, area: impl Fn(&T) -> (Space, Rect)) -> Self {
        let mut cells = HashMap::<_, Vec<_>>::new();
        for thing in things {
            let (space, area) = area(&thing);
            CellId::covering(area)
                .for_each(|cell| cells.entry((space.clone(), cell)).or_default().push(thing));
        }
        Self(cells)
    }

    fn at(&self, space: &Space, point: Vec3) -> impl Iterator<Item = T> {
        self.0.get(&(space.clone(), CellId::at(point.xz()))).into_iter().flatten().copied()
    }
}

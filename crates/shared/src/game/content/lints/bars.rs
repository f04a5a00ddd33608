//! Zones whose `bars` stop a route that the content itself lays through them.

use crate::{
    game::{
        catalogue::Catalogue,
        content::{folders::Folder, reader::Reader},
        routes::ITEM,
    },
    teleport::{Atlas, DestinationId, Location, RouteId},
};

pub(super) fn warn(reader: &Reader, atlas: &Atlas, catalogue: &Catalogue) {
    for (id, zone) in &catalogue.zones {
        let Some(bars) = &zone.bars else { continue };
        let warn = |key, message: String, help| {
            reader.warn(Folder::ZONES, id.as_str(), &["bars", key], message, help)
        };
        if bars.leaving.is_empty() && bars.entering.is_empty() {
            warn(
                "leaving",
                "the zone bars nothing".into(),
                "leave `bars` out to bar every way out",
            );
        }
        let has = |point: &Location| zone.contains(&point.space, point.position);
        let has_place =
            |id: &DestinationId| atlas.destinations.get(id).is_some_and(|it| has(&it.location()));

        let (mut outward, mut inward) = (Vec::new(), Vec::new());
        for (id, gate) in &catalogue.gates {
            match (zone.contains(&gate.space, gate.at.position), has_place(&gate.destination)) {
                (true, false) => outward.push((RouteId::GATE, format!("the gate `{id}`"))),
                (false, true) => inward.push((RouteId::GATE, format!("the gate `{id}`"))),
                _ => (),
            }
        }
        for station in atlas.stations.iter().filter(|it| zone.contains(&it.space, it.position)) {
            outward.push((RouteId::STATION, format!("the station `{}`", station.id)));
        }
        for (id, _) in atlas
            .destinations
            .iter()
            .filter(|(_, it)| !it.networks.is_empty() && has(&it.location()))
        {
            inward.push((RouteId::STATION, format!("a station's trip to `{id}`")));
        }
        for (id, _) in catalogue.spells.iter().filter(|(_, it)| has_place(&it.destination)) {
            inward.push((RouteId::SPELL, format!("the spell `{id}`")));
        }
        for (id, item) in &catalogue.items {
            if item.teleport.as_ref().is_some_and(|it| has_place(&it.destination)) {
                inward.push((ITEM, format!("the item `{id}`")));
            }
        }
        for (id, _) in catalogue.hearths.iter().filter(|(_, it)| has(&it.arrival)) {
            inward.push((RouteId::HOME, format!("home, to the hearth `{id}`,")));
        }
        inward.extend(
            has(&catalogue.origins.home)
                .then(|| (RouteId::HOME, "everyone's home teleport".into())),
        );

        for (key, barred, ways, side) in [
            ("leaving", &bars.leaving, outward, "out of"),
            ("entering", &bars.entering, inward, "into"),
        ] {
            for (_, way) in ways.into_iter().filter(|(route, _)| barred.contains(route)) {
                warn(
                    key,
                    format!("{way} can never lead {side} the zone"),
                    "move it, or do not bar its route",
                );
            }
        }
    }
}

//! Things that do nothing, that cannot be told apart, or that are out of all proportion.

use std::{collections::BTreeMap, time::Duration};

use crate::{
    game::{
        blink::Blink,
        catalogue::Catalogue,
        colour::Colour,
        content::{folders::Folder, reader::Reader},
        fighting::LEAST_HEALTH,
        world::RUN_SPEED,
    },
    teleport::{Atlas, Countdown, Fare},
};

/// A teleblock runs down only while its player is in the world.
const LONGEST_TELEBLOCK: Duration = Duration::from_secs(3600);
/// A player needs this long to see a warning, and for the answer to reach the server.
const REACTION: Duration = Duration::from_millis(500);
/// Any step cancels a cast.
const LONGEST_CAST: Duration = Duration::from_secs(60);
/// Of 255, in the brightest channel of a light.
const DIMMEST: u8 = 48;

pub(super) fn warn(reader: &Reader, atlas: &Atlas, catalogue: &Catalogue) {
    let rows = atlas.destinations.iter().flat_map(|(id, place)| {
        place.networks.iter().map(move |network| (id.as_str(), &place.name, network))
    });
    twins(reader, Folder::DESTINATIONS, rows);
    twins(
        reader,
        Folder::SPELLS,
        catalogue.spells.iter().map(|(id, it)| (id.as_str(), &it.name, ())),
    );
    twins(
        reader,
        Folder::ITEMS,
        catalogue.items.iter().map(|(id, it)| (id.as_str(), &it.name, ())),
    );
    twins(
        reader,
        Folder::QUESTS,
        catalogue.quests.iter().map(|(id, it)| (id.as_str(), &it.name, ())),
    );
    stations(reader, atlas);
    teleport_items(reader, catalogue);
    spells(reader, catalogue);
    monsters(reader, catalogue);

    for (id, _) in catalogue.zones.iter().filter(|(_, zone)| zone.area.is_empty()) {
        let help = "`from` and `to` are opposite corners, so they differ in both x and z";
        reader.warn(Folder::ZONES, id.as_str(), &["to"], "the zone has no area", help);
    }
    for (id, _) in catalogue.items.iter().filter(|(_, it)| it.slot.is_none() && !it.tags.is_empty())
    {
        let message = "its tags count only while it is worn, and it cannot be";
        reader.warn(Folder::ITEMS, id.as_str(), &["tags"], message, "give it a `slot`");
    }
    for (id, _) in
        catalogue.items.iter().filter(|(_, it)| it.slot.is_none() && !it.hastens.is_empty())
    {
        let message = "it hastens only while it is worn, and it cannot be";
        reader.warn(Folder::ITEMS, id.as_str(), &["hastens"], message, "give it a `slot`");
    }
    if !catalogue.skills.contains_key(&catalogue.magic()) {
        for id in catalogue.spells.keys() {
            let message = "its level is of the skill `magic`, which players cannot see";
            reader.warn(Folder::SPELLS, id.as_str(), &["level"], message, "add skills/magic.toml");
        }
    }
    let mut givers = BTreeMap::new();
    for (id, quest) in &catalogue.quests {
        let spot =
            (&quest.giver_stands.space, quest.giver_stands.position.to_array().map(f32::to_bits));
        if let Some(first) = givers.insert(spot, id) {
            let message = format!("its giver stands inside the giver of `{first}`");
            reader.warn(
                Folder::QUESTS,
                id.as_str(),
                &["at"],
                message,
                "only one of them can be spoken to",
            );
        }
    }
}

/// Each thing is its id, its name, and the list in which players see it.
fn twins<'a, List: Ord>(
    reader: &Reader,
    folder: Folder,
    things: impl Iterator<Item = (&'a str, &'a String, List)>,
) {
    let mut seen = BTreeMap::new();
    for (id, name, list) in things {
        if let Some(first) = seen.insert((list, name.to_lowercase()), id) {
            let message = format!("`{first}` has the same name");
            reader.warn(folder, id, &["name"], message, "players cannot tell them apart");
        }
    }
}

fn stations(reader: &Reader, atlas: &Atlas) {
    let is_free = |fare: &Fare| fare.base == 0 && fare.per_km == 0.0;
    for (id, _) in atlas.networks.iter().filter(|(_, it)| it.fare.as_ref().is_some_and(is_free)) {
        let help = "give it a `base` or a `per_km`";
        reader.warn(Folder::NETWORKS, id.as_str(), &["fare"], "the fare is always nothing", help);
    }
    let mut served = BTreeMap::<_, Vec<_>>::new();
    for (id, place) in &atlas.destinations {
        for network in &place.networks {
            served.entry(network).or_default().push(id);
        }
    }
    let mut spots = BTreeMap::new();
    for station in &atlas.stations {
        let warn = |key, message: String, help| {
            reader.warn(Folder::STATIONS, station.id.as_str(), &[key], message, help);
        };
        let leads_on = match served.get(&station.network).map(Vec::as_slice) {
            None => false,
            Some([only]) => {
                atlas.destinations[*only].world.is_some() || !atlas.stands_at(station, only)
            }
            Some(_) => true,
        };
        if !leads_on {
            warn(
                "network",
                "the station leads nowhere".into(),
                "give its network a destination elsewhere",
            );
        }
        if let Some(first) = spots
            .insert((&station.space, station.position.to_array().map(f32::to_bits)), &station.id)
        {
            warn("at", format!("it stands inside `{first}`"), "only one of them can be used");
        }
    }
}

fn teleport_items(reader: &Reader, catalogue: &Catalogue) {
    for (id, item) in &catalogue.items {
        let Some(teleport) = &item.teleport else { continue };
        if teleport.cast > LONGEST_CAST {
            let message = format!("its cast takes {}", Countdown(teleport.cast));
            let help = "the player must stand still throughout";
            reader.warn(Folder::ITEMS, id.as_str(), &["teleport", "cast"], message, help);
        }
        if item.slot.is_some() {
            let message = "a click on it in the bag uses it up, and does not put it on";
            reader.warn(Folder::ITEMS, id.as_str(), &["slot"], message, "make them two items");
        }
    }
}

fn spells(reader: &Reader, catalogue: &Catalogue) {
    for (id, spell) in &catalogue.spells {
        let warn = |key, message: String, help| {
            reader.warn(Folder::SPELLS, id.as_str(), &[key], message, help);
        };
        if spell.cast > LONGEST_CAST {
            let message = format!("its cast takes {}", Countdown(spell.cast));
            warn("cast", message, "the player must stand still throughout");
        }
        if spell.colour.is_some_and(|Colour(channels)| channels.iter().all(|&it| it < DIMMEST)) {
            warn(
                "colour",
                "light of this colour can hardly be seen".into(),
                "choose a brighter one",
            );
        }
    }
}

fn monsters(reader: &Reader, catalogue: &Catalogue) {
    for (id, monster) in &catalogue.monsters {
        let warn = |keys: &[&str], message: &str, help| {
            reader.warn(Folder::MONSTERS, id.as_str(), keys, message, help);
        };
        if monster.camps.is_empty() {
            warn(&[], "the monster is nowhere to be met", "give it `camps`");
        }
        if monster.aggressive && monster.damage >= LEAST_HEALTH {
            let help = "it attacks unprovoked, and a player has 30 health";
            warn(&["damage"], "one blow can kill a player at full health", help);
        }
        if monster.teleblock > LONGEST_TELEBLOCK {
            let message = format!("its teleblock lasts {}", Countdown(monster.teleblock));
            warn(
                &["teleblock"],
                &message,
                "that is time in the world, which only death cuts short",
            );
        }
        for (index, blow) in monster.blows.iter().enumerate() {
            let keys = ["blows", &index.to_string()];
            let run = RUN_SPEED * blow.warning.saturating_sub(REACTION).as_secs_f32();
            if blow.warning < REACTION || blow.radius >= Blink::RANGE + run {
                warn(
                    &keys,
                    "nobody can dodge this blow",
                    "lengthen its `warning`, or narrow its `radius`",
                );
            }
            if blow.damage == 0 && blow.teleblock.is_zero() && blow.banish.is_none() && !blow.blinks
            {
                warn(&keys, "this blow does nothing", "give it a `damage`");
            }
        }
        for (index, _) in monster.drops.iter().enumerate().filter(|(_, drop)| drop.chance == 0.0) {
            warn(
                &["drops", &index.to_string()],
                "this is never dropped",
                "`chance` runs from 0 to 1",
            );
        }
    }
}

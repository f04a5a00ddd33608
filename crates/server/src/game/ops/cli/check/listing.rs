//! The catalogue, as `check` prints it.

use std::fmt::Write;

use farstep_shared::{
    game::{content::Content, spaces::ISLAND},
    teleport::Fare,
};
use serde_json::{Value, json};

/// Everything that was read, by kind and id.
pub(super) fn catalogue(Content { atlas, catalogue, grounds, .. }: &Content) -> Value {
    let stations = atlas.stations.iter().map(|station| (station.id.to_string(), json!(station)));
    let (mut destinations, mut networks) = (json!(atlas.destinations), json!(atlas.networks));
    for (id, place) in &atlas.destinations {
        destinations[id.as_str()]["network"] = json!(place.networks.first());
    }
    for (id, network) in &atlas.networks {
        let fare = |fare: &Fare| json!({ "item": fare.currency.key, "base": fare.base, "per_km": fare.per_km });
        networks[id.as_str()]["fare"] = json!(network.fare.as_ref().map(fare));
    }
    for (id, season) in &catalogue.calendar.seasons {
        destinations[id.as_str()]["open"] = json!(season);
    }
    let mut gates = json!(catalogue.gates);
    for (id, toll) in &catalogue.tolls {
        gates[id.as_str()]["toll"] = json!(toll);
    }
    let mut listing = json!({
        "destinations": destinations,
        "networks": networks,
        "stations": Value::Object(stations.collect()),
        "spaces": catalogue.spaces,
        "gates": gates,
        "spells": catalogue.spells,
        "items": catalogue.items,
        "skills": catalogue.skills,
        "quests": catalogue.quests,
        "monsters": catalogue.monsters,
        "hearths": catalogue.hearths,
        "zones": catalogue.zones,
        "places": catalogue.places,
        "townsfolk": catalogue.townsfolk,
        "origins": catalogue.origins,
        "landscape": grounds.fingerprint().to_string(),
    });
    name_the_island(&mut listing);
    listing
}

/// The main space has no id of its own, and files call it `island`.
fn name_the_island(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            if let Some(space) = fields.get_mut("space").filter(|it| *it == "") {
                *space = ISLAND.into();
            }
            fields.values_mut().for_each(name_the_island);
        }
        Value::Array(items) => items.iter_mut().for_each(name_the_island),
        _ => (),
    }
}

/// A line for each entry, with what a designer most often wants to see of it.
pub(super) fn tabulate(catalogue: &Value) -> String {
    let mut text = String::new();
    let kinds = catalogue.as_object().into_iter().flatten();
    for (kind, entries) in kinds.filter_map(|(kind, entries)| Some((kind, entries.as_object()?))) {
        _ = writeln!(text, "{kind} ({})", entries.len());
        for (id, entry) in entries {
            let line = format!(
                "  {id:<20} {:<24} {}",
                entry["name"].as_str().unwrap_or_default(),
                details(entry)
            );
            _ = writeln!(text, "{}", line.trim_end());
        }
    }
    text + "landscape " + catalogue["landscape"].as_str().unwrap_or_default()
}

fn details(entry: &Value) -> String {
    let stance = ["arrival", "at"].into_iter().find_map(|key| entry.get(key)).unwrap_or(entry);
    let position = [0, 1, 2].map(|axis| stance["position"][axis].as_f64());
    let requirements =
        entry["requirements"].as_array().into_iter().flatten().chain([&entry["level"]]);
    let requirements = requirements.filter_map(|requirement| requirement["text"].as_str());
    let runes = ["runes", "toll"].into_iter().filter_map(|key| entry[key].as_object()).flatten();

    let mut details = Vec::new();
    let networks =
        entry["networks"].as_array().map_or(std::slice::from_ref(&entry["network"]), Vec::as_slice);
    details.extend(networks.iter().filter_map(Value::as_str).map(String::from));
    let leads_to = entry["destination"].as_str().or(entry["teleport"]["destination"].as_str());
    details.extend(leads_to.map(|destination| format!("to {destination}")));
    details.extend(entry["scatter"].as_f64().map(|metres| format!("within {metres} m")));
    details.extend(entry["lock_radius"].as_f64().map(|metres| format!("locked for {metres} m")));
    details.extend(entry["world"].as_str().map(|world| format!("in the world {world}")));
    if let Some(item) = entry["fare"]["item"].as_str() {
        details
            .push(format!("{} {item} and {} a km", entry["fare"]["base"], entry["fare"]["per_km"]));
    }
    let space = stance["space"].as_str().or(entry["space"].as_str()).filter(|&it| it != ISLAND);
    details.extend(space.map(|space| format!("in {space}")));
    if let [Some(x), Some(y), Some(z)] = position {
        details.push(format!("at ({x:.1}, {y:.1}, {z:.1})"));
    }
    details.extend(stance["facing"].as_f64().map(|degrees| format!("facing {degrees:.0}")));
    details.extend(requirements.map(String::from));
    details.extend(runes.map(|(rune, count)| format!("{count} {rune}")));
    details.join(", ")
}

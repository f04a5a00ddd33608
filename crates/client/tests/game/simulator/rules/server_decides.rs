//! A teleport starts only when the server's own state allows it, and nothing else moves a character
//! faster than it runs.

use farstep_shared::{
    game::world::RUN_SPEED,
    teleport::{Arrival, Atlas, Journey, RouteId, TeleportRequest},
};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, STEP},
    simulator::moment::*,
};

#[derive(Default)]
pub struct Checker;

/// Where a request should lead, or the word for why not.
pub fn ruling(
    request: &TeleportRequest,
    character: &Character,
    atlas: &Atlas,
) -> Result<Arrival, &'static str> {
    let (catalogue, sheet, here) =
        (&CONTENT.catalogue, &character.sheet, character.stance.position);
    let (spell, station, destination) = match request {
        TeleportRequest::Spell(id) => {
            let spell = catalogue.spells.get(id);
            (spell, None, spell.map(|spell| &atlas.destinations[&spell.destination]))
        }
        TeleportRequest::Station { station, destination } => {
            let station = atlas.stations.iter().find(|known| known.id == *station);
            let network = station.map(|station| station.network.clone());
            (
                None,
                station,
                atlas
                    .destinations
                    .get(destination)
                    .filter(|place| network.is_some() && place.network == network),
            )
        }
        _ => (None, None, None),
    };
    let is_home = *request == TeleportRequest::Home;
    let mut requirements = destination
        .iter()
        .flat_map(|place| &place.requirements)
        .chain(spell.map(|spell| &spell.level));
    let objections = [
        ("dead", character.health == 0),
        ("busy", character.journey.is_some()),
        ("cooldown", is_home && !character.cooldown.is_zero()),
        ("in_combat", character.afflictions.in_combat() && request.route() != RouteId::SPELL),
        ("teleblocked", !character.afflictions.teleblock.is_zero()),
        ("restricted_zone", catalogue.zone_at(here).is_some()),
        ("unknown", !is_home && destination.is_none()),
        ("out_of_range", station.is_some_and(|station| station.position.distance(here) > 4.0)),
        ("requirements", requirements.any(|wanted| !sheet.meets(wanted, catalogue))),
        (
            "cost",
            spell
                .iter()
                .flat_map(|spell| &spell.runes)
                .any(|(rune, &count)| sheet.count(rune.as_str()) < count),
        ),
    ];
    match objections.into_iter().find(|(_, holds)| *holds) {
        Some((word, _)) => Err(word),
        None => Ok(destination.map_or(catalogue.origins.home, |place| place.arrival)),
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let mut due = None;
        for Entry { who, fact, state } in &scene.now.entries {
            let name = NAMES[*who];
            match (fact, due.take()) {
                (Fact::Asked(request), _) => due = Some(ruling(request, state, &scene.now.atlas)),
                (Fact::Started(route), Some(due)) => {
                    let arrival = state.journey.as_ref().map(Journey::arrival);
                    require!(
                        arrival == due.ok(),
                        "{name}'s {route} started for {arrival:?}, and the ruling is {due:?}"
                    );
                }
                (Fact::Started(route), None) => {
                    let has_cause = (*route == RouteId::RESPAWN && state.health == 0)
                        || (*route == RouteId::FORCED && scene.operated(*who, Operation::Place))
                        || (*route == RouteId::STATION && scene.operated(*who, Operation::Send));
                    require!(has_cause, "{name}'s {route} started with nobody asking");
                }
                _ => (),
            }
        }
        for (who, before, now) in
            scene.characters().filter(|&(who, ..)| !scene.moved(who) && !scene.reloaded())
        {
            let distance = before.place().distance(now.place());
            // Sliding round a corner can add a little to a stride.
            require!(
                distance <= 2.0 * RUN_SPEED * STEP.as_secs_f32(),
                "{} jumped {distance} m",
                NAMES[who]
            );
        }
        Ok(())
    }
}

//! The words for the rules that a spell, a gate or a zone has of its own.

use farstep_shared::{
    game::{
        catalogue::{Catalogue, Spell, Zone},
        duration,
        language::tr,
    },
    teleport::Gate,
};

/// A line for its cast and one for its cooldown, where it has them.
pub(super) fn spell_timings(spell: &Spell) -> impl Iterator<Item = String> {
    let time = |length: std::time::Duration| (!length.is_zero()).then(|| duration::words(length));
    let cast = time(spell.cast).map(|time| tr!("rules-spell-cast", time));
    cast.into_iter().chain(time(spell.cooldown).map(|time| tr!("rules-spell-cooldown", time)))
}

/// What goes under a gate's name, with a line break before it: that it is closed, or else its toll.
pub(super) fn gate_terms(gate: &Gate, catalogue: &Catalogue) -> String {
    let (calendar, toll) = (&catalogue.calendar, catalogue.toll(&gate.id));
    let closed = calendar.seasons.get(&gate.destination).filter(|it| !it.includes(calendar.now));
    let terms = match closed {
        Some(season) => tr!("rules-gate-closed", dates = season.words()),
        None if toll.is_empty() => return String::new(),
        None => tr!("rules-gate-toll", toll = catalogue.describe(toll).join(", ")),
    };
    format!("\n{terms}")
}

/// For a zone whose `bars` keep some routes from leaving it.
pub(super) fn barred_ways_out(zone: &Zone) -> Option<String> {
    let leaving = zone.bars.as_ref()?.leaving.iter();
    let routes: Vec<_> = leaving.map(|it| tr!("rules-route", route = it.as_str())).collect();
    (!routes.is_empty())
        .then(|| tr!("rules-zone-bars", zone = zone.name, routes = routes.join(", ")))
}

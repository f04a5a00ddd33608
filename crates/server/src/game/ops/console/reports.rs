//! The commands that only look.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::game::spaces;
use farstep_shared::teleport::Space;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Afflictions, Health},
        console::{self, Answer},
        duration::millis,
        name::PlayerName,
        sheet::Sheet,
    },
    teleport::{Cooldowns, Destination, Journey, NetworkId, Phase, Registry, RouteId},
};
use serde_json::json;

use super::lists;
use crate::{
    game::play::{
        account::Account,
        admin_actions::AdminActions,
        chat::Mute,
        parties::Parties,
        roster::{Played, Roster},
    },
    teleport::Owner,
};

/// The players who are online in this world.
pub(super) fn players(world: &World) -> Vec<PlayerName> {
    let characters = world.resource::<Roster>().characters().map(|entity| world.entity(entity));
    let online = characters.filter(EntityRef::contains::<Owner>);
    online.filter_map(|it| Some(it.get::<Account>()?.name.clone())).collect()
}

pub(super) fn status(world: &World, character: Entity) -> Answer {
    let character = world.entity(character);
    let here = world.resource::<Registry>().world().filter(|_| character.contains::<Played>());
    let (account, transform, health, afflictions, cooldowns, sheet, journey) =
        character.components::<(
            &Account,
            &Transform,
            &Health,
            &Afflictions,
            &Cooldowns,
            &Sheet,
            Option<&Journey>,
        )>();
    let levels: BTreeMap<_, _> =
        sheet.skills.iter().map(|(id, experience)| (id, experience.level())).collect();
    let party = world.resource::<Parties>().of(&account.name.key());
    let party =
        party.map(|(_, party)| json!({ "leader": party.leader(), "members": party.members }));
    Answer::listing(json!({
        "name": account.name,
        "online": character.contains::<Owner>(),
        "world": here,
        "banned": account.ban.is_some(),
        "ban": account.ban.as_ref().map(lists::ban_fields),
        "formerly": world.resource::<AdminActions>().former_names(&account.name),
        "space": spaces::word(character.components::<&Space>()),
        "position": console::position(transform.translation),
        "health": health.current,
        "in_combat": afflictions.in_combat(),
        "phase": Phase::word(journey.map(Journey::phase)),
        "cooldown_ms": millis(cooldowns.remaining(&RouteId::HOME)),
        "teleblock_ms": millis(afflictions.teleblock),
        "items": sheet.items,
        "equipped": sheet.equipped,
        "skills": levels,
        "experience": sheet.skills,
        "quests": sheet.quests,
        "home": sheet.home,
        "marks": console::marks(&sheet.marks),
        "return": sheet.return_point.as_ref().map(|point| console::position(point.position)),
        "discovered": sheet.discovered,
        "ignored": sheet.ignored,
        "party": party,
        "muted": character.get::<Mute>().is_some_and(|mute| *mute != Mute::Off),
    }))
}

pub(super) fn network(world: &World, character: Entity, network: &NetworkId) -> Answer {
    let (sheet, catalogue) =
        (world.entity(character).components::<&Sheet>(), world.resource::<Catalogue>());
    let row = |(id, destination): (_, &Destination)| {
        let unmet =
            destination.requirements.iter().filter(|wanted| !sheet.meets(wanted, catalogue));
        let unmet: Vec<_> = unmet.map(|wanted| wanted.text.as_str()).collect();
        let verdict =
            if unmet.is_empty() { "met".into() } else { format!("unmet: {}", unmet.join(", ")) };
        let fields =
            json!({ "id": id, "name": destination.name, "met": unmet.is_empty(), "unmet": unmet });
        (format!("{id:<20} {:<24} {verdict}", destination.name), fields)
    };
    let (words, rows): (Vec<_>, Vec<_>) =
        world.resource::<Registry>().destinations_of(network).map(row).unzip();
    Answer::new(words.join("\n"), json!({ "destinations": rows }))
}

//! The commands that show one character as it is.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Afflictions, Health},
        console::{self, Answer},
        duration::millis,
        name::PlayerName,
        sheet::Sheet,
        spaces,
    },
    teleport::{Cooldowns, Destination, Journey, NetworkId, Phase, Registry, RouteId, Space},
};
use serde_json::json;

use super::{authority, lists, queue::Reply};
use crate::{
    game::{
        play::{
            account::Account, admin_actions::AdminActions, chat::Mute, parties::Parties,
            roster::Played,
        },
        store::{Store, pruning::HistoryLife},
    },
    teleport::Owner,
};

/// The most names that are listed for one address.
const MOST_NEIGHBOURS: usize = 100;

/// A moderator is not shown the address of anyone whose role is as high.
pub(super) fn status(world: &mut World, character: Entity, reply: Reply) {
    let mut fields = fields(world, character);
    let Account { name, last_address, .. } = Account::of(world, character).clone();
    let address = last_address.filter(|_| authority::check_rank(world, &reply.by, &name).is_ok());
    (fields["last_address"], fields["same_address"]) = (json!(address), json!([]));
    let Some(address) = address else { return reply.send(Ok(Answer::listing(fields))) };

    let mut accounts = world.query::<&Account>();
    let present = accounts.iter(world).filter(|it| it.last_address == Some(address));
    let mut names: Vec<_> = present.map(|it| it.name.clone()).collect();
    let (archive, since) = (world.resource::<Store>().archive(), HistoryLife::horizon(world));
    let work = move || archive.logged_in_from(address, since, MOST_NEIGHBOURS + 1);
    world.resource_mut::<Store>().job(work, move |world, saved| {
        names.extend(saved.iter().flatten().cloned());
        names.retain(|it| *it != name && authority::check_rank(world, &reply.by, it).is_ok());
        names.sort_by_cached_key(PlayerName::key);
        names.dedup();
        names.truncate(MOST_NEIGHBOURS);
        fields["same_address"] = json!(names);
        reply.send(Ok(match saved {
            Ok(_) => Answer::listing(fields),
            Err(why) => Answer::listing(fields)
                .with_warning(format!("same_address has only this world's players: {why}")),
        }));
    });
}

fn fields(world: &World, character: Entity) -> serde_json::Value {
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
    json!({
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
        "role": authority::role(world, &account.name),
    })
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

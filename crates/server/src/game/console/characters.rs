//! The commands that act on one character. One that is offline is fetched for the occasion.

use std::{borrow::Borrow, collections::BTreeMap};

use bevy::{ecs::component::Mutable, prelude::*};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::Health,
        console::{self, Answer},
        content::nearest,
        duration::{self, millis},
        net::Afflictions,
        sheet::{QuestStage, Sheet},
        skills::Level,
        world::Ground,
    },
    teleport::{
        Arrival, Cooldowns, Destination, Journey, NetworkId, Phase, Refusal, Registry, RouteId,
    },
};
use serde_json::json;

use super::{Reply, commands::CharacterCommand};
use crate::{
    game::{
        account::Account,
        combat::{self, Blow},
        net::{Dismiss, Dismissal},
        roster::{self, Played},
        saving::SaveNow,
    },
    teleport::{Owner, Target, TeleportControl},
};

/// An operator may point at the middle of a house, so `place` looks farther than other arrivals.
const PLACING_RADIUS: f32 = 16.0;

pub(super) fn carry_out(world: &mut World, command: CharacterCommand, reply: Reply) {
    let name = command.name().clone();
    roster::claim(world, &name.clone(), move |world, found| {
        let found = found.map_err(|why| format!("cannot read the save of {name}: {why}"));
        let found =
            found.and_then(|found| found.ok_or_else(|| format!("there is no character {name}")));
        reply.send(found.and_then(|character| {
            let reads = matches!(
                command,
                CharacterCommand::Status { .. } | CharacterCommand::Network { .. }
            );
            let description = format!("{command:?}");
            let answer = apply(world, character, command)?;
            world.flush();
            if !reads {
                info!(command = description, "operator");
                world.trigger(SaveNow(character));
            }
            Ok(answer)
        }));
    });
}

fn apply(world: &mut World, entity: Entity, command: CharacterCommand) -> Result<Answer, String> {
    use CharacterCommand::*;
    let catalogue = world.resource::<Catalogue>();
    let atlas = world.resource::<Registry>().atlas();
    match command {
        Status { .. } => return Ok(status(world.entity(entity))),
        Network { network, .. } => {
            return Ok(list_network(world, entity, &known("network", &network, &atlas.networks)?));
        }
        Place { x, z, .. } => {
            let ground = world.resource::<Ground>();
            let point = ground.top(Vec2::new(x, z)).unwrap_or(Vec3::new(x, 0.0, z));
            let position = ground
                .nearest_footing(point, PLACING_RADIUS)
                .map_err(|unfit| format!("that point is {unfit}"))?;
            let arrival =
                Arrival { position, ..world.entity(entity).components::<&Transform>().into() };
            world.force_teleport(entity, &RouteId::FORCED, arrival).map_err(refused)?;
        }
        Send { destination, .. } => {
            let target =
                Target::Destination(known("destination", &destination, &atlas.destinations)?);
            in_the_world(world, entity)?;
            world.start_teleport(entity, &RouteId::STATION, target).map_err(refused)?;
        }
        Give { item, count, .. } => {
            let item = known("item", &item, &catalogue.items)?;
            edit(world, entity, |sheet: &mut Sheet| sheet.give(&item, count));
        }
        Take { item, count, .. } => {
            // What the catalogue has dropped can still be taken away.
            let held = &world.entity(entity).components::<&Sheet>().items;
            let item =
                known("item", &item, held).or_else(|_| known("item", &item, &catalogue.items))?;
            edit(world, entity, |sheet: &mut Sheet| sheet.take(&item, count));
        }
        Skill { skill, level, .. } => {
            let skill = known("skill", &skill, &catalogue.skills)?;
            edit(world, entity, |sheet: &mut Sheet| {
                sheet.skills.insert(skill, Level(level).threshold())
            });
        }
        Quest { quest, .. } => {
            let quest = known("quest", &quest, &catalogue.quests)?;
            edit(world, entity, |sheet: &mut Sheet| sheet.quests.insert(quest, QuestStage::Done));
        }
        Damage { amount, name } => {
            alive(world, entity)?;
            if combat::is_protected(world.get(entity)) {
                return Ok(Answer::new(
                    format!("{name} has just arrived, and is unharmed."),
                    json!({ "protected": true }),
                ));
            }
            world.trigger(Blow { entity, damage: amount.try_into().unwrap_or(u16::MAX) });
        }
        Kill { .. } => {
            alive(world, entity)?;
            world.trigger(Blow { entity, damage: u16::MAX });
        }
        Teleblock { duration, name } => {
            let duration = duration::parse(&duration.join(" ")).map_err(|why| why.to_string())?;
            if world.entity(entity).components::<&Health>().is_dead() {
                return Err(format!("{name} is dead"));
            }
            world.trigger(combat::Teleblock { entity, duration });
        }
        Cancel { .. } => world.cancel_teleport(entity).map_err(|why| why.to_string())?,
        Kick { name } => {
            if !dismiss(world, entity, Dismissal::Kicked) {
                return Err(format!("{name} is not online"));
            }
        }
        Ban { .. } => {
            edit(world, entity, |account: &mut Account| account.banned = true);
            dismiss(world, entity, Dismissal::Banned);
        }
        Unban { .. } => _ = edit(world, entity, |account: &mut Account| account.banned = false),
        ResetKey { name } => {
            let code = edit(world, entity, Account::reset_key)
                .transpose()
                .map_err(|why| why.to_string())?;
            let code = code.unwrap_or_default();
            dismiss(world, entity, Dismissal::KeyReset);
            let words =
                format!("{name} can claim the character once, with: farstep --claim {code}");
            return Ok(Answer::new(words, json!({ "code": code })));
        }
    }
    Ok(Answer::words("Done."))
}

fn status(character: EntityRef) -> Answer {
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
    Answer::listing(json!({
        "name": account.name,
        "online": character.contains::<Owner>(),
        "banned": account.banned,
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
    }))
}

fn list_network(world: &World, character: Entity, network: &NetworkId) -> Answer {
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

/// The id, if the content has it.
fn known<Id: Borrow<str> + Ord + Clone, T>(
    noun: &str,
    id: &str,
    all: &BTreeMap<Id, T>,
) -> Result<Id, String> {
    all.get_key_value(id).map(|(id, _)| id.clone()).ok_or_else(|| {
        let near = nearest(id, all.keys().map(Borrow::borrow));
        format!(
            "unknown {noun} {id:?}{}",
            near.map(|near| format!("; did you mean {near}?")).unwrap_or_default()
        )
    })
}

fn edit<C: Component<Mutability = Mutable>, T>(
    world: &mut World,
    character: Entity,
    change: impl FnOnce(&mut C) -> T,
) -> Option<T> {
    world.get_mut::<C>(character).map(|mut component| change(&mut component))
}

fn in_the_world(world: &World, character: Entity) -> Result<(), String> {
    world
        .get::<Played>(character)
        .map(drop)
        .ok_or_else(|| "the character is not in the world".into())
}

fn alive(world: &World, character: Entity) -> Result<(), String> {
    in_the_world(world, character)?;
    let dead = world.entity(character).components::<&Health>().is_dead();
    if dead { Err("the character is dead".into()) } else { Ok(()) }
}

/// Returns whether anyone was playing the character.
fn dismiss(world: &mut World, character: Entity, why: Dismissal) -> bool {
    let client = world.get::<Owner>(character).and_then(|owner| owner.0.entity());
    client.map(|entity| world.trigger(Dismiss { entity, why })).is_some()
}

fn refused(refusal: Refusal) -> String {
    format!("refused ({}): {refusal}", refusal.word())
}

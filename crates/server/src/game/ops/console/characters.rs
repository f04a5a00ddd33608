//! The commands that act on one character. One that is offline is fetched for the occasion.

use std::{borrow::Borrow, collections::BTreeMap};

use bevy::{ecs::component::Mutable, prelude::*};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::Health,
        chat::Voice,
        console::Answer,
        duration,
        sheet::{QuestStage, Sheet},
        skills::Level,
        spaces,
        text::nearest,
        world::Grounds,
    },
    teleport::{Arrival, Registry, Route, RouteId, Routes, Space, WorldId},
};
use serde_json::json;

use super::{
    access::{self, dismiss},
    error::CommandError,
    forwarding, history, lists, moderators, names,
    queue::Reply,
    status,
};
use crate::{
    game::{
        net::dismissal::Dismissal,
        ops::commands::{CharacterCommand, length_of},
        play::{
            account::Account,
            admin_actions::AdminActions,
            chat,
            claim::{self, ClaimReason},
            combat::{self, Blow},
            copies::entry,
            happenings::{Happened, Happening},
            notices::Notify,
            roster::Played,
        },
        realm::{post::Subject, reservations},
        store::{Store, deleting::Doomed, saving::SaveNow},
    },
    teleport::{Target, TeleportControl},
};

/// An operator may point at the middle of a house, so `place` looks farther than other arrivals.
const PLACING_RADIUS: f32 = 16.0;

pub(super) fn carry_out(world: &mut World, command: CharacterCommand, reply: Reply) {
    let name = command.name().clone();
    let is_reading = command.only_reads() || matches!(command, CharacterCommand::Tell { .. });
    let reason = if is_reading { ClaimReason::Reading } else { ClaimReason::Editing };
    claim::claim(world, &name.clone(), reason, move |world, found| match found {
        Ok(Some(character)) => match crossing_of(world, &command) {
            Some((to, route)) => {
                reservations::when_known(world, character, to, route, move |world, _| {
                    finish(world, character, command, reply)
                })
            }
            None => finish(world, character, command, reply),
        },
        Ok(None) => match world.resource::<AdminActions>().successor(&name.key()) {
            Some(new) => reply.send(Err(CommandError::Renamed(name, new.clone()))),
            None if matches!(command, CharacterCommand::Unban { .. }) => {
                access::unban_name(world, name, reply);
            }
            None if matches!(command, CharacterCommand::Delete { .. })
                && world.resource::<AdminActions>().is_unerased(&name) =>
            {
                names::erase(world, name, Doomed::Gone, reply);
            }
            None => match command {
                CharacterCommand::Ban { terms, reserve: true, .. } => {
                    access::ban_name(world, name, terms, reply)
                }
                CharacterCommand::Ban { .. } => reply.send(Err(CommandError::NobodyToBan(name))),
                _ => reply.send(Err(CommandError::NoCharacter(name))),
            },
        },
        Err(why)
            if matches!(command, CharacterCommand::Delete { .. }) && access::is_damage(&why) =>
        {
            names::erase(world, name, Doomed::Damaged, reply);
        }
        Err(why) => {
            let (line, hops) = (reply.line.clone(), reply.hops + 1);
            let subject = match reply.by.player() {
                Some(by) => Subject::CommandBy(line, hops, by.clone()),
                None => Subject::Command(line, hops),
            };
            forwarding::pass_on(world, name, why, subject, reply);
        }
    });
}

/// The world that a command sends its character to, and the route, if that is another world.
fn crossing_of(world: &World, command: &CharacterCommand) -> Option<(WorldId, Route)> {
    let CharacterCommand::Send { destination, .. } = command else { return None };
    let id = world.resource::<Catalogue>().former.destinations.today(destination.as_str().into());
    let to = world.resource::<Registry>().crossing_to(&id)?;
    Some((to.clone(), world.resource::<Routes>().get(&RouteId::STATION)?.clone()))
}

fn finish(world: &mut World, character: Entity, command: CharacterCommand, reply: Reply) {
    if world.get_entity(character).is_err() {
        return reply.send(Err(CommandError::NotInTheWorld));
    }
    match command {
        CharacterCommand::Rename { new, .. } => return names::rename(world, character, new, reply),
        CharacterCommand::Delete { .. } => return names::delete(world, character, reply),
        CharacterCommand::Status { .. } => return status::status(world, character, reply),
        CharacterCommand::History { since, until, .. } => {
            return match length_of(&since).and_then(|since| Ok([since, length_of(&until)?])) {
                Ok(ages) => history::list(world, character, ages, reply),
                Err(why) => reply.send(Err(why.into())),
            };
        }
        CharacterCommand::Tell { name, text } => {
            let is_heard =
                chat::deliver(world, character, Voice::Tell(reply.by.player().cloned()), &text);
            return reply.send(
                is_heard.then(|| Answer::words("Told.")).ok_or(CommandError::NotOnline(name)),
            );
        }
        _ => (),
    }
    let (reads, line) = (command.only_reads(), reply.line.trim().to_owned());
    let happening = match command.is_sanction() {
        true => Happening::Sanction { command: line },
        false => Happening::Command { command: line },
    };
    let happened = Happened { entity: character, happening, by: reply.by.clone() };
    if let CharacterCommand::Role { role, .. } = command {
        let name = Account::of(world, character).name.clone();
        world.trigger(happened);
        world.trigger(SaveNow(character));
        return moderators::set_role(world, name, role.into(), reply);
    }
    let outcome = apply(world, character, command).map(|answer| {
        if reads {
            return answer;
        }
        world.trigger(happened);
        world.flush();
        world.trigger(SaveNow(character));
        match world.resource::<Store>().backlog().failure() {
            Some(cause) => answer.with_warning(format!("this is not saved yet: {cause}")),
            None => answer,
        }
    });
    reply.send(outcome);
}

fn apply(
    world: &mut World,
    entity: Entity,
    command: CharacterCommand,
) -> Result<Answer, CommandError> {
    use CharacterCommand::*;
    let catalogue = world.resource::<Catalogue>();
    let atlas = world.resource::<Registry>().atlas();
    match command {
        Network { network, .. } => {
            return Ok(status::network(
                world,
                entity,
                &known("network", &network, &atlas.networks)?,
            ));
        }
        Place { x, z, space, .. } => {
            let space = match space.as_deref().map(spaces::named).filter(|it| !it.is_main()) {
                Some(named) => Space::new(known("space", named.id.as_str(), &catalogue.spaces)?),
                None => Space::MAIN,
            };
            let ground = world.resource::<Grounds>().of(&space);
            let point = ground.top(Vec2::new(x, z)).unwrap_or(Vec3::new(x, 0.0, z));
            let position = ground.nearest_footing(point, PLACING_RADIUS)?;
            let arrival =
                Arrival { position, ..world.entity(entity).components::<&Transform>().into() };
            let space = entry::open_own(world, entity, space);
            world.force_teleport(entity, &RouteId::FORCED, arrival.in_space(space))?;
            let words = format!("Placed at {:.1} {:.1}.", position.x, position.z);
            return Ok(Answer::words(words));
        }
        Send { destination, .. } => {
            let id = catalogue.former.destinations.today(destination.as_str().into());
            let id = known("destination", id.as_str(), &atlas.destinations)?;
            let (space, target) = (atlas.destinations[&id].space.clone(), Target::Destination(id));
            in_the_world(world, entity)?;
            entry::open_own(world, entity, space);
            world.start_teleport(entity, &RouteId::STATION, target)?;
        }
        Give { item, count, .. } => {
            let item = catalogue.former.items.today(item.as_str().into());
            let item = known("item", item.as_str(), &catalogue.items)?;
            let given = edit(world, entity, |sheet: &mut Sheet| sheet.give(&item, count));
            return Ok(counted("given", given.unwrap_or(0), count, "no more fits"));
        }
        Take { item, count, .. } => {
            // What the catalogue has dropped can still be taken away.
            let held = &world.entity(entity).components::<&Sheet>().items;
            let today = catalogue.former.items.today(item.as_str().into());
            let item = known("item", &item, held)
                .or_else(|_| known("item", today.as_str(), &catalogue.items))?;
            let taken = edit(world, entity, |sheet: &mut Sheet| sheet.take(&item, count));
            return Ok(counted("taken", taken.unwrap_or(0), count, "no more was held"));
        }
        Skill { skill, level, .. } => {
            let skill = catalogue.former.skills.today(skill.as_str().into());
            let skill = known("skill", skill.as_str(), &catalogue.skills)?;
            edit(world, entity, |sheet: &mut Sheet| {
                sheet.skills.insert(skill, Level(level).threshold())
            });
        }
        Quest { quest, .. } => {
            let quest = catalogue.former.quests.today(quest.as_str().into());
            let quest = known("quest", quest.as_str(), &catalogue.quests)?;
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
        Teleblock { duration, .. } => {
            let duration = duration::parse(&duration.join(" "))?;
            if world.entity(entity).components::<&Health>().is_dead() {
                return Err(CommandError::Dead);
            }
            world.trigger(combat::Teleblock { entity, duration });
        }
        Cancel { .. } => world.cancel_teleport(entity)?,
        Mute { duration, reason, replace, .. } => {
            let (length, reason) = (length_of(&duration)?, reason.speech()?);
            match *world.entity(entity).components::<&chat::Mute>() {
                _ if replace => (),
                chat::Mute::Off => (),
                chat::Mute::For(left) => access::check_not_shorter("mute", length, Some(left))?,
                chat::Mute::UntilLifted => access::check_not_shorter("mute", length, None)?,
            }
            edit(world, entity, |account: &mut Account| account.mute_reason = reason);
            mute(world, entity, length.map_or(chat::Mute::UntilLifted, chat::Mute::For));
        }
        Unmute { name } => {
            if !mute(world, entity, chat::Mute::Off) {
                return Ok(Answer::words(format!("{name} was not muted.")));
            }
        }
        Kick { name, reason } => {
            if !dismiss(world, entity, Dismissal::Kicked(reason.speech()?)) {
                return Err(CommandError::NotOnline(name));
            }
        }
        Ban { terms, .. } => {
            let Account { name, ban, .. } = Account::of(world, entity).clone();
            let ban = access::ban_with(terms, ban)?;
            edit(world, entity, |account: &mut Account| account.ban = Some(ban.clone()));
            let answer = Answer::new(format!("{name} is banned{ban}"), lists::ban_fields(&ban));
            dismiss(world, entity, Dismissal::Banned(ban));
            return Ok(answer);
        }
        Unban { name } => {
            if edit(world, entity, |account: &mut Account| account.ban.take()).flatten().is_none() {
                return Ok(Answer::words(format!("{name} was not banned.")));
            }
        }
        Rename { .. }
        | Delete { .. }
        | Status { .. }
        | History { .. }
        | Rollback { .. }
        | Role { .. }
        | Tell { .. } => (),
        ResetKey { name } => {
            let code = edit(world, entity, Account::reset_key)
                .transpose()
                .map_err(CommandError::NoRandomness)?;
            let code = code.unwrap_or_default();
            dismiss(world, entity, Dismissal::KeyReset);
            let words =
                format!("{name} can claim the character once, with: farstep --claim {code}");
            return Ok(Answer::new(words, json!({ "code": code })));
        }
    }
    Ok(Answer::words("Done."))
}

/// Returns whether that is a change.
fn mute(world: &mut World, entity: Entity, mute: chat::Mute) -> bool {
    let mute = mute.after(default());
    let is_change = edit(world, entity, |own| std::mem::replace(own, mute)) != Some(mute);
    if is_change {
        let reason = Account::of(world, entity).mute_reason.clone();
        world.trigger(Notify { entity, notice: mute.notice(reason) });
    }
    is_change
}

/// The answer to `give` or `take`, which says if it fell short.
fn counted(verb: &str, done: u32, asked: u32, shortfall: &str) -> Answer {
    let words = if done == asked {
        "Done.".into()
    } else {
        format!("Only {done} of {asked} {verb}: {shortfall}.")
    };
    Answer::new(words, json!({ verb: done }))
}

/// The id, if the content has it.
fn known<Id: Borrow<str> + Ord + Clone, T>(
    noun: &'static str,
    id: &str,
    all: &BTreeMap<Id, T>,
) -> Result<Id, CommandError> {
    all.get_key_value(id).map(|(id, _)| id.clone()).ok_or_else(|| {
        let near = nearest(id, all.keys().map(Borrow::borrow));
        CommandError::UnknownId { noun, id: id.into(), near: near.map(String::from) }
    })
}

fn edit<C: Component<Mutability = Mutable>, T>(
    world: &mut World,
    character: Entity,
    change: impl FnOnce(&mut C) -> T,
) -> Option<T> {
    world.get_mut::<C>(character).map(|mut component| change(&mut component))
}

fn in_the_world(world: &World, character: Entity) -> Result<(), CommandError> {
    world.get::<Played>(character).map(drop).ok_or(CommandError::NotInTheWorld)
}

fn alive(world: &World, character: Entity) -> Result<(), CommandError> {
    in_the_world(world, character)?;
    let dead = world.entity(character).components::<&Health>().is_dead();
    if dead { Err(CommandError::Dead) } else { Ok(()) }
}

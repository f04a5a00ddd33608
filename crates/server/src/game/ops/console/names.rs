//! Renaming and deleting. The character leaves the world first, and the store does the rest in one
//! transaction, while whoever asks for either name waits.

use bevy::prelude::*;
use farstep_shared::game::{console::Answer, name::PlayerName};
use serde_json::json;

use super::{access::dismiss, error::CommandError, queue::Reply};
use crate::{
    game::{
        net::dismissal::Dismissal,
        play::{
            account::Account,
            admin_actions::{AdminAction, AdminActions},
            claim,
            happenings::{Happened, Happening},
            names::{self, Names},
            roster::Played,
        },
        store::{
            ActionError, Store, admin_log,
            deleting::{self, Doomed},
            saving::SaveNow,
        },
    },
    teleport::TeleportControl,
};

pub(super) fn rename(world: &mut World, character: Entity, new: PlayerName, reply: Reply) {
    let old = Account::of(world, character).name.clone();
    if let Err(why) = check_new_name(world, &old, &new).and_then(|()| check_store(world)) {
        return reply.send(Err(why));
    }
    let happening = Happening::Command { command: reply.line.trim().into() };
    world.trigger(Happened { entity: character, happening, by: reply.by.clone() });
    world.trigger(SaveNow(character));
    dismiss(world, character, Dismissal::Renamed(new.clone()));
    let answer = Answer::new(format!("{old} is now {new}."), json!({ "old": old, "name": new }));
    let names = [old.key(), new.key()];
    names.iter().for_each(|name| claim::withhold(world, name, true));
    withdraw(world, character);
    admin_log::record_action(world, AdminAction::Rename { old, new }, move |world, made| {
        names.iter().for_each(|name| claim::withhold(world, name, false));
        reply.send(made.map(|()| answer).map_err(Into::into));
    });
}

pub(super) fn delete(world: &mut World, character: Entity, reply: Reply) {
    let name = Account::of(world, character).name.clone();
    let offline = world
        .get::<Played>(character)
        .map_or(Ok(()), |_| Err(CommandError::NotOffline(name.clone())));
    if let Err(why) = offline.and_then(|()| check_store(world)) {
        return reply.send(Err(why));
    }
    let ban = Account::of(world, character).ban.clone();
    erase(world, name, Doomed::Fetched(ban), reply);
    withdraw(world, character);
}

pub(super) fn erase(world: &mut World, name: PlayerName, doomed: Doomed, reply: Reply) {
    claim::withhold(world, &name.key(), true);
    deleting::delete(world, name.clone(), doomed, move |world, deleted| {
        claim::withhold(world, &name.key(), false);
        let ban =
            world.resource::<AdminActions>().ban_of_name(&name, world.resource::<Time>().elapsed());
        let words = match &ban {
            Some(ban) => format!("{name} is deleted. The name stays banned{ban}"),
            None => format!("{name} is deleted."),
        };
        let answer = Answer::new(words, json!({ "name": name, "banned": ban.is_some() }));
        reply.send(match deleted {
            Ok(Ok(())) => Ok(answer),
            Ok(Err(why)) => {
                Ok(answer.with_warning(format!("the disk may still have its bytes: {why}")))
            }
            Err(why) => Err(why.into()),
        });
    });
}

/// A realm's database looks again, among the characters that this world has never seen.
fn check_new_name(world: &World, old: &PlayerName, new: &PlayerName) -> Result<(), CommandError> {
    let (taken, own) = (world.resource::<Names>(), old.key());
    let heir = world.resource::<AdminActions>().successor(&new.key()).map(PlayerName::key);
    let is_respelt = new.key() == own;
    if new == old {
        Err(CommandError::SameName)
    } else if new.looks_like_a_flag() {
        Err(CommandError::NameLikeAFlag)
    } else if new.has_piled_accents() {
        Err(CommandError::PiledAccents)
    } else if world
        .resource::<AdminActions>()
        .ban_of_name(new, world.resource::<Time>().elapsed())
        .is_some()
    {
        Err(CommandError::BannedName(new.clone()))
    } else if names::look_alikes(world, new).iter().chain(&heir).any(|other| *other != own)
        || (!is_respelt && (taken.may_have(new) || claim::is_wanted(world, &new.key())))
    {
        Err(ActionError::NameTaken.into())
    } else {
        Ok(())
    }
}

fn check_store(world: &World) -> Result<(), CommandError> {
    world
        .resource::<Store>()
        .backlog()
        .failure()
        .map_or(Ok(()), |why| Err(ActionError::Store(why).into()))
}

fn withdraw(world: &mut World, character: Entity) {
    world.flush();
    world.settle_teleport(character);
    world.flush();
    world.despawn(character);
}

//! The commands that say who may come in.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{console::Answer, name::PlayerName};
use serde_json::json;

use super::{error::CommandError, lists, queue::Reply};
use crate::{
    game::{
        net::{
            admission::Admission,
            dismissal::{Dismiss, Dismissal},
        },
        ops::commands::{BanTerms, length_of},
        play::{
            account::one_time_code,
            admin_actions::{AdminAction, AdminActions},
            ban::Ban,
            claim::{self, ClaimReason, Unavailable},
        },
        store::{StoreError, admin_log},
    },
    teleport::Owner,
};

/// The ban that takes the place of any in force. One that extends another keeps its reason, unless it
/// has its own.
pub(super) fn ban_with(terms: BanTerms, in_force: Option<Ban>) -> Result<Ban, CommandError> {
    let left = length_of(&terms.length)?;
    if left.is_some_and(|left| left.is_zero()) {
        return Err(CommandError::NoTime);
    }
    let reason = terms.reason.speech()?;
    let Some(old) = in_force.filter(|_| !terms.replace) else { return Ok(Ban { left, reason }) };
    check_not_shorter("ban", left, old.left)?;
    Ok(Ban { left, reason: reason.or(old.reason) })
}

/// `new` and `old` are each the time left of a sanction, or `None` for one with no end.
pub(super) fn check_not_shorter(
    noun: &'static str,
    new: Option<Duration>,
    old: Option<Duration>,
) -> Result<(), CommandError> {
    let is_shorter = new.unwrap_or(Duration::MAX) < old.unwrap_or(Duration::MAX);
    if is_shorter { Err(CommandError::WouldShorten { noun, left: old }) } else { Ok(()) }
}

/// Returns whether anyone was playing the character.
pub(super) fn dismiss(world: &mut World, character: Entity, why: Dismissal) -> bool {
    let client = world.get::<Owner>(character).and_then(|owner| owner.0.entity());
    client.map(|entity| world.trigger(Dismiss { entity, why })).is_some()
}

pub(super) fn allow(world: &mut World, name: PlayerName, reply: Reply) {
    let asked = today(world, name.clone());
    claim::claim(world, &asked, ClaimReason::Reading, |world, found| {
        let is_new = match found {
            Ok(character) => character.is_none(),
            Err(Unavailable::Elsewhere(..)) => false,
            Err(why) if is_damage(&why) => false,
            Err(why) => return reply.send(Err(CommandError::Unavailable(name, why.into()))),
        };
        record_action(world, reply, move |world| {
            // Another world may have renamed it, unheard of here until now.
            if !is_new || world.resource::<AdminActions>().successor(&name.key()).is_some() {
                return Ok((
                    AdminAction::Allow(today(world, name)),
                    listed(world, Answer::words("Done.")),
                ));
            }
            let (code, digest) = one_time_code().map_err(CommandError::NoRandomness)?;
            let words = format!(
                "{name} is a new name. Its player claims it once, with: farstep --name {name} --claim {code}"
            );
            Ok((
                AdminAction::Invite(name, digest),
                listed(world, Answer::new(words, json!({ "code": code }))),
            ))
        });
    });
}

/// Whether a character is there, and cannot be read.
pub(super) fn is_damage(why: &Unavailable) -> bool {
    matches!(why, Unavailable::Unreadable(cause) if matches!(cause.downcast_ref(), Some(StoreError::Damaged(_))))
}

pub(super) fn registration(world: &mut World, is_open: bool, reply: Reply) {
    record_action(world, reply, move |world| {
        let is_overruled = is_open && !world.resource::<Admission>().new_characters;
        let warning = is_overruled
            .then(|| "it stays closed until the settings have new_characters = true".into());
        Ok((AdminAction::Registration(is_open), done(warning)))
    });
}

/// Bans a name that no character has.
pub(super) fn ban_name(world: &mut World, name: PlayerName, terms: BanTerms, reply: Reply) {
    record_action(world, reply, |world| {
        let now = world.resource::<Time>().elapsed();
        let ban = ban_with(terms, world.resource::<AdminActions>().ban_of_name(&name, now))?;
        let answer =
            Answer::new(format!("The name {name} is banned{ban}"), lists::ban_fields(&ban));
        Ok((AdminAction::BanName(name, ban), answer))
    });
}

/// Lifts a ban that has outlived its character.
pub(super) fn unban_name(world: &mut World, name: PlayerName, reply: Reply) {
    record_action(world, reply, |world| {
        match world
            .resource::<AdminActions>()
            .ban_of_name(&name, world.resource::<Time>().elapsed())
        {
            Some(_) => Ok((AdminAction::UnbanName(name), done(None))),
            None => Err(CommandError::NoCharacter(name)),
        }
    });
}

pub(super) fn disallow(world: &mut World, name: PlayerName, reply: Reply) {
    record_action(world, reply, |world| match today(world, name) {
        name if world.resource::<AdminActions>().allows(&name) => {
            Ok((AdminAction::Disallow(name), listed(world, Answer::words("Done."))))
        }
        name => Err(CommandError::NotAllowed(name)),
    });
}

fn today(world: &World, name: PlayerName) -> PlayerName {
    world.resource::<AdminActions>().today(&name).clone()
}

fn listed(world: &World, answer: Answer) -> Answer {
    match world.resource::<Admission>().allow_list {
        true => answer,
        false => answer.with_warning("anyone gets in until the settings have allow_list = true"),
    }
}

pub(super) fn done(warning: Option<String>) -> Answer {
    warning.into_iter().fold(Answer::words("Done."), Answer::with_warning)
}

/// `decide` sees every admin action that any world has made so far.
pub(super) fn record_action(
    world: &mut World,
    reply: Reply,
    decide: impl FnOnce(&World) -> Result<(AdminAction, Answer), CommandError> + Send + 'static,
) {
    admin_log::catch_up(world, |world, caught_up| {
        match caught_up.map_err(Into::into).and_then(|()| decide(world)) {
            Ok((it, answer)) => admin_log::record_action(world, it, |_, made| {
                reply.send(made.map(|()| answer).map_err(Into::into))
            }),
            Err(why) => reply.send(Err(why)),
        }
    });
}

//! Hands players' questions and reports to the server's console. A server in a page has none, and answers what it can.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{
    console::{Answer, ConsoleLine},
    moderation::{ModerationNews, Question, QuestionId, Report},
    name::PlayerName,
    protocol::{Notice, ServerMessage},
    recent::RecentSpeech,
};
use serde_json::json;

use super::{account::Account, notices::Unread, recent::Rate};

/// Each may be a request to a realm's database. This is more than speech and offers allow.
const LOOKUPS: Rate = Rate { most: 20, within: Duration::from_secs(10) };

/// Present if something observes [`Questioned`] and [`Reported`].
#[derive(Resource, Default)]
pub struct HasConsole;

/// Answer it once, with [`reply`].
#[derive(EntityEvent)]
pub struct Questioned {
    pub entity: Entity,
    pub id: QuestionId,
    pub question: Question,
}

/// The player that it is about may not exist.
#[derive(EntityEvent)]
pub struct Reported {
    pub entity: Entity,
    pub report: Report,
}

pub fn count_lookup(world: &mut World, character: Entity) -> Result<(), Notice> {
    let recent = world.get_mut::<RecentSpeech>(character);
    let counted = recent.map_or(Ok(()), |mut it| it.lookups.count(LOOKUPS.most, LOOKUPS.within));
    counted.map_err(Notice::TooManyLookups)
}

pub(super) fn ask(world: &mut World, entity: Entity, id: QuestionId, question: Question) {
    let outcome = match question {
        _ if count_lookup(world, entity).is_err() => {
            Err("too many commands at once; wait a few seconds")
        }
        _ if world.contains_resource::<HasConsole>() => {
            return world.trigger(Questioned { entity, id, question });
        }
        Question::Who => Ok(online(std::slice::from_ref(&Account::of(world, entity).name), 1)),
        Question::Command(_) => Err("a game in a page has no console"),
    };
    reply(world, entity, id, ConsoleLine::reply("", outcome));
}

/// The reply to [`Question::Who`]. There may be more players than are named.
pub fn online(names: &[PlayerName], count: usize) -> Answer {
    Answer::new("", json!({ "players": names, "count": count }))
}

pub fn reply(world: &mut World, character: Entity, id: QuestionId, reply: ConsoleLine) {
    if let Some(mut unread) = world.get_mut::<Unread>(character) {
        unread.0.push(ServerMessage::Reply(id, reply));
    }
}

/// One who is muted may still report.
pub(super) fn report(
    world: &mut World,
    entity: Entity,
    about: PlayerName,
    text: &str,
) -> Result<(), Notice> {
    let (from, text) =
        (Account::of(world, entity).name.clone(), text.parse().map_err(Notice::BadSpeech)?);
    if from.key() == about.key() {
        return Err(Notice::NotYourself);
    } else if !world.contains_resource::<HasConsole>() {
        return Err(Notice::Moderation(ModerationNews::ReportNotSaved));
    }
    count_lookup(world, entity)?;
    world.trigger(Reported { entity, report: Report { from, about, text } });
    Ok(())
}

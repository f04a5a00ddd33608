//! Answers what players ask from within the game: who is online, and the commands of those who have a role.

use std::{
    mem::take,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::game::{
    console::{Answer, ConsoleLine, Printer},
    moderation::{Question, QuestionId, Role},
    name::PlayerName,
};

use super::{authority, error::CommandError, everywhere, queue::Console};
use crate::game::play::{
    account::Account,
    happenings::Actor,
    questions::{self, HasConsole, Questioned},
    step::GameSystems,
};

/// How long one list of the players serves, so that other worlds are not asked for each question.
const FRESH: Duration = Duration::from_secs(1);
/// These keep a reply well within what a connection may have waiting.
const MOST_NAMES: usize = 1000;
const LONGEST_REPLY: usize = 48 << 10;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HasConsole>()
        .init_resource::<Online>()
        .init_resource::<Replies>()
        .add_observer(|asked: On<Questioned>, mut commands: Commands| {
            let (character, id, question) = (asked.entity, asked.id, asked.question.clone());
            commands.queue(move |world: &mut World| match question {
                Question::Who => list_online(world, character, id),
                Question::Command(line) => submit(world, character, id, line),
            });
        })
        .add_systems(FixedUpdate, deliver_replies.in_set(GameSystems::Think));
}

#[derive(Resource, Default)]
struct Online {
    /// With when it goes stale.
    reply: Option<(ConsoleLine, Duration)>,
    waiting: Vec<(Entity, QuestionId)>,
}

fn list_online(world: &mut World, character: Entity, id: QuestionId) {
    let now = world.resource::<Time>().elapsed();
    let mut online = world.resource_mut::<Online>();
    if let Some((reply, _)) = online.reply.clone().filter(|(_, stale)| now < *stale) {
        return questions::reply(world, character, id, reply);
    }
    online.waiting.push((character, id));
    if online.waiting.len() == 1 {
        everywhere::names(world, |world, gathered| {
            let names: Vec<PlayerName> = everywhere::sorted(&gathered);
            let answer = questions::online(&names[..names.len().min(MOST_NAMES)], names.len());
            let reply = ConsoleLine::reply("who", Ok::<_, CommandError>(answer));
            let stale = world.resource::<Time>().elapsed() + FRESH;
            let mut online = world.resource_mut::<Online>();
            online.reply = Some((reply.clone(), stale));
            for (character, id) in take(&mut online.waiting) {
                questions::reply(world, character, id, reply.clone());
            }
        });
    }
}

/// The console's replies to players, which any thread may add to.
#[derive(Resource, Clone, Default)]
struct Replies(Arc<Mutex<Vec<(Entity, QuestionId, ConsoleLine)>>>);

fn submit(world: &mut World, character: Entity, id: QuestionId, line: String) {
    let Some(name) = world.get::<Account>(character).map(|it| it.name.clone()) else { return };
    // The console checks again. This keeps other players out of its queue and its log.
    if authority::role(world, &name).is_none() {
        let refusal =
            ConsoleLine::reply(&line, Err(CommandError::NeedsRole(Role::Moderator, None)));
        return questions::reply(world, character, id, refusal);
    }
    let (replies, command) = (world.resource::<Replies>().clone(), line.clone());
    let printer = Printer::new(move |reply| {
        let reply = shortened(&command, reply);
        replies.0.lock().unwrap_or_else(PoisonError::into_inner).push((character, id, reply));
    });
    world.resource::<Console>().operator().submit_for(Actor::Player(name), line, printer);
}

fn shortened(command: &str, reply: ConsoleLine) -> ConsoleLine {
    if reply.words.len() + reply.json.len() <= LONGEST_REPLY {
        return reply;
    }
    let words = &reply.words[..reply.words.floor_char_boundary(LONGEST_REPLY / 2)];
    let answer = Answer::words(words)
        .with_warning("the whole reply is too long for the game, and has no fields");
    ConsoleLine { ok: reply.ok, ..ConsoleLine::reply(command, Ok::<_, CommandError>(answer)) }
}

fn deliver_replies(world: &mut World) {
    let replies =
        take(&mut *world.resource::<Replies>().0.lock().unwrap_or_else(PoisonError::into_inner));
    for (character, id, reply) in replies {
        questions::reply(world, character, id, reply);
    }
}

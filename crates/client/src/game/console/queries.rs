//! The commands whose replies come from the server.

use bevy::prelude::*;
use farstep_shared::game::{
    console::{Answer, ConsoleLine, VERBATIM},
    language::tr,
    moderation::{LONGEST_COMMAND, Question},
};
use serde_json::{Map, Value};

use super::error::CommandError;
use crate::game::{play::questions, session::Screen};

#[derive(clap::Subcommand, Debug)]
pub enum Query {
    /// List who is online
    Who,
    /// Give a command of the server's, if your role allows it
    Op {
        #[arg(value_hint = VERBATIM)]
        command: String,
    },
}

pub(super) fn ask(
    world: &mut World,
    query: Query,
    then: impl FnOnce(&mut World, Result<Answer, CommandError>) + Send + Sync + 'static,
) {
    let question = match query {
        _ if *world.resource::<State<Screen>>() != Screen::Playing => {
            return then(world, Err(CommandError::NotInTheWorld));
        }
        Query::Op { command } if command.len() > LONGEST_COMMAND => {
            return then(world, Err(CommandError::LongCommand));
        }
        Query::Op { command } => Question::Command(command),
        Query::Who => Question::Who,
    };
    let is_who = question == Question::Who;
    questions::ask(world, question, move |world, reply| {
        let answer = reply.ok_or(CommandError::NoReply).and_then(unwrap);
        then(world, answer.map(|it| if is_who { word_who(it.fields()) } else { it }));
    });
}

/// The server's words and fields, for a reply of the client's own.
fn unwrap(reply: ConsoleLine) -> Result<Answer, CommandError> {
    let mut fields: Map<String, Value> = serde_json::from_str(&reply.json).unwrap_or_default();
    fields.retain(|key, _| !["reply", "ok"].contains(&key.as_str()));
    match reply.ok {
        true => Ok(Answer::new(reply.words, fields.into())),
        false => Err(CommandError::Server(
            fields.get("error").and_then(Value::as_str).unwrap_or(&reply.words).into(),
        )),
    }
}

fn word_who(fields: &Value) -> Answer {
    let names: Vec<_> =
        fields["players"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let count = fields["count"].as_u64().unwrap_or_default();
    Answer::new(tr!("console-who", count, names = names.join(", ")), fields.clone())
}

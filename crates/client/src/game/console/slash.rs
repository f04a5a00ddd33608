//! The player's commands as the chat line takes them, after a `/`.

mod completion;
mod grammar;

use bevy::prelude::*;
use clap::CommandFactory;
use farstep_server::game::embed::Command as ServerCommand;
use farstep_shared::game::{
    console::{self, Answer, ConsoleLine, LineError},
    language::tr,
    protocol::Tone,
    text::nearest,
};

use super::{
    actions::{self, Action},
    error::CommandError,
    queries::{self, Query},
};
use crate::game::play::{bulletin::Bulletin, log::MessageLog};
pub use completion::{Completion, complete};
use grammar::Slash;

/// A longer reply from the server goes on a bulletin, and not in the log.
const LONGEST_IN_THE_LOG: usize = 300;

/// Carries out a command, and puts in the log whatever the server will not say for it. A name that is no player's
/// command may be the server's.
pub fn run(world: &mut World, line: &str) {
    let (is_report, outcome) = match console::parse(line) {
        Ok(Slash::Help { command: None }) => (true, Ok(Answer::words(tr!("slash-help")))),
        Ok(Slash::Help { command: Some(name) }) => (true, explain(name.trim_start_matches('/'))),
        Ok(Slash::Action(action)) => {
            (matches!(action, Action::Here | Action::Worlds), actions::act(world, action))
        }
        Ok(Slash::Query(query)) => return ask(world, line, query),
        Err(LineError::UnknownCommand { name, .. })
            if ServerCommand::command().find_subcommand(&name).is_some() =>
        {
            return ask(world, line, Query::Op { command: line.into() });
        }
        Err(why) => (false, Err(CommandError::from(why))),
    };
    if outcome.as_ref().is_ok_and(|answer| answer.fields()["ignored"] == true) {
        return world.resource_mut::<MessageLog>().add(Tone::Bad, tr!("slash-ignored"));
    }
    if is_report || outcome.is_err() {
        show(world, line, outcome);
    }
}

fn ask(world: &mut World, line: &str, query: Query) {
    let line = line.to_owned();
    queries::ask(world, query, move |world, outcome| match outcome {
        Ok(answer) if answer.text().contains('\n') || answer.text().len() > LONGEST_IN_THE_LOG => {
            let text = ConsoleLine::reply(&line, Ok::<_, CommandError>(answer)).words;
            world.insert_resource(Bulletin { title: format!("/{line}"), text, tone: Tone::Plain });
        }
        outcome => show(world, &line, outcome),
    });
}

fn show(world: &mut World, line: &str, outcome: Result<Answer, CommandError>) {
    let (tone, answer) = match outcome {
        Ok(answer) => (Tone::Plain, answer),
        Err(CommandError::Line(why)) => {
            (Tone::Bad, Answer::words(tr!("slash-error", cause = word_slip(why))))
        }
        Err(why) => (Tone::Bad, Answer::words(tr!("slash-error", cause = why.to_string()))),
    };
    let words = ConsoleLine::reply(line, Ok::<_, CommandError>(answer)).words;
    world.resource_mut::<MessageLog>().add(tone, words);
}

fn word_slip(why: LineError) -> String {
    match why {
        LineError::UnknownCommand { name, near: Some(near) } => {
            tr!("slash-misspelt", name = format!("{name:?}"), near)
        }
        LineError::UnknownCommand { name, near: None } => {
            tr!("slash-unknown", name = format!("{name:?}"))
        }
        LineError::Arguments { cause, usage } => tr!("slash-arguments", cause, usage),
        LineError::OpenQuote => tr!("slash-open-quote"),
        _ => tr!("slash-unreadable"),
    }
}

fn explain(name: &str) -> Result<Answer, CommandError> {
    let (parser, server) = (Slash::command(), ServerCommand::command());
    let Some(command) = parser.find_subcommand(name).or(server.find_subcommand(name)) else {
        let near = nearest(name, parser.get_subcommands().map(|it| it.get_name()));
        let unknown = LineError::UnknownCommand { name: name.into(), near: near.map(String::from) };
        return Err(unknown.into());
    };
    let Completion { label, purpose, .. } = Completion::of(command);
    Ok(Answer::words(format!("/{label}: {purpose}.")))
}

/// The part of a command that would be spoken, if any.
pub fn spoken(line: &str) -> Option<&str> {
    let (name, rest) = line.split_once(' ')?;
    match Slash::command().find_subcommand(name)?.get_name() {
        "say" | "reply" | "party" => Some(rest),
        "whisper" | "report" => Some(rest.trim_start().split_once(' ')?.1),
        _ => None,
    }
}

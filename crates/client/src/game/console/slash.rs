//! The player's commands as the chat line takes them, after a `/`.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use clap::{CommandFactory, Parser};
use farstep_server::game::embed::{Command as ServerCommand, least_role};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::Identity,
        chat::Voice,
        console::{self, Answer, ConsoleLine, LineError},
        language,
        language::tr,
        moderation::OwnRole,
        protocol::Tone,
        sheet::Sheet,
        text::nearest,
    },
    teleport::{Gate, Registry},
};

use super::{
    actions::{self, Action},
    error::CommandError,
    queries::{self, Query},
};
use crate::{
    game::{
        play::{bulletin::Bulletin, log::MessageLog, offers::Offers, party::Party},
        session::Worlds,
    },
    teleport::LocalTraveller,
};

#[derive(Parser)]
#[command(multicall = true, disable_help_subcommand = true, disable_help_flag = true)]
enum Slash {
    #[command(flatten)]
    Action(Action),
    #[command(flatten)]
    Query(Query),
    /// List the commands, or explain one
    Help { command: Option<String> },
}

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

/// The player's commands, and then those of the server that the player's role allows.
fn commands(world: &World) -> clap::Command {
    let (own, role) = (Slash::command(), world.resource::<OwnRole>().0);
    let is_offered = |it: &&clap::Command| {
        role >= Some(least_role(it.get_name())) && own.find_subcommand(it.get_name()).is_none()
    };
    let offered: Vec<_> =
        ServerCommand::command().get_subcommands().filter(is_offered).cloned().collect();
    own.subcommands(offered)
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

/// One way to go on from what has been typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// The whole line, less its `/`.
    pub line: String,
    /// The line as a list shows it: a command has its arguments' names.
    pub label: String,
    /// What a command does.
    pub purpose: String,
}

impl Completion {
    fn of(command: &clap::Command) -> Self {
        let name = command.get_name();
        let word = |id: String, or: String| language::current().find(&id, None).unwrap_or(or);
        let argument = |it: &clap::Arg| {
            let id = it.get_id().as_str();
            format!(" {}", word(format!("argument-{}", id.replace('|', "-")), id.to_uppercase()))
        };
        let arguments: String = command.get_positionals().map(argument).collect();
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        Self {
            line: if arguments.is_empty() { name.into() } else { format!("{name} ") },
            label: format!("{name}{arguments}"),
            purpose: word(format!("command-{name}"), about),
        }
    }
}

/// The commands, or the values of the next argument, that begin as typed.
pub fn complete(world: &mut World, line: &str) -> Vec<Completion> {
    let parser = commands(world);
    let begins = |word: &str, typed: &str| word.to_lowercase().starts_with(&typed.to_lowercase());
    let Some((name, mut typed)) = line.split_once(' ') else {
        let mut commands: Vec<_> =
            parser.get_subcommands().filter(|it| begins(it.get_name(), line)).collect();
        // What Enter would run comes first, so that Tab does not turn `w` into `worlds`.
        let meant = parser.find_subcommand(line).map(|it| it.get_name());
        commands.sort_by_key(|command| Some(command.get_name()) != meant);
        return commands.into_iter().map(Completion::of).collect();
    };
    let Some(command) = parser.find_subcommand(name) else { return Vec::new() };
    let mut arguments = command.get_positionals().peekable();
    while let Some(argument) = arguments.next() {
        match typed.split_once(' ').filter(|_| arguments.peek().is_some()) {
            Some((_, rest)) => typed = rest,
            None => {
                let (before, after) =
                    (&line[..line.len() - typed.len()], arguments.peek().map_or("", |_| " "));
                let values = values(world, name, argument.get_id().as_str()).into_iter();
                let completion = |value: String| Completion {
                    line: format!("{before}{value}{after}"),
                    label: format!("{before}{value}"),
                    purpose: default(),
                };
                return values.filter(|value| begins(value, typed)).map(completion).collect();
            }
        }
    }
    Vec::new()
}

fn values(world: &mut World, command: &str, argument: &str) -> Vec<String> {
    fn words<T: ToString>(values: impl IntoIterator<Item = T>) -> Vec<String> {
        values.into_iter().map(|value| value.to_string()).collect()
    }
    let players = acquaintances(world);
    let gates = words(
        world
            .query::<&Gate>()
            .iter(world)
            .filter(|gate| !gate.space.is_in_far_world())
            .map(|gate| &gate.id)
            .collect::<BTreeSet<_>>(),
    );
    let Ok(sheet) = world.query_filtered::<&Sheet, With<LocalTraveller>>().single(world) else {
        return Vec::new();
    };
    let (catalogue, atlas) = (world.resource::<Catalogue>(), world.resource::<Registry>().atlas());
    let held = catalogue.items.iter().filter(|(id, _)| sheet.items.contains_key(*id));
    match (command, argument) {
        ("accept" | "decline", _) => {
            words(world.resource::<Offers>().open.iter().map(|it| &it.offer.from))
        }
        ("withdraw", _) => words(world.resource::<Offers>().sent.iter().map(|it| &it.offer.to)),
        ("dismiss" | "promote", _) => {
            words(world.resource::<Party>().0.iter().flat_map(|party| party.names()))
        }
        ("hand", "item") => words(held.map(|(id, _)| id)),
        ("reset", _) => {
            words(catalogue.spaces.iter().filter(|(_, it)| it.is_private).map(|(id, _)| id))
        }
        ("offers", _) => words(["on", "off"]),
        ("help", _) => words(Slash::command().get_subcommands().map(|it| it.get_name())),
        ("unignore", _) => words(sheet.ignored.iter().map(|key| key.as_str())),
        ("use", _) => words(held.filter(|(_, item)| item.teleport.is_some()).map(|(id, _)| id)),
        ("equip", _) => words(held.filter(|(_, item)| item.slot.is_some()).map(|(id, _)| id)),
        ("unequip", _) => words(&sheet.equipped),
        (_, "player") => players,
        (_, "name") if Slash::command().find_subcommand(command).is_none() => players,
        ("give" | "take", "item") => words(catalogue.items.keys()),
        ("send", "destination") => words(atlas.destinations.keys()),
        (_, "gate") => gates,
        (_, "world") => words(world.resource::<Worlds>().0.iter().map(|card| &card.name)),
        (_, "name") => words(sheet.marks.iter().map(|mark| &mark.name)),
        (_, "spell") => words(catalogue.spells.keys()),
        (_, "quest") => words(catalogue.quests.keys()),
        (_, "station") => {
            let registry = world.resource::<Registry>();
            words(
                atlas
                    .stations
                    .iter()
                    .filter(|it| sheet.knows_station(it, registry))
                    .map(|it| &it.id),
            )
        }
        (_, "destination") => {
            let served = atlas.destinations.iter().filter(|(_, it)| !it.networks.is_empty());
            words(served.filter(|(id, it)| sheet.knows(id, it)).map(|(id, _)| id))
        }
        _ => Vec::new(),
    }
}

/// Those in sight or in the party, and those who have lately spoken or made an offer.
fn acquaintances(world: &mut World) -> Vec<String> {
    let mut seen = world.query_filtered::<&Identity, Without<LocalTraveller>>();
    let mut own = world.query_filtered::<&Identity, With<LocalTraveller>>();
    let seen = seen
        .iter(world)
        .filter_map(|it| if let Identity::Player(name) = it { Some(name) } else { None });
    let heard =
        world.resource::<MessageLog>().entries.iter().filter_map(|entry| match &entry.voice {
            Some(Voice::Say(name) | Voice::Whisper(name) | Voice::WhisperTo(name)) => Some(name),
            _ => None,
        });
    let asking = world.resource::<Offers>().open.iter().map(|open| &open.offer.from);
    let members = world.resource::<Party>().0.iter().flat_map(|party| party.names());
    let mut names: BTreeMap<_, _> = seen
        .chain(heard)
        .chain(asking)
        .chain(members)
        .map(|it| (it.key(), it.to_string()))
        .collect();
    if let Ok(Identity::Player(name)) = own.single(world) {
        names.remove(&name.key());
    }
    names.into_values().collect()
}

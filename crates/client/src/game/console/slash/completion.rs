//! Completes a command's name or its next argument, from what the player can see.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use clap::CommandFactory;
use farstep_server::game::embed::{Command as ServerCommand, least_role};
use farstep_shared::{
    game::{
        catalogue::Catalogue, character::Identity, chat::Voice, language, moderation::OwnRole,
        sheet::Sheet,
    },
    teleport::{Gate, Registry},
};

use super::grammar::Slash;
use crate::{
    game::{
        play::{log::MessageLog, offers::Offers, party::Party},
        session::Worlds,
    },
    teleport::LocalTraveller,
};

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
    pub(super) fn of(command: &clap::Command) -> Self {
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

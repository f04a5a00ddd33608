//! The operator's console. Lines come from standard input, the control socket or an embedding
//! client, and are carried out in order, inside the simulation's step.

mod access;
mod characters;
mod commands;
pub mod control;
mod error;
mod everywhere;
mod lists;
mod names;
mod queue;
mod reports;

use std::{io, path::PathBuf};

use bevy::prelude::*;
use farstep_shared::game::{
    console::{self, Answer, Printer},
    realm,
    stop::Stop,
};

use super::{
    backups::{self, BackupFolder},
    reload,
};
use crate::game::{
    net::admission::Admission,
    play::{chat, step::GameSystems},
    realm::{
        post::{Asked, Subject},
        worlds::Worlds,
    },
    store::{Closing, Finished, clock::WallClock},
};
pub use commands::Command;
use error::CommandError;
use queue::Reply;
pub use queue::{Console, Operator};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Console>()
        .add_observer(|asked: On<Asked>, mut commands: Commands| {
            let asked = asked.clone();
            commands.queue(|world: &mut World| answer_another_world(world, asked));
        })
        .add_systems(FixedUpdate, operate.in_set(GameSystems::Operate));
}

/// The reply to `stop`, which waits to say whether everything was saved.
#[derive(Resource)]
struct Stopping(Reply);

fn operate(world: &mut World) {
    while let Some(reply) = world.resource::<Console>().next() {
        match console::parse(&reply.line) {
            Ok(command) => carry_out(world, command, reply),
            Err(why) => reply.send(Err(why.into())),
        }
    }
}

fn answer_another_world(world: &mut World, asked: Asked) {
    match asked.subject.clone() {
        Subject::Players => asked.answer(&reports::players(world)),
        Subject::Announce(speech) => asked.answer(&chat::announce(world, &speech)),
        Subject::AllowList => asked.answer(&world.resource::<Admission>().allow_list),
        Subject::Command(line, hops) => {
            let reply = Reply::abroad(line, hops, Printer::new(move |reply| asked.answer(&reply)));
            match console::parse(&reply.line) {
                Ok(command @ Command::Character(_)) => carry_out(world, command, reply),
                Ok(_) => (),
                Err(why) => reply.send(Err(why.into())),
            }
        }
        _ => (),
    }
}

fn carry_out(world: &mut World, command: Command, mut reply: Reply) {
    reply.is_action = !command.only_reads();
    match command {
        Command::Character(command) => characters::carry_out(world, command, reply),
        Command::Players => everywhere::players(world, reply),
        Command::Announce { text } => {
            everywhere::announce(world, text, reply);
        }
        Command::Worlds => {
            let worlds = world.get_resource::<Worlds>();
            let cards: Vec<_> = worlds.into_iter().flat_map(Worlds::cards).cloned().collect();
            reply.send(Ok(realm::list(&cards, worlds.map(|worlds| &worlds.here))));
        }
        Command::Drain if world.contains_resource::<Worlds>() => everywhere::drain(world, reply),
        Command::Drain => reply.send(Err(CommandError::NoRealm)),
        Command::Characters { prefix } => {
            lists::characters(world, prefix.unwrap_or_default(), reply)
        }
        Command::Bans => lists::bans(world, reply),
        Command::Allowed => reply.send(Ok(lists::allowed(world))),
        Command::BanAddress { address, terms } => access::ban_address(world, address, terms, reply),
        Command::UnbanAddress { address } => access::unban_address(world, address, reply),
        Command::Allow { name } => access::allow(world, name, reply),
        Command::Disallow { name } => access::disallow(world, name, reply),
        Command::Reload => reload::reload(world, |outcome| reply.send(outcome.map_err(Into::into))),
        Command::Backup { file } => back_up(world, file, reply),
        Command::Stop => {
            world.resource::<Stop>().request();
            world.insert_resource(Stopping(reply));
        }
        Command::Help => reply.send(Ok(console::help::<Command>())),
    }
}

fn back_up(world: &mut World, file: Option<PathBuf>, reply: Reply) {
    let (folder, now) = (world.get_resource::<BackupFolder>(), world.resource::<WallClock>().now());
    let file = file.map(Ok).or_else(|| Some(folder?.new_path(now)));
    match file.unwrap_or_else(|| Err(io::Error::other("this server has no data folder"))) {
        Ok(file) => backups::back_up(world, file, |file, outcome| {
            let answer = outcome.map(|backup| backup.answer(&file));
            reply.send(answer.map_err(|why| CommandError::Backup(file, why)));
        }),
        Err(why) => reply.send(Err(CommandError::NoBackupFolder(why))),
    }
}

/// Answers `stop`, and every line that came after it.
pub(super) fn close(world: &mut World, closed: Result<Finished, &Closing>) {
    if let Some(Stopping(reply)) = world.remove_resource() {
        reply.send(match closed {
            Ok(Finished::Written) => Ok(Answer::words("Everything is saved. Stopping.")),
            Ok(Finished::SetAside) => Ok(Answer::words("Stopping.").with_warning(
                "the last changes could not be saved, and wait in the data folder for the next start",
            )),
            Err(why) => Err(CommandError::Unsaved(why.cause().clone())),
        });
    }
    while let Some(reply) = world.resource::<Console>().next() {
        reply.send(Err(CommandError::Stopped));
    }
}

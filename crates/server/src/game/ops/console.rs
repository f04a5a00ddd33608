//! The operator's console. Lines come from standard input, the control socket or an embedding
//! client, and are carried out in order, inside the simulation's step.

mod characters;
mod commands;
pub mod control;
mod error;
mod everywhere;
mod queue;
mod reports;

use bevy::prelude::*;
use farstep_shared::game::{
    console::{self, Answer, Printer},
    realm,
    stop::Stop,
};
use serde_json::json;

use super::reload;
use crate::game::{
    play::{chat, roster::Roster, step::GameSystems},
    realm::{
        drain,
        post::{Asked, Subject},
        worlds::Worlds,
    },
    store::{Closing, Store, saving::SaveNow},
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
        Subject::Command(line, hops) => {
            let reply = Reply::abroad(line, hops, Printer::new(move |reply| asked.answer(&reply)));
            match console::parse(&reply.line) {
                Ok(Command::Character(command)) => characters::carry_out(world, command, reply),
                Ok(_) => (),
                Err(why) => reply.send(Err(why.into())),
            }
        }
        Subject::Whisper { .. } | Subject::Offer { .. } => (),
    }
}

fn carry_out(world: &mut World, command: Command, reply: Reply) {
    match command {
        Command::Character(command) => characters::carry_out(world, command, reply),
        Command::Players => everywhere::players(world, reply),
        Command::Announce { text } => {
            info!(command = reply.line, "operator");
            everywhere::announce(world, text, reply);
        }
        Command::Worlds => {
            let worlds = world.get_resource::<Worlds>();
            let cards: Vec<_> = worlds.into_iter().flat_map(Worlds::cards).cloned().collect();
            reply.send(Ok(realm::list(&cards, worlds.map(|worlds| &worlds.here))));
        }
        Command::Drain if world.contains_resource::<Worlds>() => {
            info!(command = reply.line, "operator");
            drain::begin(world);
            let players = reports::players(world).len();
            let words =
                format!("Draining. The server exits once its players ({players}) have left.");
            reply.send(Ok(Answer::new(words, json!({ "players": players }))));
        }
        Command::Drain => reply.send(Err(CommandError::NoRealm)),
        Command::Reload => reload::reload(world, |_, result| {
            reply.send(result.map_err(CommandError::from).map(|warnings| {
                info!("content reloaded");
                Answer::new(format!("{warnings}\nReloaded."), json!({ "faults": warnings }))
            }));
        }),
        Command::Backup { file } => {
            for character in world.resource::<Roster>().characters().collect::<Vec<_>>() {
                world.trigger(SaveNow(character));
            }
            world.resource_mut::<Store>().back_up(file.clone(), move |result| {
                let name = file.display().to_string();
                let answer = Answer::new(format!("Backed up to {name}."), json!({ "file": name }));
                reply.send(result.map(|()| answer).map_err(|why| CommandError::Backup(file, why)));
            });
        }
        Command::Stop => {
            world.resource::<Stop>().request();
            world.insert_resource(Stopping(reply));
        }
        Command::Help => reply.send(Ok(console::help::<Command>())),
    }
}

/// Answers `stop`, and every line that came after it.
pub(super) fn close(world: &mut World, unsaved: Option<&Closing>) {
    if let Some(Stopping(reply)) = world.remove_resource() {
        let failure = unsaved.map(|why| CommandError::Unsaved(why.cause().clone()));
        reply.send(failure.map_or(Ok(Answer::words("Everything is saved. Stopping.")), Err));
    }
    while let Some(reply) = world.resource::<Console>().next() {
        reply.send(Err(CommandError::Stopped));
    }
}

//! The operator's console. Lines come from standard input, the control socket or an embedding
//! client, and are carried out in order, inside the simulation's step.

mod access;
mod addresses;
mod authority;
mod characters;
pub mod control;
mod error;
mod everywhere;
mod forwarding;
mod history;
mod lists;
mod moderators;
mod names;
mod players;
mod queue;
mod rollback;
mod status;

use std::{io, path::PathBuf};

use bevy::prelude::*;
use error::CommandError;
use farstep_shared::game::{
    console::{self, Answer, Printer},
    realm,
    stop::Stop,
};
use queue::Reply;
pub use queue::{Console, Operator};

use super::{
    backups::{self, BackupFolder},
    commands::{CharacterCommand, Command, Registration, least_role, length_of},
    countdown::{self, DrainDue, Ending},
    reload, who,
};
use crate::game::{
    net::admission::Admission,
    play::{
        admin_actions::ActionNumber, chat, happenings::Actor, names::when_known, step::GameSystems,
    },
    realm::{
        post::{Asked, Subject},
        worlds::Worlds,
    },
    store::{Closing, Finished, clock::WallClock},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Console>()
        .add_plugins((moderators::plugin, players::plugin))
        .add_observer(|asked: On<Asked>, mut commands: Commands| {
            let asked = asked.clone();
            commands.queue(|world: &mut World| answer_another_world(world, asked));
        })
        .add_observer(|_: On<DrainDue>, mut commands: Commands| {
            commands.queue(everywhere::drain_when_due)
        })
        .add_systems(FixedUpdate, operate.in_set(GameSystems::Operate));
}

/// The reply to `stop`, which waits to say whether everything was saved.
#[derive(Resource)]
struct Stopping(Reply);

fn operate(world: &mut World) {
    while let Some(reply) = world.resource::<Console>().next() {
        match authority::parse(world, &reply) {
            Ok(command) => carry_out(world, command, reply),
            Err(why) => reply.send(Err(why)),
        }
    }
}

fn answer_another_world(world: &mut World, asked: Asked) {
    match asked.subject.clone() {
        Subject::Players => asked.answer(&who::names(world)),
        Subject::Who => asked.answer(&who::everyone(world)),
        Subject::Announce(speech) => asked.answer(&chat::announce(world, &speech)),
        Subject::AllowList => asked.answer(&world.resource::<Admission>().allow_list),
        Subject::Command(line, hops) => take_over(world, asked, line, hops, Actor::Operator),
        Subject::CommandBy(line, hops, by) => {
            take_over(world, asked, line, hops, Actor::Player(by))
        }
        Subject::Rollback(line, hops, backup) => {
            let reply = Reply::abroad(
                line,
                hops,
                Actor::Operator,
                Printer::new(move |it| asked.answer(&it)),
            );
            rollback::carry_out(world, *backup, reply);
        }
        _ => (),
    }
}

/// Carries out a command from another world's console, for a character that is here.
fn take_over(world: &mut World, asked: Asked, line: String, hops: u8, by: Actor) {
    let reply = Reply::abroad(line, hops, by, Printer::new(move |reply| asked.answer(&reply)));
    match authority::parse(world, &reply) {
        Ok(command @ Command::Character(_)) => carry_out(world, command, reply),
        Ok(_) => (),
        Err(why) => reply.send(Err(why)),
    }
}

fn carry_out(world: &mut World, command: Command, mut reply: Reply) {
    reply.is_action = !command.only_reads();
    match command {
        Command::Character(CharacterCommand::Rollback { name, file }) => {
            rollback::read(world, name, file, reply)
        }
        Command::Character(CharacterCommand::Rename { old, new }) => {
            when_known(world, |world, known| match known {
                Ok(()) => {
                    characters::carry_out(world, CharacterCommand::Rename { old, new }, reply)
                }
                Err(why) => reply.send(Err(CommandError::Unavailable(new, why.into()))),
            })
        }
        Command::Character(command) => characters::carry_out(world, command, reply),
        Command::Players => everywhere::players(world, reply),
        Command::Who => everywhere::who(world, reply),
        Command::Roles => reply.send(Ok(moderators::roles(world))),
        Command::Reports => moderators::reports(world, reply),
        Command::CloseReport { number } => {
            moderators::close_report(world, ActionNumber(number), reply)
        }
        Command::Registration { state } => {
            access::registration(world, state == Registration::Open, reply)
        }
        Command::Announce { text } => {
            everywhere::announce(world, text, reply);
        }
        Command::Worlds => {
            let worlds = world.get_resource::<Worlds>();
            let cards: Vec<_> = worlds.into_iter().flat_map(Worlds::cards).cloned().collect();
            reply.send(Ok(realm::list(&cards, worlds.map(|worlds| &worlds.here))));
        }
        Command::Drain(delay) if world.contains_resource::<Worlds>() => {
            match length_of(&delay.length) {
                Ok(delay) => everywhere::drain(world, delay, reply),
                Err(why) => reply.send(Err(why.into())),
            }
        }
        Command::Drain(_) => reply.send(Err(CommandError::NoRealm)),
        Command::Characters { prefix } => {
            lists::characters(world, prefix.unwrap_or_default(), reply)
        }
        Command::Bans => lists::bans(world, reply),
        Command::Allowed => reply.send(Ok(lists::allowed(world))),
        Command::BanAddress { address, terms } => addresses::ban(world, address, terms, reply),
        Command::UnbanAddress { address } => addresses::unban(world, address, reply),
        Command::Allow { name } => access::allow(world, name, reply),
        Command::Disallow { name } => access::disallow(world, name, reply),
        Command::Reload => reload::reload(world, |outcome| reply.send(outcome.map_err(Into::into))),
        Command::Backup { file } => back_up(world, file, reply),
        Command::Stop(delay) => match length_of(&delay.length) {
            Ok(Some(delay)) => reply.send(Ok(countdown::start(world, Ending::Stop, delay))),
            Ok(None) => {
                world.resource::<Stop>().request();
                world.insert_resource(Stopping(reply));
            }
            Err(why) => reply.send(Err(why.into())),
        },
        Command::CancelStop if countdown::call_off(world) => {
            reply.send(Ok(Answer::words("Called off.")))
        }
        Command::CancelStop => reply.send(Err(CommandError::NoCountdown)),
        Command::Help => {
            let role = authority::role_of(world, &reply.by);
            reply.send(Ok(console::help_for::<Command>(|name| {
                role.is_none_or(|it| it >= least_role(name))
            })));
        }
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

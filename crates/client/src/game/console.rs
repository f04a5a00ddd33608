//! The client's console: the player's actions and what the player sees, as lines of text.

mod actions;
mod error;
mod events;
mod queries;
pub mod slash;
mod status;

use std::{
    path::PathBuf,
    sync::{
        Mutex,
        mpsc::{self, Receiver, Sender, TryRecvError},
    },
    time::Duration,
};

use actions::Action;
use bevy::prelude::*;
use clap::Parser;
pub use error::CommandError;
use farstep_shared::game::{
    console::{self, Answer, ConsoleLine, Printer},
    world::Grounds,
};
use serde_json::json;
pub use status::status;

use super::session::{Screen, Session};
use crate::teleport::{TeleportClientSystems, TeleportStatus};

/// Time for the last orders to leave before the connection is closed.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(events::plugin).add_systems(
        Update,
        (
            finish_link.run_if(resource_exists::<AwaitingLink>).before(operate),
            operate.run_if(resource_exists::<Console>),
            quit.run_if(resource_exists::<Quitting>),
        )
            .in_set(TeleportClientSystems::Input),
    );
}

#[derive(Parser, Debug)]
#[command(multicall = true, disable_help_subcommand = true, disable_help_flag = true)]
pub enum Command {
    #[command(flatten)]
    Action(Action),
    #[command(flatten)]
    Query(queries::Query),
    /// Show what the player sees
    Status,
    /// List the visible controls and texts
    Ui,
    /// Hash the island's ground, to compare it with another platform's
    Ground,
    /// Save the window as a PNG
    Screenshot { file: PathBuf },
    /// Connect again after a lost connection
    Reconnect,
    /// Log out and exit
    Quit,
    /// List the commands
    Help,
}

#[derive(Resource)]
pub struct Console {
    lines: Mutex<Receiver<String>>,
    /// Whether the end of the input ends the program.
    pub ends_with_input: bool,
    /// The line whose reply is still to come. Later ones wait, so that replies keep their order.
    pub(super) pending: Option<String>,
}

impl Console {
    pub fn new(ends_with_input: bool) -> (Self, Sender<String>) {
        let (sender, lines) = mpsc::channel();
        (Self { lines: lines.into(), ends_with_input, pending: None }, sender)
    }
}

/// What only a client with a window can answer.
#[derive(Resource)]
pub(super) struct WindowCommands {
    pub widgets: fn(&mut World) -> Answer,
    /// Calls [`reply`] once the file is written.
    pub screenshot: fn(&mut World, PathBuf),
}

/// Insert this to log out and exit.
#[derive(Resource, Default)]
pub(super) struct Quitting(Duration);

/// The pending line is `link`.
#[derive(Resource)]
struct AwaitingLink;

fn finish_link(world: &mut World) {
    if let Some(outcome) = actions::link_reply(world.resource()) {
        world.remove_resource::<AwaitingLink>();
        reply(world, outcome);
    }
}

fn operate(world: &mut World) {
    // Lines that come before the player is in control wait for it.
    while *world.resource::<State<Screen>>() != Screen::Entering
        && matches!(world.resource(), NextState::<Screen>::Unchanged)
        && !world.contains_resource::<Quitting>()
    {
        let mut input = world.resource_mut::<Console>();
        let Some(Ok(lines)) = input.pending.is_none().then(|| input.lines.get_mut()) else {
            return;
        };
        match lines.try_recv() {
            Ok(line) => {
                let command = console::parse(&line).map_err(CommandError::from);
                input.pending = Some(line);
                if let Some(outcome) =
                    command.and_then(|command| carry_out(world, command)).transpose()
                {
                    reply(world, outcome);
                }
                world.flush();
            }
            Err(TryRecvError::Disconnected) if input.ends_with_input => {
                _ = world.init_resource::<Quitting>()
            }
            Err(_) => return,
        }
    }
}

pub(super) fn reply(world: &mut World, outcome: Result<Answer, CommandError>) {
    if let Some(line) = world.resource_mut::<Console>().pending.take() {
        world.resource::<Printer>().print(ConsoleLine::reply(&line, outcome));
    }
}

/// `None` if the reply will come later.
fn carry_out(world: &mut World, command: Command) -> Result<Option<Answer>, CommandError> {
    let window = || world.get_resource::<WindowCommands>().ok_or(CommandError::NoWindow);
    Ok(Some(match command {
        Command::Help => console::help::<Command>(),
        Command::Status => status(world),
        Command::Ground => {
            let digest = world.resource::<Grounds>().island().land.digest().to_string();
            Answer::new(&digest, json!({ "digest": digest }))
        }
        Command::Ui => (window()?.widgets)(world),
        Command::Screenshot { file } => {
            (window()?.screenshot)(world, file);
            return Ok(None);
        }
        Command::Quit => {
            world.init_resource::<Quitting>();
            Answer::words("Goodbye.")
        }
        Command::Reconnect => {
            let lost = *world.resource::<State<Screen>>() == Screen::Disconnected;
            let attempt = world.resource::<Session>().attempt.clone().filter(|_| lost);
            world.trigger(attempt.ok_or(CommandError::NothingLost)?);
            Answer::words("Connecting.")
        }
        Command::Query(query) => {
            queries::ask(world, query, reply);
            return Ok(None);
        }
        Command::Action(Action::Link) => {
            actions::act(world, Action::Link)?;
            world.insert_resource(AwaitingLink);
            return Ok(None);
        }
        Command::Action(action) => actions::act(world, action)?,
    }))
}

/// A request that was typed just before quitting is answered first.
fn quit(
    mut commands: Commands,
    time: Res<Time<Real>>,
    status: Res<TeleportStatus>,
    mut quitting: ResMut<Quitting>,
) {
    if quitting.0 >= LAST_WORDS && !status.awaits_answer() {
        commands.write_message(AppExit::Success);
    }
    quitting.0 += time.delta();
}

//! The operator's console. Lines come from standard input, the control socket or an embedding
//! client, and are carried out in order, inside the simulation's step.

mod characters;
mod commands;
pub mod control;

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
    mpsc::{self, Receiver, Sender},
};

use bevy::prelude::*;
use farstep_shared::game::console::{self, Answer, Line, Printer};
use serde_json::json;

use super::{
    GameSystems, Stop, account::Account, reload, roster::Roster, saving::SaveNow, store::Store,
};
use crate::teleport::Owner;
pub use commands::Command;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Console>().add_systems(FixedUpdate, operate.in_set(GameSystems::Operate));
}

#[derive(Resource)]
pub struct Console {
    operator: Operator,
    queue: Mutex<Receiver<(String, Printer)>>,
    /// Set while a command waits for the disk, so that replies keep their order.
    busy: Arc<AtomicBool>,
}

impl Default for Console {
    fn default() -> Self {
        let (sender, queue) = mpsc::channel();
        Self { operator: Operator(sender), queue: queue.into(), busy: default() }
    }
}

impl Console {
    pub fn operator(&self) -> Operator {
        self.operator.clone()
    }

    fn next(&self) -> Option<Reply> {
        if self.busy.load(Ordering::Acquire) {
            return None;
        }
        let (line, printer) = self.queue.lock().ok()?.try_recv().ok()?;
        self.busy.store(true, Ordering::Release);
        Some(Reply { line, printer, busy: self.busy.clone() })
    }
}

/// A way in to the console, for any thread.
#[derive(Clone)]
pub struct Operator(Sender<(String, Printer)>);

impl Operator {
    /// The reply goes to `printer`.
    pub fn submit(&self, line: String, printer: Printer) {
        _ = self.0.send((line, printer));
    }
}

/// The one reply that a command is owed. The console waits until it is sent.
struct Reply {
    line: String,
    printer: Printer,
    busy: Arc<AtomicBool>,
}

impl Reply {
    fn send(self, outcome: Result<Answer, String>) {
        self.printer.print(Line::reply(&self.line, outcome));
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        self.busy.store(false, Ordering::Release);
    }
}

fn operate(world: &mut World) {
    while let Some(reply) = world.resource::<Console>().next() {
        match console::parse(&reply.line) {
            Ok(command) => carry_out(world, command, reply),
            Err(why) => reply.send(Err(why)),
        }
    }
}

fn carry_out(world: &mut World, command: Command, reply: Reply) {
    match command {
        Command::Character(command) => characters::carry_out(world, command, reply),
        Command::Players => {
            let online = world
                .resource::<Roster>()
                .characters()
                .filter(|&entity| world.get::<Owner>(entity).is_some());
            let names: Vec<_> = online
                .filter_map(|entity| Some(world.get::<Account>(entity)?.name.as_str()))
                .collect();
            let words = format!("{} online. {}", names.len(), names.join(" "));
            reply.send(Ok(Answer::new(words.trim_end(), json!({ "players": names }))));
        }
        Command::Reload => reload::reload(world, |_, result| {
            reply.send(match result {
                Ok(warnings) => {
                    info!("content reloaded");
                    Ok(Answer::new(format!("{warnings}\nReloaded."), json!({ "faults": warnings })))
                }
                Err(why) => Err(format!("the old content stays.\n{why}")),
            });
        }),
        Command::Backup { file } => {
            for character in world.resource::<Roster>().characters().collect::<Vec<_>>() {
                world.trigger(SaveNow(character));
            }
            world.resource::<Store>().back_up(file.clone(), move |result| {
                let file = file.display().to_string();
                reply.send(match result {
                    Ok(()) => {
                        Ok(Answer::new(format!("Backed up to {file}."), json!({ "file": file })))
                    }
                    Err(why) => Err(format!("cannot back up to {file}: {why}")),
                });
            });
        }
        Command::Stop => {
            world.resource::<Stop>().request();
            reply.send(Ok(Answer::words("Stopping.")));
        }
        Command::Help => reply.send(Ok(console::help::<Command>())),
    }
}

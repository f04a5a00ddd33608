//! Lines that wait for the simulation, and the one reply that each is owed.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
    mpsc::{self, Receiver, Sender},
};

use bevy::prelude::*;
use farstep_shared::game::{
    console::{Answer, ConsoleLine, Printer},
    name::PlayerName,
};
use serde_json::Value;

use super::error::CommandError;
use crate::game::play::happenings::Actor;

/// The most characters of a reply that are logged.
const LONGEST_LOGGED: usize = 1000;

#[derive(Resource)]
pub struct Console {
    operator: Operator,
    queue: Mutex<Receiver<(String, Actor, Printer)>>,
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

    pub(super) fn next(&self) -> Option<Reply> {
        if self.busy.load(Ordering::Acquire) {
            return None;
        }
        let (line, by, printer) = self.queue.lock().ok()?.try_recv().ok()?;
        self.busy.store(true, Ordering::Release);
        Some(Reply { line, by, hops: 0, is_action: false, printer, busy: self.busy.clone() })
    }
}

/// A way in to the console, for any thread.
#[derive(Clone)]
pub struct Operator(Sender<(String, Actor, Printer)>);

impl Operator {
    /// The reply goes to `printer`.
    pub fn submit(&self, line: String, printer: Printer) {
        self.submit_for(Actor::Operator, line, printer);
    }

    pub(super) fn submit_for(&self, by: Actor, line: String, printer: Printer) {
        _ = self.0.send((line, by, printer));
    }
}

/// The one reply that a command is owed. The console waits until it is sent.
pub(super) struct Reply {
    pub line: String,
    pub by: Actor,
    /// How many worlds have passed the command on.
    pub hops: u8,
    /// Whether the command changes something, and so is logged even if it is not refused.
    pub is_action: bool,
    printer: Printer,
    busy: Arc<AtomicBool>,
}

impl Reply {
    /// The reply to a command from another world's console. This world's console does not wait for it.
    pub fn abroad(line: String, hops: u8, by: Actor, printer: Printer) -> Self {
        Self { line, by, hops, is_action: false, printer, busy: default() }
    }

    /// Sends a reply that has been made already, as by another world.
    pub fn relay(self, reply: ConsoleLine) {
        let by = self.by.player().map(PlayerName::as_str);
        if !reply.ok {
            info!(command = self.line, by, refused = for_the_log(&reply), "operator");
        } else if self.is_action {
            info!(command = self.line, by, done = for_the_log(&reply), "operator");
        }
        self.printer.print(reply);
    }

    pub fn send(self, outcome: Result<Answer, CommandError>) {
        let reply = ConsoleLine::reply(&self.line, outcome);
        self.relay(reply);
    }
}

/// A reply's words as one line, unless they hold a one-time code.
fn for_the_log(reply: &ConsoleLine) -> String {
    if serde_json::from_str::<Value>(&reply.json).is_ok_and(|it| !it["code"].is_null()) {
        return "A code was given out.".into();
    }
    let words = reply.words.split_whitespace().collect::<Vec<_>>().join(" ");
    match words.char_indices().nth(LONGEST_LOGGED) {
        Some((end, _)) => format!("{}…", &words[..end]),
        None => words,
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        self.busy.store(false, Ordering::Release);
    }
}

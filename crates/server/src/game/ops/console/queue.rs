//! Lines that wait for the simulation, and the one reply that each is owed.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
    mpsc::{self, Receiver, Sender},
};

use bevy::prelude::*;
use farstep_shared::game::console::{Answer, ConsoleLine, Printer};

use super::error::CommandError;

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

    pub(super) fn next(&self) -> Option<Reply> {
        if self.busy.load(Ordering::Acquire) {
            return None;
        }
        let (line, printer) = self.queue.lock().ok()?.try_recv().ok()?;
        self.busy.store(true, Ordering::Release);
        Some(Reply { line, hops: 0, is_action: false, printer, busy: self.busy.clone() })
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
pub(super) struct Reply {
    pub line: String,
    /// How many worlds have passed the command on.
    pub hops: u8,
    /// Whether the command changes something, and so is logged with its outcome.
    pub is_action: bool,
    printer: Printer,
    busy: Arc<AtomicBool>,
}

impl Reply {
    /// For a command from another world's console. It holds up none of this one's.
    pub fn abroad(line: String, hops: u8, printer: Printer) -> Self {
        Self { line, hops, is_action: false, printer, busy: default() }
    }

    /// Sends a reply that has been made already, as by another world.
    pub fn relay(self, reply: ConsoleLine) {
        // No answer is logged, since `reset-key`'s holds a secret.
        match (self.is_action, reply.ok) {
            (true, true) => info!(command = self.line, "operator"),
            (true, false) => {
                info!(command = self.line, refused = reply.words.lines().next(), "operator")
            }
            (false, _) => (),
        }
        self.printer.print(reply);
    }

    pub fn send(self, outcome: Result<Answer, CommandError>) {
        let reply = ConsoleLine::reply(&self.line, outcome);
        self.relay(reply);
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        self.busy.store(false, Ordering::Release);
    }
}

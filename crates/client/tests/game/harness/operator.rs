//! What a test can do to the server.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, Receiver},
    },
    time::Duration,
};

use bevy::prelude::*;
use farstep_server::game::{
    Setup,
    clock::{Timestamp, WallClock},
    console::Console,
    settings::Settings,
    store::Store,
};
use farstep_shared::game::{
    console::{Line, Printer},
    content::Source,
};
use serde_json::Value;

use super::{CONTENT, Game, MemoryDisk, json};

impl Game {
    /// Stops the server as an operator would, and starts it again.
    pub fn restart(&mut self) {
        farstep_server::game::shut_down(self.server()).unwrap();
        self.read_journal();
        self.crash();
    }

    /// Replaces the server with no warning. It starts from what had reached the disk.
    pub fn crash(&mut self) {
        self.replace_server();
        self.step();
    }

    pub fn replace_server(&mut self) {
        let (server, output) =
            server(&self.settings, &self.source, self.seed, &self.disk, &self.clock);
        self.stage.replace_server(server);
        self.output = output;
    }

    pub fn server(&mut self) -> &mut World {
        self.stage.server.world_mut()
    }

    /// Runs an operator's command in the next step, and steps until its reply.
    pub fn operate(&mut self, line: &str) -> Value {
        let replies = self.submit(line);

        loop {
            self.step();
            if let Ok(reply) = replies.try_recv() {
                return json(&reply);
            }
        }
    }

    pub fn submit(&mut self, line: &str) -> Receiver<Line> {
        let (printer, replies) = mpsc::channel();
        self.server().resource::<Console>().operator().submit(line.into(), Printer(printer));
        replies
    }

    /// [`operate`](Self::operate), for a command that must succeed.
    #[track_caller]
    pub fn op(&mut self, line: &str) -> Value {
        let reply = self.operate(line);
        assert_eq!(reply["ok"], true, "{line}: {reply}");
        reply
    }
}

pub(super) fn server(
    settings: &Settings,
    source: &Source,
    seed: u64,
    disk: &MemoryDisk,
    clock: &Arc<AtomicU64>,
) -> (App, Receiver<Line>) {
    let (printer, output) = mpsc::channel();
    let clock = clock.clone();
    let app = farstep_server::game::app(Setup {
        content: CONTENT.clone(),
        source: source.clone(),
        settings: settings.clone(),
        store: Store::inline(disk.clone()),
        clock: WallClock::new(move || {
            Timestamp(Duration::from_millis(clock.load(Ordering::Relaxed)))
        }),
        seed,
        printer: Printer(printer),
    });
    (app, output)
}

//! What a test can do to the server.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
        mpsc::Receiver,
    },
    time::Duration,
};

use bevy::prelude::*;
use farstep_server::game::{
    ops::{
        console::Console,
        runner::shut_down,
        settings::Settings,
        setup::{Setup, app},
    },
    store::{
        Store,
        clock::{Timestamp, WallClock},
    },
};
use farstep_shared::game::{
    console::{ConsoleLine, Printer},
    content::Source,
};
use serde_json::Value;

use super::{Boot, CONTENT, ClientKind, Game, MemoryDisk, json, realm::Realm};

impl<C: ClientKind> Game<C> {
    /// Stops the server as an operator would, and starts it again.
    pub fn restart(&mut self) {
        shut_down(self.server()).unwrap();
        self.read_journal();
        self.crash();
    }

    /// Replaces the server with no warning. It starts from what had reached the disk.
    pub fn crash(&mut self) {
        self.replace_server();
        self.step();
    }

    pub fn replace_server(&mut self) {
        let (mut server, output) =
            server(&self.settings, &self.source, self.seed, &self.disk, &self.clock);
        server.insert_resource(Boot(self.server().resource::<Boot>().0 + 1));
        self.stage.replace_server(server);
        self.output = output;
    }

    pub fn server(&mut self) -> &mut World {
        self.realm.as_mut().map_or(&mut self.stage.server, Realm::focused).world_mut()
    }

    /// The lone server, or each world that is running.
    pub fn servers(&mut self) -> impl Iterator<Item = &mut App> {
        let lone = self.realm.is_none().then_some(&mut self.stage.server);
        let hosts = self.realm.iter_mut().flat_map(|realm| &mut realm.hosts);
        hosts.filter_map(|host| host.app.as_mut()).chain(lone)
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

    /// Runs a command that must fail, and returns its error.
    #[track_caller]
    pub fn op_error(&mut self, line: &str) -> String {
        let reply = self.operate(line);
        reply["error"].as_str().unwrap_or_else(|| panic!("{line}: {reply}")).into()
    }

    pub fn submit(&mut self, line: &str) -> Receiver<ConsoleLine> {
        let (printer, replies) = Printer::channel();
        self.server().resource::<Console>().operator().submit(line.into(), printer);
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
) -> (App, Receiver<ConsoleLine>) {
    let (printer, output) = Printer::channel();
    let clock = clock.clone();
    let clock =
        WallClock::new(move || Timestamp(Duration::from_millis(clock.load(Ordering::Relaxed))));
    let store = Store::inline(disk.open());
    let app = app(Setup {
        content: CONTENT.clone(),
        source: source.clone(),
        settings: settings.clone(),
        admin_actions: store.read_admin_actions(clock.now()).unwrap(),
        store,
        member: None,
        clock,
        seed,
        printer,
    });
    (app, output)
}

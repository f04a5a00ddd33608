//! Steps a server `App` and its client `App`s by hand, on virtual time, with no display or socket.

mod wire;

use std::time::Duration;

use bevy::{prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy};
use bevy_replicon::prelude::*;

use super::{
    atlas_file,
    link::{Link, LinkPlugin},
    plugin::TeleportPlugin,
    registry,
};
use crate::schedules::run_single_threaded;
pub use wire::{LinkConditions, Wire};

/// The virtual time that passes in one [`Harness::step`].
pub const STEP: Duration = Duration::from_millis(50);

/// The least `App` that can teleport. Add the server's or the client's plugins to it.
pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        StatesPlugin,
        AssetPlugin::default(),
        RepliconPlugins,
        LinkPlugin,
        TeleportPlugin,
    ));
    app
}

/// A client's place on a [`Harness`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat(usize);

/// A further server's place on a [`Harness`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ServerId(usize);

/// One or more servers, their clients, and the network between them.
pub struct Harness {
    /// The first server.
    pub server: App,
    others: Vec<App>,
    clients: Vec<Client>,
    now: Duration,
}

struct Client {
    app: App,
    conditions: LinkConditions,
    last_frame: Duration,
    wire: Option<Wire>,
}

impl Harness {
    /// Takes over a server's clock and starts it.
    pub fn new(server: App) -> Self {
        Self { server: start(server), others: Vec::new(), clients: Vec::new(), now: Duration::ZERO }
    }

    /// Drops the server, as in a crash, and starts another. Every connection is lost.
    pub fn replace_server(&mut self, server: App) {
        self.server = start(server);
    }

    /// Takes over another server's clock and starts it. It is stepped after the first.
    pub fn add_server(&mut self, server: App) -> ServerId {
        self.others.push(start(server));
        ServerId(self.others.len() - 1)
    }

    /// A further server's `App`.
    pub fn other_server(&mut self, server: ServerId) -> &mut App {
        &mut self.others[server.0]
    }

    /// Takes over a client's clock. It is not connected yet.
    pub fn seat(&mut self, mut app: App) -> Seat {
        take_over(&mut app);
        app.update();
        self.clients.push(Client { app, conditions: default(), last_frame: self.now, wire: None });
        Seat(self.clients.len() - 1)
    }

    /// Lays a new wire for this seat. Returns the server's entity for it, and the end that the
    /// client should spawn.
    pub fn wire(&mut self, seat: Seat) -> (Entity, Link) {
        self.wire_to(seat, None)
    }

    fn wire_to(&mut self, seat: Seat, server: Option<ServerId>) -> (Entity, Link) {
        let server = server.map_or(&mut self.server, |id| &mut self.others[id.0]).world_mut();
        let seed = self.now.as_millis() as u64 ^ ((seat.0 as u64) << 48);
        let (wire, server_end, client_end) = Wire::new(server.resource(), seed);
        self.clients[seat.0].wire = Some(wire);
        (server.spawn(server_end.client()).id(), client_end)
    }

    /// Connects a client, and returns the server's entity for it.
    pub fn connect(&mut self, seat: Seat) -> Entity {
        let (entity, link) = self.wire(seat);
        self.client(seat).world_mut().spawn(link);
        entity
    }

    /// Connects a client that has no connection to a further server, and returns that server's entity
    /// for it.
    pub fn connect_to(&mut self, seat: Seat, server: ServerId) -> Entity {
        let (entity, link) = self.wire_to(seat, Some(server));
        self.client(seat).world_mut().spawn(link);
        entity
    }

    /// Drops a connection, with whatever was on the wire. Both ends notice at once.
    pub fn cut(&mut self, seat: Seat) {
        self.clients[seat.0].wire = None;
    }

    /// A client's `App`.
    pub fn client(&mut self, seat: Seat) -> &mut App {
        &mut self.clients[seat.0].app
    }

    /// A client's delay and faults, to change.
    pub fn weather(&mut self, seat: Seat) -> &mut LinkConditions {
        &mut self.clients[seat.0].conditions
    }

    /// Virtual time since the harness was made.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Runs one step of each server, then one frame of each client.
    pub fn step(&mut self) {
        self.now += STEP;
        self.server.update();
        for server in &mut self.others {
            server.update();
        }
        for client in &mut self.clients {
            client.relay(self.now);
            if !client.conditions.frozen {
                let delta = self.now - std::mem::replace(&mut client.last_frame, self.now);
                client.app.insert_resource(TimeUpdateStrategy::ManualDuration(delta));
                client.app.update();
            }
            client.relay(self.now);
        }
    }

    /// Steps until at least this much time has passed.
    pub fn advance(&mut self, time: Duration) {
        let end = self.now + time;
        while self.now < end {
            self.step();
        }
    }

    /// Steps until each of the first server's [`AtlasFile`](super::AtlasFile)s has loaded or failed. Files
    /// are read in real time, so the number of steps varies.
    pub fn load_atlases(&mut self) {
        while self.server.world_mut().run_system_cached(atlas_file::is_loading).unwrap_or(false) {
            std::thread::yield_now();
            self.step();
        }
        self.step();
    }
}

impl Client {
    fn relay(&mut self, now: Duration) {
        self.wire.take_if(|wire| !wire.relay(&self.conditions, now));
    }
}

/// Takes over a server's clock and starts it, for a harness of your own. Each update is then one [`STEP`].
pub fn start(mut server: App) -> App {
    server.add_systems(First, registry::await_loads);
    take_over(&mut server);
    server.world_mut().resource_mut::<NextState<ServerState>>().set(ServerState::Running);
    server.update();
    server
}

fn take_over(app: &mut App) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
        .insert_resource(Time::<Fixed>::from_duration(STEP));
    app.finish();
    app.cleanup();
    run_single_threaded(app);
}

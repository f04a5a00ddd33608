//! Steps a server `App` and its client `App`s by hand, on virtual time, with no display or socket.

mod wire;

use std::time::Duration;

use bevy::{prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy};
use bevy_replicon::prelude::*;

use super::{
    link::{Link, LinkPlugin},
    plugin::TeleportPlugin,
    registry,
};
use crate::schedules::run_single_threaded;
pub use wire::Weather;
#[doc(hidden)]
pub use wire::Wire;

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

/// A server, its clients, and the network between them.
pub struct Harness {
    /// The server.
    pub server: App,
    clients: Vec<Client>,
    now: Duration,
}

/// The former name of [`Harness`].
#[deprecated = "renamed to `Harness`"]
pub type Stage = Harness;

struct Client {
    app: App,
    weather: Weather,
    last_frame: Duration,
    wire: Option<Wire>,
}

impl Harness {
    /// Takes over a server's clock and starts it.
    pub fn new(server: App) -> Self {
        Self { server: start(server), clients: Vec::new(), now: Duration::ZERO }
    }

    /// Drops the server, as in a crash, and starts another. Every connection is lost.
    pub fn replace_server(&mut self, server: App) {
        self.server = start(server);
    }

    /// Takes over a client's clock. It is not connected yet.
    pub fn seat(&mut self, mut app: App) -> Seat {
        take_over(&mut app);
        app.update();
        self.clients.push(Client { app, weather: default(), last_frame: self.now, wire: None });
        Seat(self.clients.len() - 1)
    }

    /// Lays a new wire for this seat. Returns the server's entity for it, and the end that the
    /// client should spawn.
    pub fn wire(&mut self, seat: Seat) -> (Entity, Link) {
        let seed = self.now.as_millis() as u64 ^ ((seat.0 as u64) << 48);
        let (wire, server_end, client_end) = Wire::new(self.server.world().resource(), seed);
        self.clients[seat.0].wire = Some(wire);
        (self.server.world_mut().spawn(server_end.client()).id(), client_end)
    }

    /// Connects a client, and returns the server's entity for it.
    pub fn connect(&mut self, seat: Seat) -> Entity {
        let (entity, link) = self.wire(seat);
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
    pub fn weather(&mut self, seat: Seat) -> &mut Weather {
        &mut self.clients[seat.0].weather
    }

    /// Virtual time since the harness was made.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Runs one step of the server, then one frame of each client.
    pub fn step(&mut self) {
        self.now += STEP;
        self.server.update();
        for client in &mut self.clients {
            client.relay(self.now);
            if !client.weather.frozen {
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
}

impl Client {
    fn relay(&mut self, now: Duration) {
        self.wire.take_if(|wire| !wire.relay(&self.weather, now));
    }
}

/// Takes over a server's clock and starts it.
#[doc(hidden)]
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

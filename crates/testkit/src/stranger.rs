//! A client that keeps to the transport and to nothing else.

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        self,
        net::{
            Connection, Ending, Terms, dial,
            session::Session,
            transport::{Active, ConnectionEnded},
            websocket,
        },
        protocol::{Credentials, Login, snapshot::Changes},
        secret::Secret,
    },
    run_single_threaded,
    teleport::{Sequence, TeleportRequest, protocol::TeleportClientMessage},
};

use crate::{harness::CONTENT, programs::PATIENCE};

/// A client with none of the game's manners.
pub struct Stranger(pub App);

#[derive(Resource)]
struct Told(String);

impl Stranger {
    /// An address that starts with `ws://` is a page's port.
    pub fn connect(address: &str) -> Self {
        let mut app = App::new();
        let replicon = game::replicon().disable::<ServerPlugin>().disable::<ServerMessagePlugin>();
        app.add_plugins((game::headless_engine(), replicon, game::plugin));
        app.add_observer(|ended: On<ConnectionEnded>, mut commands: Commands| {
            commands.insert_resource(Told(words(ended.ending.clone())))
        });
        app.finish();
        run_single_threaded(&mut app);
        let mut stranger = Self(app);
        let connection = stranger.dial(address);
        stranger.play_on(connection);
        stranger
    }

    /// Opens a connection, and leaves it aside.
    pub fn dial(&mut self, address: &str) -> Entity {
        let world = self.0.world_mut();
        let terms = Terms::client(world.resource());
        let connection = match address.strip_prefix("ws://") {
            Some(address) => websocket::dial(address.parse().unwrap(), terms),
            None => dial::dial(vec![address.parse().unwrap()], None, terms),
        };
        world.spawn(connection).id()
    }

    pub fn play_on(&mut self, connection: Entity) {
        let world = self.0.world_mut();
        if let Ok(before) = world.query_filtered::<Entity, With<Active>>().single(world) {
            world.entity_mut(before).remove::<Active>();
        }
        world.entity_mut(connection).insert(Active);
        self.0.update();
        self.until(|world| {
            assert!(!world.contains_resource::<Told>(), "the handshake failed");
            *world.resource::<State<ClientState>>() == ClientState::Connected
        });
    }

    pub fn send_login(&mut self, name: &str, change: impl FnOnce(&mut Login)) {
        let (protocol, key) = (*self.0.world().resource(), Secret::from_code(name));
        let credentials = Credentials::new(protocol, CONTENT.edition.digest, name.into(), key);
        let login = credentials.login(self.connection().binding().unwrap());
        let mut login = Login { version: "9.9.9".into(), ..login };
        change(&mut login);
        self.0.world_mut().write_message(login);
    }

    pub fn log_in(address: &str, name: &str, change: impl FnOnce(&mut Login)) -> Self {
        let mut stranger = Self::connect(address);
        stranger.send_login(name, change);
        stranger
    }

    fn connection(&mut self) -> &Connection {
        let world = self.0.world_mut();
        world.query_filtered::<&Connection, With<Active>>().single(world).unwrap()
    }

    pub fn session(&mut self) -> Session {
        self.connection().session().unwrap().clone()
    }

    pub fn join(address: &str, name: &str) -> Self {
        let mut stranger = Self::log_in(address, name, |_| ());
        stranger.until(|world| !world.resource::<Messages<Changes>>().is_empty());
        stranger
    }

    pub fn until(&mut self, mut done: impl FnMut(&mut World) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !done(self.0.world_mut()) {
            assert!(Instant::now() < deadline);
            self.0.update();
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Does this in every frame until the server hangs up, and returns what the server said.
    pub fn told_while(mut self, mut mischief: impl FnMut(&mut World)) -> String {
        self.until(|world| {
            mischief(world);
            world.contains_resource::<Told>()
        });
        self.0.world().resource::<Told>().0.clone()
    }

    pub fn told(self) -> String {
        self.told_while(|_| ())
    }
}

pub fn send_bytes(world: &mut World, channel: usize, bytes: Vec<u8>) {
    world.resource_mut::<ClientMessages>().send(channel, bytes);
}

pub fn flood(world: &mut World) {
    world.write_message_batch((0..100).map(|_| {
        TeleportClientMessage::Request(
            Sequence::default(),
            TeleportRequest::Spell("nothing".into()),
        )
    }));
}

#[track_caller]
pub fn assert_says(told: String, words: &str) {
    assert!(told.contains(words), "{told:?}");
}

#[track_caller]
pub fn words(ending: Ending) -> String {
    let Ending::Said(words) = ending else { panic!("no reason was given: {ending:?}") };
    words
}

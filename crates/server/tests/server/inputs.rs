//! Feeds arbitrary input to everything that parses. The property tests and the fuzz targets both
//! call these; each panics if the input does harm.

use std::sync::{Arc, LazyLock, mpsc};

use bevy::prelude::*;
use bevy_replicon::{postcard, prelude::*};
use farstep_server::game::play::parties::{PartyRow, PartyWrite, Revision};
use farstep_server::game::{
    ops::{
        console::Console,
        runner::shut_down,
        settings::Settings,
        setup::{self, Setup},
    },
    play::admin_actions::{ActionNumber, AdminAction, LoggedAction},
    play::roster::Roster,
    store::{
        ActionError, Archive, Backend, Deletion, Export, Record, Store, StoreError, Visitor,
        clock::{Timestamp, WallClock},
    },
};
use farstep_shared::{
    game::{
        console::Printer,
        content::{self, Content, Files, Manifest, Source},
        duration,
        name::{NameKey, PlayerName},
        net::wire::{self, Deframer, SessionId},
        protocol::{Credentials, LOGIN_CHANNEL, Login},
        secret::{Binding, Secret},
        stop::Stop,
        world::Grounds,
    },
    teleport::{link::Link, testing::Harness},
};

static FILES: LazyLock<Files> = LazyLock::new(|| Source::BuiltIn.files().unwrap());
static CONTENT: LazyLock<Content> = LazyLock::new(|| content::read(&FILES).unwrap());

pub fn duration(text: &str) {
    if let Ok(length) = duration::parse(text) {
        let millis = duration::millis(length);
        assert_eq!(duration::parse(&format!("{millis}ms")).map(duration::millis), Ok(millis));
    }
    _ = Settings::default().apply_toml(text.as_bytes());
}

/// Replaces a stretch of one of the built-in files.
pub fn content(file: u8, start: u16, length: u8, bytes: &[u8]) {
    let documents: Vec<_> = FILES.iter().filter(|(path, _)| path.ends_with(".toml")).collect();
    let (path, original) = documents[usize::from(file) % documents.len()];
    let start = usize::from(start) % original.len();
    let end = (start + usize::from(length)).min(original.len());
    let mut files = FILES.clone();
    files.insert(path, [&original[..start], bytes, &original[end..]].concat());

    match content::read(&files) {
        Ok(content) => {
            assert!(content.atlas.destinations.values().all(|to| to.arrival.position.is_finite()))
        }
        Err(faults) => assert!(faults.errors() > 0 && faults.to_string().contains("error")),
    }
}

/// However a lane's bytes are cut into packets, the same messages come out, and none is too large.
pub fn framing(largest: u8, packet: u8, bytes: &[u8]) {
    let read = |packet: usize| {
        let (mut deframer, mut messages) = (Deframer::new(largest.into()), Vec::new());
        let outcome = bytes.chunks(packet).try_for_each(|chunk| {
            deframer.push(chunk);
            std::iter::from_fn(|| deframer.pop().transpose())
                .try_for_each(|it| it.map(|it| messages.push(it)))
        });
        (messages, outcome)
    };
    let whole = read(usize::MAX);
    assert_eq!(whole, read(usize::from(packet) + 1));
    for message in whole.0 {
        let mut deframer = Deframer::new(largest.into());
        deframer.push(&wire::frame(&message));
        assert_eq!(deframer.pop(), Ok(Some(message)));
    }

    let session = SessionId(4 * u64::from(packet));
    if let Ok((parcel, ordinal)) = wire::read_datagram(session, bytes) {
        assert_eq!(
            wire::read_datagram(session, &wire::datagram(session, parcel.0, ordinal, &parcel.1)),
            Ok((parcel, ordinal))
        );
    }
    let mut bundle = bytes;
    while let Ok((channel, message)) = wire::take_from_bundle(&mut bundle, largest.into()) {
        let mut again = Vec::new();
        wire::add_to_bundle(&mut again, channel, &message);
        assert_eq!(wire::take_from_bundle(&mut &again[..], largest.into()), Ok((channel, message)));
    }
    if let Ok(challenge) = wire::Challenge::decode(bytes) {
        assert_eq!(challenge.encode(), bytes);
    }
    if let Ok(manifest) = Manifest::decode(bytes) {
        assert!(manifest.0.len() <= bytes.len() && manifest.0.iter().all(|it| it.size <= 1 << 20));
    }
}

/// A server with a player logged in, and a connection that has not.
pub struct Victim {
    stage: Harness,
    connections: [Option<(Entity, Link)>; 2],
}

impl Default for Victim {
    fn default() -> Self {
        let setup = Setup {
            member: None,
            admin_actions: default(),
            content: CONTENT.clone(),
            source: Source::Folder("no such folder".into()),
            settings: Settings::default(),
            store: Store::inline(NoDisk),
            clock: WallClock::new(default),
            seed: 1,
            printer: Printer::silent(),
        };
        Self { stage: Harness::new(setup::app(setup)), connections: [None, None] }
    }
}

impl Victim {
    pub fn message(&mut self, logged_in: bool, channel: u8, bytes: &[u8]) {
        let client = self.connection(logged_in);
        let world = self.stage.server.world_mut();
        let channel =
            usize::from(channel) % world.resource::<RepliconChannels>().client_channels().len();
        world.resource_mut::<ServerMessages>().insert_received(client, channel, bytes.to_vec());
        self.step();
    }

    /// Sends an honest login in this name, with a stretch of it replaced. It has the wrong key for ada.
    pub fn login(&mut self, name: &str, start: u8, length: u8, bytes: &[u8]) {
        let ada = self.connection(true);
        let honest = postcard::to_extend(&self.honest_login(name, "guess"), Vec::new()).unwrap();
        let start = usize::from(start).min(honest.len());
        let end = (start + usize::from(length)).min(honest.len());
        self.message(
            false,
            LOGIN_CHANNEL as u8,
            &[&honest[..start], bytes, &honest[end..]].concat(),
        );
        self.step();

        let world = self.stage.server.world();
        assert!(world.get::<AuthorizedClient>(ada).is_some(), "another's login threw ada out");
        self.connections[0] = None;
        // Before she falls silent, and before the new characters add up.
        if world.resource::<Time>().elapsed().as_secs() > 8 {
            *self = Self::default();
        }
    }

    fn honest_login(&self, name: &str, key: &str) -> Login {
        let (protocol, key) = (*self.stage.server.world().resource(), Secret::from_code(key));
        Credentials::new(protocol, CONTENT.edition.digest, name.into(), key)
            .login(Binding::IN_PROCESS)
    }

    pub fn console_line(&mut self, line: &str) {
        self.connection(true);
        let (printer, replies) = Printer::channel();
        self.stage.server.world().resource::<Console>().operator().submit(line.into(), printer);
        let reply = loop {
            self.step();
            if self.stage.server.world().resource::<Stop>().is_requested() {
                shut_down(self.stage.server.world_mut()).unwrap();
                *self = Self::default();
            }
            match replies.try_recv() {
                Err(mpsc::TryRecvError::Empty) => (),
                reply => break reply.expect("every line is owed a reply"),
            }
        };
        let json: serde_json::Value = serde_json::from_str(&reply.json).unwrap();
        assert!(json["reply"].is_string() && json["ok"] == reply.ok && !reply.json.contains('\n'));
        assert!(!reply.words.contains(|c: char| c.is_control() && c != '\n'));
    }

    /// Connects again if the last input got the connection closed.
    fn connection(&mut self, logged_in: bool) -> Entity {
        let world = self.stage.server.world_mut();
        let slot = &mut self.connections[usize::from(logged_in)];
        // A far end that is never read must not be kept for ever.
        let is_fresh = !world.resource::<Time>().elapsed().as_millis().is_multiple_of(20_000);
        if let Some((client, _)) =
            slot.as_ref().filter(|(client, _)| is_fresh && world.get_entity(*client).is_ok())
        {
            return *client;
        }
        let (near, far) = Link::pair();
        let client = world.spawn(near.client()).id();
        *slot = Some((client, far));
        if logged_in {
            let message = self.honest_login("ada", "ada");
            self.stage
                .server
                .world_mut()
                .write_message(FromClient { client_id: client.into(), message });
            (0..2).for_each(|_| self.step());
        }
        client
    }

    fn step(&mut self) {
        self.stage.step();
        let world = self.stage.server.world();
        if let Some(ada) = world.resource::<Roster>().get(&"ada".parse::<PlayerName>().unwrap()) {
            let position = world.get::<Transform>(ada).unwrap().translation;
            assert!(
                world.resource::<Grounds>().island().footing(position).is_ok(),
                "ada is at {position}"
            );
        }
    }
}

struct NoDisk;

impl Backend for NoDisk {
    fn claim(&mut self, _: &NameKey) -> Result<Option<Record>, StoreError> {
        Ok(None)
    }

    fn save(&mut self, _: &[&Record]) -> Result<(), StoreError> {
        Ok(())
    }

    fn release(&mut self, _: &[&NameKey]) -> Result<(), StoreError> {
        Ok(())
    }

    fn archive(&self) -> Arc<dyn Archive> {
        Arc::new(Self)
    }
}

impl Export for NoDisk {
    fn export(&self, _: Timestamp, _: Visitor) -> Result<(), StoreError> {
        Ok(())
    }
}

impl Archive for NoDisk {
    fn delete(&self, _: &Deletion, _: Timestamp) -> Result<(), ActionError> {
        Ok(())
    }

    fn scrub(&self, _: &Deletion) -> Result<(), StoreError> {
        Ok(())
    }

    fn admin_actions(
        &self,
        _: ActionNumber,
        _: Timestamp,
    ) -> Result<Vec<LoggedAction>, StoreError> {
        Ok(Vec::new())
    }

    fn parties(&self, _: Revision) -> Result<Vec<PartyRow>, StoreError> {
        Ok(Vec::new())
    }

    fn write_parties(&self, _: Revision, _: &[PartyWrite]) -> Result<bool, StoreError> {
        Ok(true)
    }

    fn record_action(&self, _: &AdminAction, _: Timestamp) -> Result<(), ActionError> {
        Ok(())
    }
}

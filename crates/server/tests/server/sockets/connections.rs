//! The transport alone, with no game at either end.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_replicon::{bytes::Bytes, prelude::*};
use farstep_server::game::net::identity::Identity;
use farstep_shared::game::{
    self,
    content::SharedContent,
    net::{
        Breach, Connection, ConnectionTask, Ending, Terms, dial, quic,
        session::Session,
        wire::{self, Lane, Ordinal},
    },
    secret::Digest,
};

use crate::{harness::CONTENT, programs::PATIENCE};
use farstep_testkit::relay::{Faults, Relay};

static CHANNELS: LazyLock<RepliconChannels> = LazyLock::new(|| {
    let mut app = App::new();
    app.add_plugins((game::headless_engine(), game::replicon(), game::plugin));
    app.world_mut().remove_resource().unwrap()
});

/// A port that refuses so many callers and takes the next, and the server's end of that.
fn listen(refusals: usize) -> (SocketAddr, Digest, Connection) {
    let identity = Identity::load(tempfile::tempdir().unwrap().path(), &default()).unwrap();
    let config = quic::server_config(identity.tls).unwrap();
    let endpoint = quic::endpoint(UdpSocket::bind("127.0.0.1:0").unwrap(), Some(config)).unwrap();
    let address = endpoint.local_addr().unwrap();
    let terms =
        Terms::server(&CHANNELS, 2048, u32::MAX.into(), SharedContent::new(CONTENT.clone()));
    let (connection_task, connection) = ConnectionTask::new(terms);
    quic::runtime().spawn(connection_task.run(async move {
        for _ in 0..refusals {
            endpoint.accept().await.unwrap().refuse();
        }
        Ok(endpoint.accept().await.unwrap().await?)
    }));
    (address, identity.fingerprint, connection)
}

fn until<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + 3 * PATIENCE;
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(Instant::now() < deadline);
        thread::sleep(Duration::from_millis(1));
    }
}

/// Sends numbered messages on each channel, and notes the numbers that come.
struct Counter {
    connection: Connection,
    sent: Vec<u32>,
    heard: Vec<Vec<u32>>,
}

impl Counter {
    const ENOUGH: usize = 70_000;

    fn new(connection: Connection, sends: &[Channel], hears: &[Channel]) -> Self {
        Self { connection, sent: vec![0; sends.len()], heard: vec![Vec::new(); hears.len()] }
    }

    fn send_until_heard_by(&mut self, other: &Self) {
        for (channel, sent) in self.sent.iter_mut().enumerate() {
            let is_wanted = other.heard[channel].len() < Self::ENOUGH;
            for _ in (0..50)
                .filter(|_| is_wanted && self.connection.backlog() < 32 << 10)
                .collect::<Vec<_>>()
            {
                self.connection.send(channel, &sent.to_le_bytes());
                *sent += 1;
            }
        }
        self.connection.flush();
        let hear = |channel: usize, bytes: Bytes| {
            self.heard[channel].push(u32::from_le_bytes(bytes[..].try_into().unwrap()))
        };
        self.connection.receive(hear).unwrap();
    }
}

#[test]
fn every_channel_keeps_its_promise_past_65_536_messages_on_a_bad_network() {
    let (address, _, connection) = listen(0);
    let (delay, jitter) = (Duration::from_millis(1), Duration::from_millis(3));
    let relay = Relay::start(address, Faults { delay, jitter, lost: 0.05, repeated: 0.05 }, 1);
    let (down, up) = (CHANNELS.server_channels(), CHANNELS.client_channels());
    let mut server = Counter::new(connection, down, up);
    let mut client =
        Counter::new(dial::dial(vec![relay.address], None, Terms::client(&CHANNELS)), up, down);

    until(|| {
        server.send_until_heard_by(&client);
        client.send_until_heard_by(&server);
        server.heard.iter().chain(&client.heard).all(|it| it.len() >= Counter::ENOUGH).then_some(())
    });

    for (mut heard, kind) in
        server.heard.into_iter().zip(up).chain(client.heard.into_iter().zip(down))
    {
        if *kind == Channel::Unreliable {
            assert!(!heard.is_sorted(), "the relay reordered nothing");
            heard.sort_unstable();
            assert!(heard.is_sorted_by(|a, b| a < b), "a message came twice");
            assert!(heard[heard.len() - 1] as usize >= heard.len(), "the relay lost nothing");
        } else {
            assert!(heard.iter().copied().eq(0..heard.len() as u32));
        }
    }
}

#[test]
fn a_copy_stands_in_for_its_message_once_and_only_in_its_turn() {
    let (address, _, mut connection) = listen(0);
    let (session, mut lane) = quic::runtime().block_on(async {
        let endpoint = dial::endpoint_for(address).unwrap();
        let session = Session::open(&dial::connect(&endpoint, address, None).await.unwrap())
            .await
            .ok()
            .unwrap();
        let lane = session.open_lane(Lane::Channel(1)).await.unwrap();
        (session, lane)
    });
    let mut write = |word: &str| {
        quic::runtime().block_on(lane.write_chunk(wire::frame(word.as_bytes()))).unwrap()
    };
    let copy = |ordinal, word: &str| {
        let copy = wire::datagram(session.id, 1, Ordinal::new(ordinal), word.as_bytes());
        session.connection.send_datagram(copy).unwrap();
    };
    let mut hear = |count| {
        let mut heard = Vec::new();
        until(|| {
            connection.receive(|_, word| heard.push(word)).unwrap();
            (heard.len() >= count).then(|| heard.clone())
        })
    };

    write("one");
    assert_eq!(hear(1), ["one"]);
    [(1, "one"), (3, "three"), (2, "two"), (2, "two")]
        .into_iter()
        .for_each(|(ordinal, word)| copy(ordinal, word));
    assert_eq!(hear(1), ["two"]);
    ["two", "three", "four"].into_iter().for_each(&mut write);
    assert_eq!(hear(2), ["three", "four"]);
}

#[test]
fn a_client_that_never_reads_is_given_up_on_and_told_why() {
    let (address, _, mut connection) = listen(0);
    let session = quic::runtime().block_on(async {
        let endpoint = dial::endpoint_for(address).unwrap();
        Session::open(&dial::connect(&endpoint, address, None).await.unwrap()).await.ok().unwrap()
    });

    let mut sent = 0;
    let ending = until(|| {
        if connection.session().is_some() {
            connection.send(0, &[0; 1000]);
            connection.flush();
            sent += 1000;
        }
        connection.receive(|_, _| ()).err()
    });
    connection.hang_up("Read!".into());

    assert_eq!(ending, Breach::NotReading.into());
    assert!(sent < 1 << 20, "{sent} bytes were held for it");
    let closed = quic::runtime().block_on(session.connection.closed());
    assert_eq!(Ending::from(closed), Ending::Said("Read!".into()));
}

#[test]
fn a_server_that_has_no_place_is_called_again() {
    let (address, _, _line) = listen(2);
    let mut client = dial::dial(vec![address], None, Terms::client(&CHANNELS));

    until(|| {
        client.receive(|_, _| ()).unwrap();
        client.session().cloned()
    });
}

#[test]
fn each_of_a_hosts_addresses_is_tried() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (impostor, _, _impostors_line) = listen(0);
    let (address, key, _line) = listen(0);
    let addresses = vec![silent.local_addr().unwrap(), impostor, address];
    let mut client = dial::dial(addresses, Some(key), Terms::client(&CHANNELS));

    let session = until(|| {
        client.receive(|_, _| ()).unwrap();
        client.session().cloned()
    });

    assert_eq!((session.connection.remote_address(), session.server_key()), (address, Some(key)));
}

//! What anyone can do to a server's port, below the game's own messages.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use bevy::prelude::*;
use farstep_server::game::bots::{Bot, Playbook, Tally};
use farstep_shared::game::{
    net::{
        Ending, bulk, dial, quic,
        session::{PROTOCOL, Session},
        wire::{self, Deframer, Lane},
    },
    protocol::{LOGIN_CHANNEL, snapshot::Changes},
    secret::Secret,
};
use quinn::Connection;
use tokio::time::{sleep, timeout};
use web_transport_quinn::proto::{ConnectRequest, ConnectResponse, Settings};

use crate::{harness::CONTENT, programs::*, stranger::*};

fn run<T>(story: impl Future<Output = T>) -> T {
    quic::runtime().block_on(async { timeout(PATIENCE, story).await.unwrap() })
}

async fn handshake(site: &Site) -> Connection {
    let address: SocketAddr = site.address.parse().unwrap();
    dial::connect(&dial::endpoint_for(address).unwrap(), address, None).await.unwrap()
}

async fn open(site: &Site) -> Session {
    Session::open(&handshake(site).await).await.unwrap()
}

async fn last_words(connection: &Connection) -> String {
    words(connection.closed().await.into())
}

fn request(site: &Site) -> ConnectRequest {
    ConnectRequest::new(format!("https://{}", site.address).parse::<url::Url>().unwrap())
}

#[test]
fn no_datagram_stops_the_server() {
    let mut site = Site::new("");
    let mut ada = Stranger::join(&site.address, "ada");
    let mut rng = fastrand::Rng::with_seed(1);
    for length in 0..=20 {
        let noise: Vec<_> = (0..length).map(|_| rng.u8(..)).collect();
        let mut member = Stranger::join(&site.address, "bob");
        for session in [run(open(&site)), member.session()] {
            for bytes in [vec![0; length], [vec![0], vec![0; length]].concat(), noise.clone()] {
                _ = session.connection.send_datagram(bytes.into());
            }
        }
        site.server.say("status bob");
        ada.0.world_mut().write_message(farstep_shared::game::protocol::Heartbeat);
        ada.0.update();
    }

    site.server.say("kick ada");
    assert_says(ada.told(), "kicked");
}

#[test]
fn those_who_never_get_as_far_as_a_login_are_closed_with_a_reason() {
    let site = Site::new("--set limits.login_time=2s");
    let never_asks = async { last_words(&handshake(&site).await).await };
    let never_logs_in = async { last_words(&open(&site).await.connection).await };
    let trickles = async {
        let session = open(&site).await;
        let mut lane = session.open_lane(Lane::Channel(LOGIN_CHANNEL)).await.unwrap();
        for byte in wire::frame(&[0; 2000]) {
            if lane.write_all(&[byte]).await.is_err() {
                break;
            }
            sleep(Duration::from_millis(100)).await;
        }
        last_words(&session.connection).await
    };

    let told = run(async { tokio::join!(never_asks, never_logs_in, trickles) });

    <[_; 3]>::from(told).into_iter().for_each(|told| assert_says(told, "too long to log in"));
}

#[test]
fn a_false_length_many_streams_a_bad_request_and_endless_fetching_each_end_their_connection() {
    let site = Site::new("--set limits.login_time=1m");
    let boasts = async {
        let session = open(&site).await;
        let mut lane = session.open_lane(Lane::Channel(LOGIN_CHANNEL)).await.unwrap();
        lane.write_all(&wire::encode(&[1 << 60], &[])).await.unwrap();
        last_words(&session.connection).await
    };
    let opens_streams = async {
        let (session, mut lanes) = (open(&site).await, Vec::new());
        while let Some(lane) = session.open_lane(Lane::Channel(LOGIN_CHANNEL)).await {
            lanes.push(lane);
        }
        assert!(lanes.len() < 20);
        last_words(&session.connection).await
    };
    let babbles = async {
        let connection = handshake(&site).await;
        let mut control = connection.open_uni().await.unwrap();
        _ = control.write_all(&wire::encode(&[0, 4, 1 << 60], &[1; 20_000])).await;
        last_words(&connection).await
    };
    let fetches = async {
        let (session, manifest) = (open(&site).await, [(CONTENT.edition.digest, u64::MAX)]);
        while bulk::fetch(&session, &manifest, |_| (), |_, _| ()).await.is_ok() {}
        last_words(&session.connection).await
    };

    let told = run(async { tokio::join!(boasts, opens_streams, babbles, fetches) });

    assert_says(told.0, "too large");
    assert_says(told.1, "too many streams");
    assert_says(told.2, "makes no sense");
    assert_says(told.3, "too many messages");
    Stranger::join(&site.address, "ada");
}

#[test]
#[cfg(target_os = "linux")]
fn one_address_cannot_fill_the_pending_places() {
    let site = Site::new("--set limits.login_time=1m --set limits.pending=40");
    let address: SocketAddr = site.address.parse().unwrap();
    let mut early = Stranger::connect(&site.address);
    let endpoint = quic::endpoint(std::net::UdpSocket::bind("127.0.0.2:0").unwrap(), None).unwrap();

    let endings = run(async {
        let mut crowd = tokio::task::JoinSet::new();
        for _ in 0..200 {
            let endpoint = endpoint.clone();
            crowd.spawn(async move {
                match dial::connect(&endpoint, address, None).await {
                    Ok(connection) => connection.closed().await.into(),
                    Err(ending) => ending,
                }
            });
        }
        let mut endings = Vec::new();
        while crowd.len() > 32 {
            endings.push(crowd.join_next().await.unwrap().unwrap());
        }
        crowd.detach_all();
        endings
    });

    for ending in endings.into_iter().filter(|ending| *ending != Ending::Busy) {
        assert_says(words(ending), "waiting to log in");
    }
    early.send_login("ada", |_| ());
    early.until(|world| !world.resource::<Messages<Changes>>().is_empty());
    Stranger::join(&site.address, "bob");
}

#[test]
fn callers_who_have_gone_give_their_places_back() {
    let site = Site::new("");
    let terms = Playbook::new(CONTENT.clone()).terms;
    // More than one address may hold at once.
    for _ in 0..100 {
        let mut line = dial::dial(vec![site.address.parse().unwrap()], None, terms.clone());
        run(async {
            while line.session().is_none() {
                line.receive(|_, _| ()).unwrap();
                sleep(Duration::from_millis(1)).await;
            }
        });
    }
}

#[test]
fn a_client_of_the_first_release_is_told_to_update() {
    let site = Site::new("");
    let told = run(async {
        // It names no protocol, and shows its player the reason in the close.
        let (connection, mut settings) = (handshake(&site).await, Settings::default());
        settings.enable_webtransport(1);
        let mut control = connection.open_uni().await.unwrap();
        settings.write(&mut control).await.unwrap();
        let (mut send, mut receive) = connection.open_bi().await.unwrap();
        request(&site).write(&mut send).await.unwrap();
        assert!(ConnectResponse::read(&mut receive).await.unwrap().status.is_success());
        last_words(&connection).await
    });
    assert_says(told, "Update your game");
}

#[test]
fn another_implementation_of_webtransport_can_log_in() {
    let site = Site::new("");
    let playbook = Arc::new(Playbook::new(CONTENT.clone()));
    let mut bot = Bot::new(playbook.clone(), "ada".parse().unwrap(), Secret::from_code("ada"), 1);
    let fingerprint = std::fs::read_to_string(site.data().join("fingerprint")).unwrap();
    run(async {
        let request = request(&site).with_protocol(PROTOCOL);
        let connection = handshake(&site).await;
        let mut exported = [0; 32];
        connection.export_keying_material(&mut exported, b"EXPORTER-farstep-login", b"").unwrap();
        bot.log_in(|| {
            Some(farstep_shared::game::secret::Binding::new(fingerprint.parse().unwrap(), exported))
        });
        let (channel, login) = bot.take_messages().next().unwrap();
        let session = web_transport_quinn::Session::connect(connection, request).await.unwrap();
        let mut lane = session.open_uni().await.unwrap();
        lane.write_all(&[&[channel as u8 + 1], &wire::frame(&login)[..]].concat()).await.unwrap();

        let (server_messages, mut others, mut number) =
            (playbook.server_messages.unwrap(), Vec::new(), [0]);
        let mut answers = loop {
            let mut stream = session.accept_uni().await.unwrap();
            stream.read_exact(&mut number).await.unwrap();
            if usize::from(number[0]) == server_messages + 1 {
                break stream;
            }
            others.push(stream);
        };
        let mut deframer = Deframer::new(1 << 20);
        while !bot.has_joined() {
            deframer.push(&answers.read_chunk(4096, true).await.unwrap().unwrap().bytes);
            while let Some(message) = deframer.pop().unwrap() {
                bot.hear(server_messages, message, &mut Tally::default());
            }
        }
        // Monsters are walking nearby, and news of that comes in datagrams.
        session.read_datagram().await.unwrap();
    });
}

#[test]
fn a_client_can_hold_two_connections_and_move_from_one_to_the_other() {
    let [mut here, mut there] = [(); 2].map(|()| Site::new(""));
    let mut ada = Stranger::join(&here.address, "ada");
    let (first, second) = (ada.session(), ada.dial(&there.address));

    ada.play_on(second);
    ada.0.world_mut().resource_mut::<Messages<Changes>>().clear();
    ada.send_login("ada", |_| ());
    ada.until(|world| !world.resource::<Messages<Changes>>().is_empty());

    assert_eq!(
        [&mut here, &mut there].map(|it| it.server.expect("joined")["name"].clone()),
        ["ada", "ada"]
    );
    assert!(first.connection.close_reason().is_none());
    there.server.say("kick ada");
    ada.until(|world| world.get_entity(second).is_err());
    assert!(first.connection.close_reason().is_none());
    assert_says(ada.told(), "kicked");
}

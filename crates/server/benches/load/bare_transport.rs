//! The floor's transport: aeronet over WebTransport, carrying our traffic with no game behind it.

use std::{
    net::{SocketAddr, UdpSocket},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use aeronet_io::Session;
use aeronet_transport::{
    AeronetTransportPlugin, Transport, TransportSystems,
    lane::{LaneIndex, LaneKind},
    send::flush_on,
};
use aeronet_webtransport::{
    client::{WebTransportClient, WebTransportClientPlugin},
    server::{SessionRequest, SessionResponse, WebTransportServer, WebTransportServerPlugin},
};
use bevy::prelude::*;
use farstep_server::game::net::identity::Identity;
use farstep_shared::game::{
    STEP,
    net::{pin::Pin, quic},
};
use serde::Deserialize;
use serde_json::json;

use crate::process::Process;

const LENGTH: Duration = Duration::from_secs(15);
/// Each end stops by itself, should the benchmark die.
const LIFETIME: Duration = Duration::from_secs(180);
/// What aeronet adds to a packet that holds one message.
const HEADER: f64 = 12.0;

/// For each client, in each second.
#[derive(Clone, Copy, Deserialize)]
pub struct Traffic {
    pub bytes_down: f64,
    packets_down: f64,
    bytes_up: f64,
    packets_up: f64,
}

#[derive(clap::Subcommand)]
pub enum End {
    Server { packets: f64, bytes: f64 },
    Clients { packets: f64, bytes: f64, address: SocketAddr, count: usize },
}

/// The cores that the server's end takes.
pub fn measure(clients: u32, traffic: Traffic) -> f64 {
    let start = |arguments: String| {
        Process::start(Command::new(std::env::current_exe().unwrap()).args(arguments.split(' ')))
    };
    let Traffic { bytes_down, packets_down, bytes_up, packets_up } = traffic;
    let mut server = start(format!("server {packets_down} {bytes_down}"));
    let address = server.expect("listening")["address"].as_str().unwrap().to_owned();
    let mut others = start(format!("clients {packets_up} {bytes_up} {address} {clients}"));
    others.expect("connected");
    _ = (server.cores(), others.cores());
    thread::sleep(LENGTH);
    let cores = server.cores();
    println!(
        "Floor {clients}: the transport's server takes {cores:.2} cores, and its clients {:.2}",
        others.cores()
    );
    cores
}

pub fn run(end: End) {
    let (End::Server { packets, bytes } | End::Clients { packets, bytes, .. }) = end;
    let mut app = App::new();
    app.insert_resource(quic::network_thread())
        .insert_resource(Load { packets, size: (bytes / packets - HEADER).max(1.0) as usize })
        .add_plugins((TaskPoolPlugin::default(), bevy::time::TimePlugin, AeronetTransportPlugin))
        .add_plugins((WebTransportServerPlugin, WebTransportClientPlugin))
        .configure_sets(PostUpdate, TransportSystems::Flush.run_if(|| false))
        .add_observer(|mut request: On<SessionRequest>| request.respond(SessionResponse::Accepted))
        .add_observer(open)
        .add_systems(Update, exchange)
        .finish();
    farstep_shared::run_single_threaded(&mut app);
    if let End::Server { .. } = end {
        listen(app.world_mut());
    }
    let (began, mut dialled) = (Instant::now(), 0);
    let mut due = began;
    while began.elapsed() < LIFETIME {
        if let End::Clients { address, count, .. } = end {
            dial(app.world_mut(), address, count, &mut dialled);
        }
        app.update();
        due += STEP;
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}

fn listen(world: &mut World) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket2::SockRef::from(&socket).set_recv_buffer_size(4 << 20).unwrap();
    println!("{}", json!({ "event": "listening", "address": socket.local_addr().unwrap() }));
    let identity = Identity::load(tempfile::tempdir().unwrap().path(), &default()).unwrap();
    let config = wtransport::ServerConfig::builder().with_bind_socket(socket);
    let config = config.with_custom_tls_and_transport(identity.tls, quic::config()).build();
    WebTransportServer::open(config).apply(world.spawn_empty());
}

fn dial(world: &mut World, address: SocketAddr, count: usize, dialled: &mut usize) {
    let connected = world.query::<&Session>().iter(world).count();
    if *dialled == 0 {
        rlimit::increase_nofile_limit(2 * count as u64).unwrap();
    }
    while *dialled < count.min(connected + 16) {
        *dialled += 1;
        let config = Pin::new(None).client_config(address).unwrap();
        WebTransportClient::connect(config, format!("https://{address}"))
            .apply(world.spawn_empty());
    }
    if connected == count {
        println!("{}", json!({ "event": "connected" }));
    }
}

#[derive(Resource)]
struct Load {
    /// In a second.
    packets: f64,
    size: usize,
}

/// The packets that a session is due to send.
#[derive(Component, Default)]
struct Owed(f64);

fn open(add: On<Add, Session>, mut commands: Commands, sessions: Query<&Session>) {
    let lanes = [LaneKind::UnreliableUnordered];
    let transport = Transport::new(sessions.get(add.entity).unwrap(), lanes, lanes, Instant::now());
    commands.entity(add.entity).insert((transport.unwrap(), Owed::default()));
}

fn exchange(load: Res<Load>, sessions: Query<(&mut Session, &mut Transport, &mut Owed)>) {
    let now = Instant::now();
    for (mut session, mut transport, mut owed) in sessions {
        transport.recv.msgs.drain().for_each(drop);
        transport.recv.acks.drain().for_each(drop);
        owed.0 += load.packets * STEP.as_secs_f64();
        while owed.0 >= 1.0 {
            owed.0 -= 1.0;
            transport.send.push(LaneIndex::new(0), vec![0; load.size].into(), now).unwrap();
            let mtu = session.mtu();
            session.send.extend(flush_on(&mut transport, now, mtu));
        }
    }
}

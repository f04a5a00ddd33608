//! The floor: quinn alone, carrying as many packets and bytes as the game did.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use bevy_replicon::bytes::Bytes;
use farstep_server::game::net::identity::Identity;
use farstep_shared::game::{
    STEP,
    net::{dial, quic},
};
use quinn::Connection;
use serde::Deserialize;
use serde_json::json;

use crate::process::Process;

const LENGTH: Duration = Duration::from_secs(15);
/// Each end stops by itself, should the benchmark die.
const LIFETIME: Duration = Duration::from_secs(120);
/// As for the bots.
const CLIENTS_PER_SOCKET: usize = 64;

/// For each client, in each second.
#[derive(Clone, Copy, Deserialize)]
pub struct Traffic {
    pub bytes_down: f64,
    packets_down: f64,
    bytes_up: f64,
    packets_up: f64,
}

/// What one end sends on each connection, in each second.
#[derive(clap::Args)]
pub struct Load {
    packets: f64,
    bytes: f64,
}

/// The cores that the server's end takes.
pub fn measure(clients: u32, traffic: Traffic) -> f64 {
    let Traffic { bytes_down, packets_down, bytes_up, packets_up } = traffic;
    let mut server = Process::helper(&format!("bare-server {packets_down} {bytes_down}"));
    let address = server.expect("listening")["address"].as_str().unwrap().to_owned();
    let mut others =
        Process::helper(&format!("bare-clients {address} {clients} {packets_up} {bytes_up}"));
    others.expect("connected");
    _ = (server.cores(), others.cores());
    thread::sleep(LENGTH);
    let cores = server.cores();
    println!(
        "Bare quinn {clients}: the server {cores:.2} cores, and its clients {:.2}",
        others.cores()
    );
    cores
}

pub fn serve(load: Load) {
    let identity =
        Identity::load(tempfile::tempdir().unwrap().path(), &Default::default()).unwrap();
    let config = quic::server_config(identity.tls).unwrap();
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    quic::enlarge_buffers(&socket).unwrap();
    let endpoint = quic::endpoint(socket, Some(config)).unwrap();
    println!("{}", json!({ "event": "listening", "address": endpoint.local_addr().unwrap() }));
    let (sender, connections) = mpsc::channel();
    quic::runtime().spawn(async move {
        while let Some(incoming) = endpoint.accept().await {
            sender.send(incoming.await.unwrap()).unwrap();
        }
    });
    exchange(&load, &connections);
}

pub fn connect(address: SocketAddr, count: usize, load: Load) {
    let (sender, connections) = mpsc::channel();
    quic::runtime().spawn(async move {
        for first in (0..count).step_by(CLIENTS_PER_SOCKET) {
            let endpoint = dial::endpoint_for(address).unwrap();
            for _ in (first..count).take(CLIENTS_PER_SOCKET) {
                sender.send(dial::connect(&endpoint, address, None).await.unwrap()).unwrap();
            }
        }
        println!("{}", json!({ "event": "connected" }));
    });
    exchange(&load, &connections);
}

fn exchange(load: &Load, newcomers: &mpsc::Receiver<Connection>) {
    let packet = Bytes::from(vec![0; (load.bytes / load.packets) as usize]);
    let (began, mut connections) = (Instant::now(), Vec::new());
    let mut due = began;
    while began.elapsed() < LIFETIME {
        for connection in newcomers.try_iter() {
            connections.push((connection.clone(), 0.0));
            quic::runtime().spawn(async move { while connection.read_datagram().await.is_ok() {} });
        }
        for (connection, owed) in &mut connections {
            *owed += load.packets * STEP.as_secs_f64();
            if *owed >= 1.0 {
                *owed -= 1.0;
                connection.send_datagram(packet.clone()).unwrap();
            }
        }
        due += STEP;
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}

//! A bad network between one client and a server on loopback. The tests and the benchmark share it.

use std::{
    net::SocketAddr,
    sync::{Arc, OnceLock},
    time::Duration,
};

use farstep_shared::game::net::quic;
use fastrand::Rng;
use tokio::{net::UdpSocket, task::JoinSet, time::sleep};

/// What happens to packets, each way.
#[derive(Clone, Copy)]
pub struct Faults {
    pub delay: Duration,
    /// Up to this much more, which reorders them.
    pub jitter: Duration,
    /// Shares of all packets.
    pub lost: f32,
    pub repeated: f32,
}

/// It stops when dropped.
pub struct Relay {
    /// For the client to dial.
    pub address: SocketAddr,
    _task: JoinSet<()>,
}

impl Relay {
    pub fn start(server: SocketAddr, faults: Faults, seed: u64) -> Self {
        let socket = quic::runtime().block_on(UdpSocket::bind("127.0.0.1:0")).unwrap();
        let (address, mut task) = (socket.local_addr().unwrap(), JoinSet::new());
        task.spawn_on(carry(socket.into(), server, faults, seed), quic::runtime().handle());
        Self { address, _task: task }
    }
}

async fn carry(socket: Arc<UdpSocket>, server: SocketAddr, faults: Faults, seed: u64) {
    let (mut rng, client, mut buffer) = (Rng::with_seed(seed), OnceLock::new(), [0; 2048]);
    while let Ok((length, from)) = socket.recv_from(&mut buffer).await {
        let client = *client.get_or_init(|| from);
        let to = if from == server { client } else { server };
        let copies = u8::from(rng.f32() >= faults.lost) + u8::from(rng.f32() < faults.repeated);
        for _ in 0..copies {
            let (socket, packet) = (socket.clone(), buffer[..length].to_vec());
            let delay = sleep(faults.delay + faults.jitter.mul_f32(rng.f32()));
            tokio::spawn(async move {
                delay.await;
                _ = socket.send_to(&packet, to).await;
            });
        }
    }
}

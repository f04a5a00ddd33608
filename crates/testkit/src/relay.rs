//! A bad network between clients and a server on loopback.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    net::SocketAddr,
    sync::Arc,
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

/// Each client gets a socket of its own towards the server.
async fn carry(front: Arc<UdpSocket>, server: SocketAddr, faults: Faults, seed: u64) {
    let (mut rng, mut backs, mut returns) = (Rng::with_seed(seed), BTreeMap::new(), JoinSet::new());
    let mut buffer = [0; 2048];
    while let Ok((length, client)) = front.recv_from(&mut buffer).await {
        let back = match backs.entry(client) {
            Entry::Occupied(back) => back.into_mut(),
            Entry::Vacant(place) => {
                let back = Arc::new(UdpSocket::bind("127.0.0.1:0").await.unwrap());
                returns.spawn(carry_back(back.clone(), front.clone(), client, faults, rng.fork()));
                place.insert(back)
            }
        };
        pass(&buffer[..length], back, server, faults, &mut rng);
    }
}

async fn carry_back(
    back: Arc<UdpSocket>,
    front: Arc<UdpSocket>,
    client: SocketAddr,
    faults: Faults,
    mut rng: Rng,
) {
    let mut buffer = [0; 2048];
    while let Ok(length) = back.recv(&mut buffer).await {
        pass(&buffer[..length], &front, client, faults, &mut rng);
    }
}

fn pass(packet: &[u8], socket: &Arc<UdpSocket>, to: SocketAddr, faults: Faults, rng: &mut Rng) {
    let copies = u8::from(rng.f32() >= faults.lost) + u8::from(rng.f32() < faults.repeated);
    for _ in 0..copies {
        let (socket, packet) = (socket.clone(), packet.to_vec());
        let delay = sleep(faults.delay + faults.jitter.mul_f32(rng.f32()));
        tokio::spawn(async move {
            delay.await;
            _ = socket.send_to(&packet, to).await;
        });
    }
}

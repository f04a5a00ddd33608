//! A client's way to a server.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    time::Duration,
};

use bevy::log::warn;
use quinn::Endpoint;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep},
};

use super::{
    connection::Connection,
    connection_task::{ConnectionTask, Terms},
    ending::Ending,
    pin::Pin,
    quic,
};
use crate::game::{protocol::SILENCE_LIMIT, secret::Digest};

/// The head start that each of a host's addresses has on the next.
const HEAD_START: Duration = Duration::from_millis(300);
/// The head start that a server has on the other worlds of its realm.
const PRECEDENCE: Duration = Duration::from_millis(1500);
/// Between calls to a server that has no place.
const REDIAL_PAUSE: Duration = Duration::from_millis(200);

/// Tries each address, and keeps the first that answers with the pinned key or, with none, any.
pub fn dial(addresses: Vec<SocketAddr>, pinned: Option<Digest>, terms: Terms) -> Connection {
    dial_or(addresses, Vec::new(), pinned, terms)
}

/// The same, and tries `others` too if none of `addresses` answers soon.
pub fn dial_or(
    addresses: Vec<SocketAddr>,
    others: Vec<SocketAddr>,
    pinned: Option<Digest>,
    terms: Terms,
) -> Connection {
    let in_turn = |addresses: Vec<_>, wait: Duration| {
        addresses.into_iter().zip(0..).map(move |(it, place)| (it, wait + HEAD_START * place))
    };
    let starts = in_turn(addresses, Duration::ZERO).chain(in_turn(others, PRECEDENCE)).collect();
    let (connection_task, connection) = ConnectionTask::new(terms);
    quic::runtime().spawn(connection_task.run(race(starts, pinned)));
    connection
}

/// From a socket that other connections may share, trusting any key.
pub fn dial_from(endpoint: Endpoint, address: SocketAddr, terms: Terms) -> Connection {
    let (connection_task, connection) = ConnectionTask::new(terms);
    quic::runtime()
        .spawn(connection_task.run(async move { insist(&endpoint, address, None).await }));
    connection
}

/// A socket that can reach this server. For one on loopback, it listens on loopback alone.
pub fn endpoint_for(server: SocketAddr) -> io::Result<Endpoint> {
    let local: IpAddr = match server.ip() {
        loopback if loopback.is_loopback() => loopback,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((local, 0))?;
    quic::enlarge_buffers(&socket)?;
    quic::endpoint(socket, None)
}

/// QUIC's handshake alone.
pub async fn connect(
    endpoint: &Endpoint,
    address: SocketAddr,
    pinned: Option<Digest>,
) -> Result<quinn::Connection, Ending> {
    let pin = Pin::new(pinned);
    let config = pin.client_config().ok_or(Ending::Lost)?;
    let connecting = endpoint.connect_with(config, address, &address.ip().to_string());
    let connected = connecting.map_err(|_| Ending::Lost)?.await;
    connected.map_err(|error| pin.refused().map_or(error.into(), Ending::KeyChanged))
}

/// Places come free all the time, even in a crowd.
async fn insist(
    endpoint: &Endpoint,
    address: SocketAddr,
    pinned: Option<Digest>,
) -> Result<quinn::Connection, Ending> {
    let deadline = Instant::now() + SILENCE_LIMIT;
    loop {
        match connect(endpoint, address, pinned).await {
            Err(Ending::Busy) if Instant::now() < deadline => sleep(REDIAL_PAUSE).await,
            outcome => return outcome,
        }
    }
}

async fn race(
    starts: Vec<(SocketAddr, Duration)>,
    pinned: Option<Digest>,
) -> Result<quinn::Connection, Ending> {
    let mut attempts = JoinSet::new();
    for (address, wait) in starts {
        attempts.spawn(async move {
            sleep(wait).await;
            let endpoint = endpoint_for(address).inspect_err(
                |cause| warn!(%address, %cause, "cannot open a socket for this server"),
            );
            insist(&endpoint.map_err(|_| Ending::Lost)?, address, pinned).await
        });
    }
    let mut ending = Ending::Lost;
    while let Some(attempt) = attempts.join_next().await {
        match attempt {
            Ok(Ok(quic)) => return Ok(quic),
            // An address that answered has more to say than one that did not.
            Ok(Err(answer)) if ending == Ending::Lost => ending = answer,
            _ => (),
        }
    }
    Err(ending)
}

//! A thousand callers who never log in, and come back whenever they are sent away.

use std::{
    net::{SocketAddr, UdpSocket},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use farstep_shared::game::net::{
    dial, quic,
    session::Session,
    wire::{self, Lane},
};
use quinn::Endpoint;
use tokio::{task::JoinSet, time::sleep};

use crate::site::Site;

const CALLERS: u16 = 1000;
/// Longer than the time to log in.
const LENGTH: Duration = Duration::from_secs(12);
const PAUSE: Duration = Duration::from_millis(500);

/// How many megabytes the server grew by, and how long a real client took to get in meanwhile.
pub fn run(client: &Path, addresses: u16) -> (f64, Option<Duration>) {
    let site = Site::start("");
    let mut callers = JoinSet::new();
    // A server builds the ground around its first player, which is no cost of the strangers'.
    site.client(client, "first", site.address).expect("joined");
    let before = site.server.megabytes("VmRSS");
    for [high, low] in (0..addresses).map(u16::to_be_bytes) {
        let socket = UdpSocket::bind(SocketAddr::from(([127, 1 + high, low, 1], 0))).unwrap();
        let endpoint = quic::endpoint(socket, None).unwrap();
        for caller in 0..CALLERS / addresses {
            callers.spawn_on(
                pester(endpoint.clone(), site.address, caller % 2 == 0),
                quic::runtime().handle(),
            );
        }
    }
    thread::sleep(LENGTH);

    let (player, began) = (site.client(client, "real", site.address), Instant::now());
    let joined = player
        .lines
        .iter()
        .find(|(_, line)| line["event"] == "joined")
        .map(|(time, _)| time - began);
    let growth = site.server.megabytes("VmHWM") - before;
    println!(
        "Among strangers from {addresses} addresses the server grew by {growth:.1} MB from {before:.1}, and a player got in after {joined:.1?}"
    );
    (growth, joined)
}

/// Each leaves as many bytes with the server as it can: in half-sent messages, or with no request made.
async fn pester(endpoint: Endpoint, server: SocketAddr, makes_request: bool) {
    let visit = async || {
        let connection = dial::connect(&endpoint, server, None).await.ok()?;
        if makes_request {
            let (session, mut lanes) = (Session::open(&connection).await.ok()?, Vec::new());
            for channel in 0..10 {
                let mut lane = session.open_lane(Lane::Channel(channel)).await?;
                lane.write_all(&wire::encode(&[2048], &[0; 2047])).await.ok()?;
                lanes.push(lane);
            }
            Some(connection.closed().await)
        } else {
            (0..8).for_each(|_| _ = connection.send_datagram(vec![0; 1000].into()));
            let mut streams = [connection.open_bi().await.ok()?, connection.open_bi().await.ok()?];
            for (stream, _) in &mut streams {
                stream.write_all(&[0; 16 << 10]).await.ok()?;
            }
            Some(connection.closed().await)
        }
    };
    loop {
        visit().await;
        sleep(PAUSE).await;
    }
}

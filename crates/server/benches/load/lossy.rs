//! Real clients, casting spells across a network that is slow and loses packets.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use farstep_server::game::bots::percentile;
use farstep_shared::teleport::Timings;

use crate::{
    relay::{Faults, Relay},
    site::Site,
};

pub const ROUND_TRIP: Duration = Duration::from_millis(100);
const CLIENTS: u64 = 10;
const TRIPS_EACH: usize = 50;

/// From each request to control, less the authored time.
pub fn run(client: &Path) -> Vec<Duration> {
    let site = Site::start("");
    let faults =
        Faults { delay: ROUND_TRIP / 2, jitter: Duration::ZERO, lost: 0.05, repeated: 0.0 };
    let authored = Timings::default().spell_flight + Timings::default().fade_in;
    let players: Vec<_> = (0..CLIENTS)
        .map(|number| {
            let (relay, name) =
                (Relay::start(site.address, faults, number), format!("real{number}"));
            let client = site.client(client, &name, relay.address);
            client.expect("joined");
            for rune in ["law", "air", "earth", "fire"] {
                site.server.say(&format!("give {name} {rune}_rune 900"));
            }
            (relay, client)
        })
        .collect();

    let threads: Vec<_> = players
        .into_iter()
        .zip(0..)
        .map(|((relay, client), seed)| {
            thread::spawn(move || {
                let (_relay, mut rng) = (relay, fastrand::Rng::with_seed(seed));
                let trip = |spell| {
                    // So that requests fall anywhere in a step, and the clients do not all load at once.
                    thread::sleep(Duration::from_millis(rng.u64(300..900)));
                    let asked = Instant::now();
                    client.say(spell);
                    (client.expect_at("released").0 - asked).saturating_sub(authored)
                };
                ["cast tidewatch", "cast elderwood"]
                    .into_iter()
                    .cycle()
                    .take(TRIPS_EACH)
                    .map(trip)
                    .collect::<Vec<_>>()
            })
        })
        .collect();
    let overheads: Vec<_> = threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect();
    let [median, most, nearly_all, worst] =
        [0.5, 0.9, 0.99, 1.0].map(|share| percentile(&overheads, share));
    println!(
        "{} spells on a lossy network: median {median:.0?}, p90 {most:.0?}, p99 {nearly_all:.0?}, worst {worst:.0?}",
        overheads.len()
    );
    overheads
}

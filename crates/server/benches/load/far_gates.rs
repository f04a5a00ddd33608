//! Real clients going to and fro, across a slow network, through a pair of gates between two worlds.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;

use crate::{
    crossings,
    process::{PATIENCE, Process},
    realm_site::RealmSite,
    site,
    workload::CONTENT,
};

const CLIENTS: u64 = 4;
const TRIPS_EACH: usize = 26;
/// Each gate, the destination before it, and the world that it leads to.
const WAYS: [(&str, &str, &str); 2] =
    [("haven_gate", "haven_gate", "west"), ("aurora_gate", "aurora_ridge", "east")];
/// How often a client is asked whether the other world shows.
const GLANCE: Duration = Duration::from_millis(30);

pub struct Trip {
    /// From control, after the trip before, until this gate shows its world.
    pub wait: Duration,
    /// From contact to control.
    pub time: Duration,
    /// Whether the gate was veiled at any time before the move. A client with a window would then fade to black.
    pub was_veiled: bool,
}

pub fn run(client: &Path, round_trip: Duration) -> Vec<Trip> {
    let mut realm = RealmSite::pinning(&[("aurora_ridge", "west"), ("haven_gate", "east")]);
    let relays = crossings::start_behind_relays(&mut realm, round_trip);
    let clients = (0..CLIENTS).map(|number| {
        let name = format!("real{number}");
        let client = site::client(client, &name, relays[0].address, &realm.path("players"));
        client.expect("joined");
        realm.at("east").say(&format!("send {name} haven_gate"));
        client.expect("released");
        (client, number)
    });
    let clients: Vec<_> = clients.collect();
    let threads: Vec<_> =
        clients.into_iter().map(|(it, seed)| thread::spawn(move || travel(&it, seed))).collect();
    threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
}

/// Each turns back about a second after the gate behind it has begun to show.
fn travel(client: &Process, seed: u64) -> Vec<Trip> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let trip = |(gate, threshold, world): (&str, &str, &str)| {
        let began = Instant::now();
        let Vec3 { x, z, .. } = CONTENT.atlas.destinations[threshold].arrival.position;
        client.say(&format!("walk {x} {z}"));
        let wait = await_the_view(client) - began;
        thread::sleep(Duration::from_millis(rng.u64(500..1500)));
        let (contact, mut was_veiled, mut is_through) = (Instant::now(), false, false);
        client.say("status");
        client.say(&format!("enter {gate}"));
        loop {
            let Ok((time, line)) = client.lines.recv_timeout(GLANCE) else {
                client.say("status");
                continue;
            };
            let is_before = line["reply"] == "status" && line["world"] != world;
            was_veiled |= is_before && line["far_world"]["showing"] != true;
            match line["event"].as_str() {
                Some("teleported") => is_through = line["world"] == world,
                Some("released") => {
                    assert!(is_through, "a crossing was turned back");
                    return Trip { wait, time: time - contact, was_veiled };
                }
                Some("teleport_refused" | "teleport_abandoned") => panic!("{line}"),
                _ => (),
            }
        }
    };
    WAYS.into_iter().cycle().take(TRIPS_EACH).map(trip).collect()
}

fn await_the_view(client: &Process) -> Instant {
    let deadline = Instant::now() + PATIENCE;
    loop {
        assert!(Instant::now() < deadline, "the gate stays veiled");
        thread::sleep(GLANCE);
        client.lines.try_iter().for_each(drop);
        client.say("status");
        let (time, status) = client.lines.iter().find(|it| it.1["reply"] == "status").unwrap();
        if status["far_world"]["showing"] == true {
            return time;
        }
    }
}

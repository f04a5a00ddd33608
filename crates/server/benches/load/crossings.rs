//! Real clients casting the same two spells across a slow network: in a realm, where each is a crossing,
//! and on a lone server.

use std::{
    net::UdpSocket,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use farstep_server::game::bots::percentile;

use crate::{
    lossy::ROUND_TRIP,
    process::Process,
    realm_site::RealmSite,
    relay::{Faults, Relay},
    site::Site,
};

const CLIENTS_EACH: u64 = 5;
const TRIPS_EACH: usize = 44;

fn slow(round_trip: Duration) -> Faults {
    Faults { delay: round_trip / 2, jitter: Duration::ZERO, lost: 0.0, repeated: 0.0 }
}

/// Starts `east` and `west`.
pub fn start_behind_relays(realm: &mut RealmSite, round_trip: Duration) -> [Relay; 2] {
    let relays = ["east", "west"].map(|world| {
        let address = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let relay = Relay::start(address, slow(round_trip), 0);
        realm.start(world, address, &format!("--advertise {}", relay.address));
        relay
    });
    realm.await_worlds();
    relays
}

/// From each request to control: in the realm, and on the lone server.
pub fn run(client: &Path) -> [Vec<Duration>; 2] {
    let mut realm = RealmSite::new(&[], "");
    let relays = start_behind_relays(&mut realm, ROUND_TRIP);
    let lone = Site::start("");
    let lone_relay = Relay::start(lone.address, slow(ROUND_TRIP), 0);

    let mut join = |number: u64| {
        let (name, is_lone) = (format!("real{number}"), number >= CLIENTS_EACH);
        let client =
            lone.client(client, &name, if is_lone { &lone_relay } else { &relays[0] }.address);
        client.expect("joined");
        for gift in
            ["law", "air", "earth", "fire"].map(|rune| format!("give {name} {rune}_rune 900"))
        {
            if is_lone { lone.server.say(&gift) } else { drop(realm.at("east").say(&gift)) }
        }
        (client, number)
    };
    let clients: Vec<_> = (0..2 * CLIENTS_EACH).map(&mut join).collect();
    let threads: Vec<_> =
        clients.into_iter().map(|(it, seed)| thread::spawn(move || travel(&it, seed))).collect();
    let mut trips = threads.into_iter().map(|thread| thread.join().unwrap());
    [("crossings", true), ("spells on a lone server", false)].map(|(kind, crosses)| {
        let trips: Vec<_> = trips.by_ref().take(CLIENTS_EACH as usize).flatten().collect();
        assert!(
            trips.iter().all(|&(_, has_crossed)| has_crossed == crosses),
            "a crossing was turned back"
        );
        let times: Vec<_> = trips.into_iter().map(|(time, _)| time).collect();
        let [median, nearly_all, worst] = [0.5, 0.99, 1.0].map(|share| percentile(&times, share));
        println!(
            "{} {kind}: median {median:.3?}, p99 {nearly_all:.3?}, worst {worst:.3?}",
            times.len()
        );
        times
    })
}

/// Each trip's time, and whether it ended in the destination's own world.
fn travel(client: &Process, seed: u64) -> Vec<(Duration, bool)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let trip = |(spell, world)| {
        // So that requests fall anywhere in a step, and the clients do not all load at once.
        thread::sleep(Duration::from_millis(rng.u64(300..900)));
        let asked = Instant::now();
        client.say(spell);
        let has_crossed = client.expect("teleported")["world"] == world;
        (client.expect_at("released").0 - asked, has_crossed)
    };
    [("cast tidewatch", "west"), ("cast elderwood", "east")]
        .into_iter()
        .cycle()
        .take(TRIPS_EACH)
        .map(trip)
        .collect()
}

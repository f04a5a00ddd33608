//! What it costs a world to be looked into, at its busiest place.

use std::{
    thread,
    time::{Duration, Instant},
};

use fastrand::Rng;

use crate::{
    process::cpu_seconds, realm_site::RealmSite, site, travellers::Travellers, workload::Workload,
};

/// Those who play in the world in any case, and those who are added.
const CROWD: u32 = 200;

/// The cores of a world with lookers, and of one with as many more players. The two run side by side.
pub fn run() -> [f64; 2] {
    thread::scope(|scope| {
        [(CROWD, CROWD), (2 * CROWD, 0)]
            .map(|(players, lookers)| scope.spawn(move || cores(players, lookers as usize)))
            .map(|thread| thread.join().unwrap())
    })
}

/// The lookers stand on Aurora Ridge in `east`, before the gate to Central Haven in `west`.
fn cores(players: u32, lookers: usize) -> f64 {
    let mut site = RealmSite::pinning(&[("haven_gate", "west")]);
    site.start_all(&["east", "west"], "");
    site.await_worlds();
    let _bots = site::bots(site.worlds["west"].address, players, "--duration 10m");
    let mut rng = Rng::with_seed(1);
    let names: Vec<_> = (0..players).map(|_| site.at("west").expect("joined")).collect();
    for joined in names {
        let outfit = Workload::Spread.outfit(joined["name"].as_str().unwrap(), &mut rng);
        site.at("west").submit_all(&outfit);
    }
    let began = Instant::now();

    let mut crowd = Travellers::new(&mut site, "east", lookers, ["tidewatch", "elderwood"]);
    for name in crowd.bots().map(|bot| bot.name.clone()).collect::<Vec<_>>() {
        site.at("east").submit_all(&[format!("send {name} aurora_ridge")]);
        crowd.play(Duration::from_millis(50));
    }
    crowd.play(Workload::Spread.warm_up().saturating_sub(began.elapsed()));

    let (before, began) = (cpu_seconds(&site.at("west").child), Instant::now());
    crowd.play(2 * Workload::Spread.length());
    assert_eq!(crowd.bots().filter(|bot| bot.is_looking()).count(), lookers, "all are looking");
    (cpu_seconds(&site.at("west").child) - before) / began.elapsed().as_secs_f64()
}

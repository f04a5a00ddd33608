//! A realm's targets, against a real PostgreSQL.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use farstep_server::game::bots::percentile;

use crate::{
    cluster::Cluster,
    crossings, database, far_gates,
    gauges::ms,
    lookers,
    loopback::{self, Cast},
    lossy::ROUND_TRIP,
    realm_site::{self, HILL, RealmSite},
    scorecard::Scorecard,
    site,
    travellers::{Travellers, amid_kills},
    workload::Workload,
};

pub fn score_crossings(card: &mut Scorecard, client: &Path) {
    let [crossing, within] = crossings::run(client).map(|times| ms(percentile(&times, 0.99)));
    let measure =
        "A crossing at 100 ms, beyond the same teleport on one server, 99th percentile (ms)";
    card.limit(measure, crossing - within, ms(ROUND_TRIP) + 100.0);
}

pub fn score_gates(card: &mut Scorecard, client: &Path) {
    for round_trip in [0, 100, 300].map(Duration::from_millis) {
        let trips = far_gates::run(client, round_trip);
        let times: Vec<_> = trips.iter().map(|trip| trip.time).collect();
        let name = format!("A gate to another world at {} ms", ms(round_trip));
        let waits: Vec<_> = trips.iter().map(|trip| trip.wait).collect();
        let [median, wait] = [&times, &waits].map(|it| percentile(it, 0.5));
        println!(
            "{name}: the median takes {median:.3?}, and shows {wait:.2?} after the trip before"
        );
        card.limit(
            &format!("{name}: contact to control, 99th percentile (ms)"),
            ms(percentile(&times, 0.99)),
            1200.0 + ms(3 * round_trip),
        );
        let veiled = trips.iter().filter(|trip| trip.was_veiled).count();
        card.limit(
            &format!("{name}: trips that found it veiled, of {}", trips.len()),
            veiled as f64,
            0.0,
        );
    }
}

pub fn score_lookers(card: &mut Scorecard) {
    let [looking, playing] = lookers::run();
    card.ratio("Cores with 200 looking in, to with 200 more playing", looking, playing, 1.0);
}

/// The two run side by side, so that whatever else the machine does falls on both.
pub fn score_world(card: &mut Scorecard) {
    let cores = |server_flags: &str| {
        let cast = Cast { server_flags, bot_flags: "", client: None };
        loopback::run(Workload::Spread, 500, cast).server_cores
    };
    let mut turns = [(); 3].map(|()| {
        let cluster = Cluster::start();
        let flags = format!("--world east --database {}", cluster.url());
        thread::scope(|scope| {
            [&flags, ""].map(|flags| scope.spawn(move || cores(flags))).map(|it| it.join().unwrap())
        })
    });
    turns.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    card.ratio("Cores for a world of 500, to a lone server's", turns[1][0], turns[1][1], 1.15);
}

pub fn score_database(card: &mut Scorecard) {
    let [few, many] = [1, 10].map(database::run);
    let [each_of_many, each_of_few] =
        [&many, &few].map(|run| run.per_character.as_secs_f64() * 1e6);
    card.ratio(
        "Database CPU for a character (µs a second), 10,000 to 1,000",
        each_of_many,
        each_of_few,
        1.2,
    );
    card.limit("Longest that a save waited (ms)", ms(few.worst_lag.max(many.worst_lag)), 1000.0);
}

/// Only the other two worlds have a hill, with a house where a real client stands. About a third of the bots pay for a
/// crossing of their own meanwhile.
pub fn score_drain(card: &mut Scorecard, client: &Path) {
    let mut site = RealmSite::new(&["north"], "");
    site.add_to_assets("places/hill.toml", &realm_site::hill());
    site.start_all(&["east", "west"], "");
    site.await_worlds();
    let real = site::client(client, "real", site.worlds["north"].address, &site.path("players"));
    real.expect("joined");
    site.at("north").say(&format!("place real {} {}", HILL.x, HILL.y));
    real.expect("released");
    let mut travellers = Travellers::new(&mut site, "north", 500, ["tidewatch", "elderwood"]);
    travellers.eagerness = 0.002;
    site.at("north").say("drain");
    let began = Instant::now();
    travellers.until("the exit", |_| site.at("north").child.try_wait().unwrap().is_some());
    println!(
        "500 players were drained in {:.1?}, with {} crossings",
        began.elapsed(),
        travellers.crossings
    );
    card.limit("Draining 500: players disconnected", travellers.losses.into(), 0.0);
    assert_ne!(real.expect("teleported")["world"], "north");
    let missing = real.expect("revealed")["missing_cells"].as_f64().unwrap();
    card.limit("Draining 500: cells missing at a real client's reveal", missing, 0.0);
    if travellers.losses == 0 {
        score_faults(card, "Draining 500", &travellers.audit(&mut site, false));
    }
}

pub fn score_kills(card: &mut Scorecard) {
    let (began, seed) = (Instant::now(), fastrand::u64(..));
    let aftermath = amid_kills(200, 40, seed);
    println!(
        "200 kills by seed {seed}, in {:.0?}, amid {} paid crossings and {:?}",
        began.elapsed(),
        aftermath.crossings,
        aftermath.deeds
    );
    assert!(aftermath.deeds.has_each());
    score_faults(card, "200 kills", &aftermath.faults);
}

fn score_faults(card: &mut Scorecard, name: &str, faults: &[String]) {
    faults.iter().for_each(|fault| println!("  {fault}"));
    card.limit(&format!("{name}: characters that do not add up"), faults.len() as f64, 0.0);
}

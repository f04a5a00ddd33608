//! The programs themselves: a server, its bots, and a few real clients.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use farstep_shared::{game::STEP, teleport::Timings};
use fastrand::Rng;
use serde_json::Value;

use crate::{
    bare_quinn::Traffic,
    process::Process,
    site::{self, Site},
    workload::Workload,
};

/// What the players who are real `farstep --headless` clients do, unless all go home.
const REAL_TRIPS: [&str; 3] = ["cast tidewatch", "cast elderwood", "home"];

/// Who plays.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub server_flags: &'a str,
    pub bot_flags: &'a str,
    /// `farstep`, if some of the players are to be real.
    pub client: Option<&'a Path>,
}

pub struct Figures {
    pub players: u32,
    /// From starting the bots until the last is in.
    pub joining: Duration,
    pub server_cores: f64,
    pub megabytes: f64,
    /// The steps that the server was behind its clock as the measuring ended.
    pub steps_lost: f64,
    pub traffic: Traffic,
    pub dropped: f64,
    /// Teleports of real clients that did not finish, or that showed a missing cell.
    pub client_faults: f64,
    pub reveals: f64,
    pub median_reveal: Duration,
    pub worst_reveal: Duration,
}

pub fn run(workload: Workload, players: u32, cast: Cast) -> Figures {
    let mut site = Site::start(&format!("--set max_players={players} {}", cast.server_flags));
    let join = |number| Some(site.client(cast.client?, &format!("real{number}"), site.address));
    let mut clients: Vec<_> = (0..REAL_TRIPS.len()).filter_map(join).collect();
    clients.iter().for_each(|client| _ = client.expect("joined"));

    let (count, warm_up, length) =
        (players - clients.len() as u32, workload.warm_up(), workload.length());
    let storm = (workload == Workload::Storm).then_some("--storm");
    let flags = format!("--warm-up {warm_up:?} --duration {length:?} {}", cast.bot_flags);
    let called = Instant::now();
    let mut bots = site::bots(site.address, count, &format!("{flags} {}", storm.unwrap_or("")));
    let mut rng = Rng::with_seed(1);
    for _ in 0..players {
        let joined = site.server.expect("joined");
        let outfit = workload.outfit(joined["name"].as_str().unwrap(), &mut rng);
        outfit.iter().for_each(|line| site.server.say(line));
    }
    let joining = called.elapsed();

    bots.expect("playing");
    let (steps_before, began) = (site.steps(), Instant::now());
    _ = (site.server.cores(), bots.cores());
    for (client, line) in clients.iter_mut().zip(REAL_TRIPS) {
        _ = (client.cores(), client.lines.try_iter().count());
        client.say(if storm.is_some() { "home" } else { line });
    }
    // Read while everyone is still there.
    thread::sleep(length - Duration::from_secs(1));
    let (server_cores, bot_cores, megabytes) =
        (site.server.cores(), bots.cores(), site.server.megabytes("VmHWM"));
    let client_cores = clients.iter_mut().map(Process::cores).fold(0.0, |sum, it| sum + it);
    let (due, made) = (began.elapsed().div_duration_f64(STEP), site.steps() - steps_before);
    let summary = bots.expect("summary");

    let number = |value: &Value| value.as_f64().unwrap();
    let reveal = |field: &str| Duration::from_secs_f64(number(&summary["reveals"][field]) / 1000.0);
    let trips: Vec<_> = clients.iter().filter_map(|client| clean_reveal(client, began)).collect();
    let late = trips.iter().map(|time| time.saturating_sub(Timings::default().home_cast));
    println!(
        "{workload:?} {players} over loopback ({}{}): all in after {joining:.1?}; the server {server_cores:.3} cores and {megabytes:.0} MB, with {made} of {due:.1} steps; the bots {bot_cores:.2} cores; the real clients {client_cores:.2}\n  {summary}",
        if cast.server_flags.is_empty() { "" } else { "in a realm" },
        cast.bot_flags
    );
    Figures {
        players,
        joining,
        // A server that fell behind is charged for the steps that it owes.
        server_cores: server_cores / (made / due).min(1.0),
        megabytes,
        // One may be under way.
        steps_lost: (due.floor() - 1.0 - made).max(0.0),
        traffic: serde_json::from_value(summary["per_bot_second"].clone()).unwrap(),
        dropped: f64::from(count) - number(&summary["joined"]) + number(&summary["dropped"]),
        client_faults: (clients.len() - trips.len()) as f64,
        reveals: number(&summary["reveals"]["count"]) + trips.len() as f64,
        median_reveal: reveal("median_ms"),
        worst_reveal: late.fold(reveal("worst_ms"), Duration::max),
    }
}

/// How long a real client took to reveal a finished world, if it did so and then stayed in control.
fn clean_reveal(client: &Process, asked: Instant) -> Option<Duration> {
    let lines: Vec<_> = client.lines.try_iter().collect();
    let find = |event| lines.iter().find(|(_, line)| line["event"] == event);
    let clean = find("released").is_some() && find("disconnected").is_none();
    let reveal = find("revealed").filter(|(_, line)| clean && line["missing_cells"] == 0);
    if reveal.is_none() {
        println!("  A real client printed {lines:?}");
    }
    reveal.map(|(time, _)| *time - asked)
}

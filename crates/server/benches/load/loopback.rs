//! The programs themselves: a server, its bots, and a few real clients.

use std::{
    io::{Read, Write},
    net::TcpStream,
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use farstep_shared::{game::STEP, teleport::Timings};
use fastrand::Rng;
use serde_json::Value;

use crate::{bare_transport::Traffic, process::Process, workload::Workload};

/// How many of the players are real `farstep --headless` clients.
const REAL_CLIENTS: u32 = 3;
const SERVER: &str = env!("CARGO_BIN_EXE_farstep-server");

pub struct Figures {
    pub players: u32,
    pub server_cores: f64,
    pub megabytes: f64,
    pub traffic: Traffic,
    pub dropped: f64,
    /// Teleports of real clients that did not finish, or that showed a missing cell.
    pub client_faults: f64,
    pub reveals: f64,
    pub worst_reveal: Duration,
}

pub fn run(workload: Workload, players: u32, client: &Path) -> Figures {
    let data = tempfile::tempdir().unwrap();
    let start = |program: &Path, arguments: &str, folder: &str| {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).args(["--json", "--data"]).arg(data.path().join(folder));
        Process::start(command.env("RUST_LOG", "error,aeronet=off,wtransport=off,quinn=off"))
    };
    let mut server =
        start(SERVER.as_ref(), "run --bind 127.0.0.1:0 --metrics 127.0.0.1:0", "server");
    let [address, metrics] = ["listening", "metrics"]
        .map(|event| server.expect(event)["address"].as_str().unwrap().to_owned());
    let mut clients: Vec<_> = (0..REAL_CLIENTS)
        .map(|number| {
            start(client, &format!("--headless --connect {address} --name real{number}"), "clients")
        })
        .collect();
    clients.iter().for_each(|client| _ = client.expect("joined"));

    let (count, warm_up, length) = (players - REAL_CLIENTS, workload.warm_up(), workload.length());
    let arguments = format!(
        "bots --json --connect {address} --count {count} --warm-up {warm_up:?} --duration {length:?}"
    );
    let storm = (workload == Workload::Storm).then_some("--storm");
    let mut bots = Process::start(Command::new(SERVER).args(arguments.split(' ')).args(storm));
    let mut rng = Rng::with_seed(1);
    for _ in 0..players {
        let joined = server.expect("joined");
        workload
            .outfit(joined["name"].as_str().unwrap(), &mut rng)
            .iter()
            .for_each(|line| server.say(line));
    }

    bots.expect("playing");
    let (began, steps_before) = (Instant::now(), steps(&metrics));
    _ = (server.cores(), bots.cores());
    for (client, line) in clients.iter_mut().zip(["cast tidewatch", "cast elderwood", "home"]) {
        _ = (client.cores(), client.lines.try_iter().count());
        client.say(if storm.is_some() { "home" } else { line });
    }
    // Read while everyone is still there.
    thread::sleep(length - Duration::from_secs(1));
    let (server_cores, bot_cores, megabytes) =
        (server.cores(), bots.cores(), server.peak_megabytes());
    let client_cores: f64 = clients.iter_mut().map(Process::cores).sum();
    let pace = (steps(&metrics) - steps_before) / began.elapsed().div_duration_f64(STEP);
    let summary = bots.expect("summary");

    let number = |value: &Value| value.as_f64().unwrap();
    let trips: Vec<_> = clients.iter().map(|client| clean_reveal(client, began)).collect();
    let late = trips.iter().flatten().map(|time| time.saturating_sub(Timings::default().home_cast));
    let worst_reveal = late.fold(
        Duration::from_secs_f64(number(&summary["reveals"]["worst_ms"]) / 1000.0),
        Duration::max,
    );
    let finished = trips.iter().flatten().count() as f64;
    println!(
        "{workload:?} {players} over loopback: the server {server_cores:.2} cores and {megabytes:.0} MB at {:.0}% of its steps; the bots {bot_cores:.2} cores; the real clients {client_cores:.2}\n  {summary}",
        100.0 * pace
    );
    Figures {
        players,
        // A server that fell behind is charged for the steps that it owes.
        server_cores: server_cores / pace.min(1.0),
        megabytes,
        traffic: serde_json::from_value(summary["per_bot_second"].clone()).unwrap(),
        dropped: f64::from(count) - number(&summary["joined"]) + number(&summary["dropped"]),
        client_faults: f64::from(REAL_CLIENTS) - finished,
        reveals: number(&summary["reveals"]["count"]) + finished,
        worst_reveal,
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

/// The steps that the server has made.
fn steps(metrics: &str) -> f64 {
    let (mut stream, mut page) = (TcpStream::connect(metrics).unwrap(), String::new());
    stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut page).unwrap();
    page.lines()
        .find_map(|line| line.strip_prefix("farstep_step_seconds_count "))
        .unwrap()
        .parse()
        .unwrap()
}

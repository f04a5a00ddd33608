//! The server under load, against two baselines from the same run. `scripts/bench` runs it, and
//! `docs/performance.md` explains it.

mod bare_transport;
mod baselines;
mod in_memory;
mod loopback;
mod process;
mod scorecard;
mod stopwatch;
mod workload;

use std::{path::PathBuf, process::ExitCode, time::Duration};

use clap::Parser;
use farstep_server::game::bots::percentile;

use scorecard::Scorecard;
use workload::Workload;

/// Replicon passes in a second.
const SNAPSHOT_RATE: f64 = 10.0;

#[derive(Parser)]
struct Options {
    /// The `farstep` program. Without it, only the part in memory runs
    #[arg(long)]
    client: Option<PathBuf>,
    /// Be one end of the floor's transport
    #[command(subcommand)]
    end: Option<bare_transport::End>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    if let Some(end) = options.end {
        bare_transport::run(end);
        return ExitCode::SUCCESS;
    }
    let mut card = Scorecard::default();
    let floors = score_in_memory(&mut card);
    if let Some(client) = options.client {
        score_loopback(&mut card, &client, floors);
    }
    card.finish()
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// Returns the floor's replicon pass for 500 players and for 1,000.
fn score_in_memory(card: &mut Scorecard) -> [Duration; 2] {
    let [few, some, many] = [100, 500, 1000].map(|count| in_memory::run(Workload::Spread, count));
    let [some_floor, floor] = [&some, &many].map(|run| baselines::floor(run.players, run.entities));
    let plain = baselines::plain(many.players, &many.film);
    let storm = in_memory::run(Workload::Storm, 1000);

    card.ratio("CPU for a second, in memory (ms), to plain's", ms(many.cpu), ms(plain.cpu), 0.2);
    card.ratio("Bytes a second to a client, to plain's", many.bytes, plain.bytes, 0.05);
    card.limit("Bytes a second to a client", many.bytes, 8000.0);
    let [slow, worst] = [percentile(&many.steps, 0.99), percentile(&storm.steps, 1.0)].map(ms);
    card.ratio("99th percentile step (ms), to the floor's pass", slow, ms(floor), 1.6);
    card.limit("99th percentile step (ms)", slow, 50.0);
    card.ratio("Our systems for a second (ms), 1,000 to 100", ms(many.own), ms(few.own), 12.0);
    card.ratio("Storm: worst step (ms), to the floor's pass", worst, ms(floor), 6.0);
    card.limit(
        "Storm in memory: players who did not arrive",
        (1000 - storm.homecomings).into(),
        0.0,
    );
    [some_floor, floor]
}

fn score_loopback(card: &mut Scorecard, client: &std::path::Path, passes: [Duration; 2]) {
    let [few, some, many] =
        [100, 500, 1000].map(|count| loopback::run(Workload::Spread, count, client));
    for (run, pass) in [&some, &many].into_iter().zip(passes) {
        let floor =
            bare_transport::measure(run.players, run.traffic) + pass.as_secs_f64() * SNAPSHOT_RATE;
        let name = format!("Cores over loopback, {} players, to the floor's", run.players);
        card.ratio(&name, run.server_cores, floor, 1.5);
    }
    card.limit("Bytes a second to a client, over loopback", many.traffic.bytes_down, 8000.0);
    card.ratio("Peak memory (MB), 1,000 to 100", many.megabytes, few.megabytes, 12.0);
    card.limit("Peak memory (MB)", many.megabytes, 400.0);

    let storm = loopback::run(Workload::Storm, 1000, client);
    let runs = [&few, &some, &many, &storm];
    card.limit("Players dropped, in all four runs", runs.iter().map(|run| run.dropped).sum(), 0.0);
    card.limit(
        "Faults that the real clients met",
        runs.iter().map(|run| run.client_faults).sum(),
        0.0,
    );
    card.limit("Storm: players not revealed", f64::from(storm.players) - storm.reveals, 0.0);
    card.limit(
        "Storm: latest reveal after its move was due (s)",
        storm.worst_reveal.as_secs_f64(),
        3.0,
    );
}

//! The server under load, against baselines from the same run. `scripts/bench` runs it, and
//! `docs/performance.md` explains it.

mod bare_quinn;
mod baselines;
mod crossings;
mod database;
mod far_gates;
mod features;
mod fetching;
mod history;
mod in_memory;
mod large_assets;
mod lookers;
mod loopback;
mod lossy;
mod process;
mod realm;
mod saves;
mod site;
mod stopwatch;
mod strangers;
mod workload;

use std::{net::SocketAddr, path::PathBuf, process::ExitCode};

use bare_quinn::Load;
use clap::{Parser, ValueEnum};
use farstep_server::game::bots::percentile;
use farstep_shared::game::STEP;
use farstep_testkit::{cluster, gauges, heavy_assets, realm_site, relay, scorecard, travellers};
use gauges::ms;
use loopback::{Cast, Figures};
use scorecard::Scorecard;
use workload::Workload;

/// The server's, so that the baselines have it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Options {
    /// The `farstep` program
    #[arg(long, default_value = "farstep")]
    client: PathBuf,
    /// The parts to run [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    #[command(subcommand)]
    helper: Option<Helper>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// First, or its memory could hide in what another part has freed.
    Copies,
    Memory,
    Turns,
    Scale,
    Crowd,
    Storm,
    Loss,
    Fetching,
    Strangers,
    Crossings,
    Gates,
    Lookers,
    World,
    Database,
    Drain,
    Kills,
    History,
    Features,
}

/// The other processes that the benchmark starts.
#[derive(clap::Subcommand)]
enum Helper {
    BareServer(Load),
    BareClients {
        address: SocketAddr,
        count: usize,
        #[command(flatten)]
        load: Load,
    },
    Fetchers {
        address: SocketAddr,
        assets: PathBuf,
    },
}

fn main() -> ExitCode {
    let options = Options::parse();
    match options.helper {
        None => return score(&options),
        Some(Helper::BareServer(load)) => bare_quinn::serve(load),
        Some(Helper::BareClients { address, count, load }) => {
            bare_quinn::connect(address, count, load)
        }
        Some(Helper::Fetchers { address, assets }) => fetching::fetch(address, &assets),
    }
    ExitCode::SUCCESS
}

fn score(options: &Options) -> ExitCode {
    let (mut card, client) = (Scorecard::default(), options.client.as_path());
    let cast = Cast { server_flags: "", bot_flags: "", client: Some(client) };
    for part in if options.only.is_empty() { Part::value_variants() } else { &options.only } {
        match part {
            Part::Memory => score_in_memory(&mut card),
            Part::Copies => score_copies(&mut card),
            Part::Turns => score_by_turns(&mut card),
            Part::Scale => score_scale(&mut card, cast),
            Part::Crowd => score_crowd(&mut card),
            Part::Storm => score_storm(&mut card, cast),
            Part::Loss => card.limit(
                "Request to control at 100 ms and 5% loss, 99th percentile, beyond the authored time (ms)",
                ms(percentile(&lossy::run(client), 0.99)),
                ms(3 * lossy::ROUND_TRIP + 3 * STEP),
            ),
            Part::Fetching => {
                let [quiet, busy] = fetching::run().map(ms);
                card.ratio("Step to step while 50 fetch 8 MiB, 99th percentile (ms), to without", busy, quiet, 2.0);
            }
            Part::Crossings => realm::score_crossings(&mut card, client),
            Part::Gates => realm::score_gates(&mut card, client),
            Part::Lookers => realm::score_lookers(&mut card),
            Part::World => realm::score_world(&mut card),
            Part::Database => realm::score_database(&mut card),
            Part::Drain => realm::score_drain(&mut card, client),
            Part::Kills => realm::score_kills(&mut card),
            Part::History => history::score(&mut card),
            Part::Features => features::score(&mut card),
            Part::Strangers => {
                for addresses in [50, 500] {
                    let (growth, joined) = strangers::run(client, addresses);
                    card.limit(&format!("Growth with 1,000 that never log in, from {addresses} addresses (MB)"), growth, 50.0);
                    card.limit("Real players whom they kept out", joined.is_none().into(), 0.0);
                }
            }
        }
    }
    card.finish()
}

fn score_in_memory(card: &mut Scorecard) {
    let [few, many] = [100, 1000].map(|count| in_memory::run(Workload::Spread, count));
    let pass = ms(baselines::idle_pass(many.players, many.entities));
    let plain = baselines::plain(many.players, &many.film);
    let storm = in_memory::run(Workload::Storm, 1000);

    card.ratio("CPU for a second, in memory (ms), to plain's", ms(many.cpu), ms(plain.cpu), 0.2);
    card.ratio("Bytes a second to a client, to plain's", many.bytes, plain.bytes, 0.05);
    card.limit("Bytes a second to a client", many.bytes, 8000.0);
    let [slow, worst] = [percentile(&many.steps, 0.99), percentile(&storm.steps, 1.0)].map(ms);
    card.ratio("99th percentile step (ms), to replicon's idle pass", slow, pass, 1.6);
    card.limit("99th percentile step (ms)", slow, 50.0);
    card.ratio("Our systems for a second (ms), 1,000 to 100", ms(many.own), ms(few.own), 12.0);
    card.ratio("Storm: worst step (ms), to replicon's idle pass", worst, pass, 6.0);
    card.limit(
        "Storm in memory: players who did not arrive",
        (1000 - storm.homecomings).into(),
        0.0,
    );
}

fn score_copies(card: &mut Scorecard) {
    let empty = in_memory::leave_copies_empty(200);
    let [without, with] = empty.cpu.map(ms);
    card.ratio("CPU for a second with 200 empty copies (ms), to with none", with, without, 1.05);
    card.limit("Memory for each empty copy (kB)", empty.kilobytes_each, 100.0);
    let [spread, copies] = [Workload::Spread, Workload::Copies].map(|it| in_memory::run(it, 1000));
    card.ratio(
        "CPU for a second with 200 parties in copies (ms), to spread's",
        ms(copies.cpu),
        ms(spread.cpu),
        1.1,
    );
    card.limit(
        "Longest step while 200 copies are opened in a second (ms)",
        ms(copies.opening),
        50.0,
    );
}

/// The server and bare quinn run by turns, so that the machine's changing speed affects both alike.
fn score_by_turns(card: &mut Scorecard) {
    let cast = Cast { server_flags: "", bot_flags: "--no-fights", client: None };
    let turns = [(); 3].map(|()| {
        let ours = loopback::run(Workload::Spread, 1000, cast);
        [ours.server_cores, bare_quinn::measure(ours.players, ours.traffic)]
    });
    let [ours, floor] = [0, 1].map(|column| {
        let mut three = turns.map(|turn| turn[column]);
        three.sort_by(f64::total_cmp);
        three[1]
    });
    card.ratio("Cores for 1,000 players, to bare quinn's", ours, floor, 1.25);
}

fn score_scale(card: &mut Scorecard, cast: Cast) {
    let [few, some, many] =
        [200, 1000, 2000].map(|count| loopback::run(Workload::Spread, count, cast));
    card.limit(
        "Median reveal after its move was due, 1,000 (ms)",
        ms(some.median_reveal),
        ms(3 * STEP),
    );
    card.limit("Bytes a second to a client, over loopback, 1,000", some.traffic.bytes_down, 8000.0);
    card.limit("Steps lost, 2,000", many.steps_lost, 0.0);
    card.limit("Peak memory, 2,000 (MB)", many.megabytes, 400.0);
    card.ratio("Peak memory (MB), 2,000 to 200", many.megabytes, few.megabytes, 12.0);
    card.ratio("Cores, 2,000 to 200", many.server_cores, few.server_cores, 11.0);
    score_harm(card, "Spread", &[few, some, many]);
}

fn score_crowd(card: &mut Scorecard) {
    let cast = Cast { server_flags: "", bot_flags: "", client: None };
    let crowd = process::on_cores(2, || loopback::run(Workload::Spread, 5000, cast));
    card.limit(
        "Spread 5,000 on two cores: until all are in (s)",
        crowd.joining.as_secs_f64(),
        60.0,
    );
    card.limit("Steps lost, 5,000", crowd.steps_lost, 0.0);
    card.limit("Peak memory, 5,000 (MB)", crowd.megabytes, 400.0);
    card.limit("Players dropped, 5,000", crowd.dropped, 0.0);
}

fn score_storm(card: &mut Scorecard, cast: Cast) {
    let storm = process::on_cores(1, || loopback::run(Workload::Storm, 2000, cast));
    card.limit("Storm, 2,000: players not revealed", f64::from(storm.players) - storm.reveals, 0.0);
    card.limit(
        "Storm, 2,000 on one core: latest reveal after its move was due (s)",
        storm.worst_reveal.as_secs_f64(),
        1.5,
    );
    score_harm(card, "Storm", &[storm]);
}

fn score_harm(card: &mut Scorecard, name: &str, runs: &[Figures]) {
    card.limit(&format!("{name}: players dropped"), runs.iter().map(|run| run.dropped).sum(), 0.0);
    let faults = runs.iter().map(|run| run.client_faults).sum();
    card.limit(&format!("{name}: faults that the real clients met"), faults, 0.0);
}

use std::{
    error::Error,
    fmt::Write,
    path::PathBuf,
    time::{Duration, Instant},
};

use farstep_shared::game::{
    STEP,
    address::ServerAddress,
    console::{Answer, ConsoleLine, STDOUT},
    content::Source,
    duration::{self, millis},
    net::await_farewells,
    stop::Stop,
};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::game::bots::{Playbook, Swarm, percentile};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The server, as HOST or HOST:PORT
    #[arg(long, value_name = "ADDR")]
    connect: ServerAddress,
    /// Call by WebSocket, as a browser may. ADDR is then a page's port that has no TLS
    #[arg(long)]
    websocket: bool,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=20_000))]
    count: u32,
    /// How long they play once all have joined
    #[arg(long, default_value = "60s", value_parser = duration::parse)]
    duration: Duration,
    /// Time to play first, which the summary leaves out
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = duration::parse)]
    warm_up: Duration,
    /// Stand still at first, and then all go home in the first second of the duration
    #[arg(long)]
    storm: bool,
    /// Never attack a monster
    #[arg(long)]
    no_fights: bool,
    /// The server's assets, if they are not the built-in ones
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Print events and the summary as JSON, one object a line
    #[arg(long)]
    json: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("bots were refused or dropped by {0}:\n{reasons}", reasons = .1.join("\n"))]
struct BotsLost(ServerAddress, Vec<String>);

pub(super) fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let Options { connect, websocket, count, duration, warm_up, storm, no_fights, assets, json } =
        options;
    let content = Source::from(assets).load()?;
    let mut playbook = Playbook::new(content);
    playbook.fights = !no_fights;
    let mut swarm = Swarm::new(playbook, connect.resolve()?, storm);
    if websocket {
        rlimit::increase_nofile_limit(u64::MAX)?;
        swarm.use_websockets();
    }
    let mut run = Run { swarm, stop: Stop::default() };
    run.stop.on_signals()?;
    let print = |event, answer| STDOUT.print(ConsoleLine::event(event, answer).text(json));

    let joined = run.join(count)?;
    if joined > 0 {
        run.play("Warming up", warm_up);
        print(
            "playing",
            Answer::new(format!("{joined} bots are playing."), json!({ "joined": joined })),
        );
        run.swarm.take_tally();
        if storm {
            run.swarm.storm();
        }
        let played = run.play("Playing", duration);
        print("summary", summarise(&mut run.swarm, count, joined, played));
    }

    let losses: Vec<_> =
        run.swarm.losses().iter().map(|(why, count)| format!("{count} × {why}")).collect();
    run.swarm.log_out();
    await_farewells();
    match losses.is_empty() {
        true => Ok(()),
        false => Err(BotsLost(connect, losses).into()),
    }
}

struct Run {
    swarm: Swarm,
    stop: Stop,
}

impl Run {
    /// Returns how many got in.
    fn join(&mut self, count: u32) -> Result<u32, Box<dyn Error>> {
        let bar = bar("Joining", count.into(), "");
        loop {
            let (joined, lost) = (self.swarm.playing(), self.swarm.losses().values().sum::<u32>());
            if joined + lost >= count || self.swarm.is_shut_out() || self.stop.is_requested() {
                return Ok(joined);
            }
            bar.set_position(joined.into());
            self.swarm.step_towards(count)?;
        }
    }

    /// Returns the time played, which an interruption cuts short.
    fn play(&mut self, doing: &str, length: Duration) -> Duration {
        let (bar, began) = (bar(doing, length.as_secs(), " s"), Instant::now());
        while began.elapsed() < length && !self.stop.is_requested() && self.swarm.playing() > 0 {
            bar.set_position(began.elapsed().as_secs());
            self.swarm.step();
        }
        began.elapsed()
    }
}

/// It is drawn on standard error, if that is a terminal.
fn bar(doing: &str, length: u64, unit: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&format!("{doing:<11} {{wide_bar}} {{pos}}/{{len}}{unit}"));
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn summarise(swarm: &mut Swarm, count: u32, joined: u32, played: Duration) -> Answer {
    let tally = swarm.take_tally();
    let playing = swarm.playing();
    let bot_seconds = f64::from(playing.max(1)) * played.max(STEP).as_secs_f64();
    let [bytes_down, packets_down, bytes_up, packets_up] =
        [tally.down.bytes, tally.down.packets, tally.up.bytes, tally.up.packets]
            .map(|total| (10.0 * total as f64 / bot_seconds).round() / 10.0);
    let [median, worst] = [0.5, 1.0].map(|share| millis(percentile(&tally.reveal_delays, share)));
    let dropped = joined.saturating_sub(playing);

    let mut words =
        format!("{joined} of {count} bots played for {played:.0?}, and {dropped} were dropped.\n");
    for (route, outcomes) in &tally.teleports {
        let outcomes: Vec<_> =
            outcomes.iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
        _ = writeln!(words, "  {route:<8} {}", outcomes.join(", "));
    }
    let (attacks, gifts, resets) = (tally.attacks, tally.gifts, tally.resets);
    _ = writeln!(
        words,
        "Attacks on monsters: {attacks}. Gifts: {gifts}. Resets of a copy: {resets}."
    );
    if !tally.reveal_delays.is_empty() {
        _ = writeln!(
            words,
            "From a move falling due to its reveal: median {median} ms, worst {worst} ms."
        );
    }
    _ = write!(
        words,
        "Each second, a bot received {bytes_down} bytes in {packets_down} packets, and sent {bytes_up} in {packets_up}."
    );
    let fields = json!({
        "count": count, "joined": joined, "dropped": dropped, "duration_ms": millis(played),
        "teleports": tally.teleports, "attacks": attacks, "gifts": gifts, "resets": resets,
        "reveals": { "count": tally.reveal_delays.len(), "median_ms": median, "worst_ms": worst },
        "per_bot_second": {
            "bytes_down": bytes_down, "packets_down": packets_down,
            "bytes_up": bytes_up, "packets_up": packets_up,
        },
    });
    Answer::new(words, fields)
}

//! How long each feature keeps someone waiting, through the real program, on an input and on one ten times as large.

use std::{
    fs,
    net::SocketAddr,
    path::PathBuf,
    process::Command,
    time::{Duration, Instant},
};

use farstep_server::game::bots::{Playbook, Swarm, percentile};
use farstep_shared::game::content::Source;
use tempfile::TempDir;

use crate::{
    cluster::Cluster,
    database::veteran,
    gauges::ms,
    large_assets,
    process::Process,
    saves,
    scorecard::Scorecard,
    site::{self, SERVER},
    workload::CONTENT,
};

const TURNS: usize = 3;
/// The most that ten times the input may cost, where the job need not grow with it.
const FLAT: f64 = 2.0;
const ENTRIES_EACH: usize = 5;

const CHARACTERS: Inputs = ["10,000 characters", "100,000 characters"];
const CONTENTS: Inputs = ["the built-in content", "ten times its spaces and files"];
const PLAYERS: Inputs = ["100 players", "1,000 players"];

/// The small one and the large one.
type Inputs = [&'static str; 2];

pub fn score(card: &mut Scorecard) {
    score_saves(card);
    score_content(card);
    score_players(card);
}

/// Adds a feature to the table, and returns its times in milliseconds. The two inputs take turns, and each time is a
/// median.
fn row<T>(
    card: &mut Scorecard,
    [feature, interface]: [&str; 2],
    (names, inputs): (Inputs, &mut [T; 2]),
    mut time: impl FnMut(&mut T) -> Duration,
) -> [f64; 2] {
    let turns = [(); TURNS].map(|()| inputs.each_mut().map(&mut time));
    let times = [0, 1].map(|size| percentile(&turns.map(|it| it[size]), 0.5));
    card.feature(feature, interface, [0, 1].map(|size| (names[size].into(), times[size])));
    times.map(ms)
}

/// A folder in which the program is run. Its data folder is `server`.
struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Once it has answered its console, and so has made a step.
    fn serve(&self, flags: &str) -> (Process, SocketAddr) {
        let arguments = format!("run --set backup.every=0s {flags}");
        let server = site::start(SERVER.as_ref(), &arguments, &self.path("server"));
        let address = server.expect("listening")["address"].as_str().unwrap().parse().unwrap();
        server.time("players");
        (server, address)
    }

    /// How long a command line takes, which must succeed.
    fn run(&self, arguments: &str) -> Duration {
        let mut command = Command::new(SERVER);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        let (output, time) = timed(|| command.output().unwrap());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        time
    }
}

const ANY_PORT: &str = "--bind 127.0.0.1:0";

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    (work(), began.elapsed())
}

fn score_saves(card: &mut Scorecard) {
    let machines = &mut [10_000, 100_000].map(|characters| {
        let machine = Machine::new();
        saves::write(&machine.path("server"), characters, ENTRIES_EACH);
        machine.serve(ANY_PORT).0.stop();
        machine
    });
    let look_up = format!("status {}", veteran(0).account.name);
    let start = |machine: &Machine| {
        timed(|| {
            let (server, _) = machine.serve(ANY_PORT);
            server.time(&look_up);
            server
        })
    };
    let [few, many] = row(card, ["Starting", "`run`"], (CHARACTERS, machines), |machine| {
        let (server, time) = start(machine);
        server.stop();
        time
    });
    card.ratio("Starting with 100,000 characters (ms), to with 10,000", many, few, FLAT);
    row(card, ["Starting after a crash", "`run`"], (CHARACTERS, machines), |machine| {
        drop(start(machine));
        let (server, time) = start(machine);
        server.stop();
        time
    });
    let feature = ["Starting, until a new character is in", "`run`, the network"];
    row(card, feature, (CHARACTERS, machines), |machine| {
        let playbook = Playbook::new(CONTENT.clone());
        let (server, time) = timed(|| {
            let (server, address) = machine.serve(ANY_PORT);
            gather(&mut Swarm::new(playbook, vec![address], false), 1);
            server
        });
        server.stop();
        time
    });

    let mut servers = machines.each_ref().map(|it| (it.serve(ANY_PORT).0, it.path("backup.db")));
    row(card, ["`reload`", "the console"], (CHARACTERS, &mut servers), |it| it.0.time("reload"));
    let backup = ["`backup`", "the console"];
    row(card, backup, (CHARACTERS, &mut servers), |(server, file)| {
        _ = fs::remove_file(&file);
        server.time(&format!("backup '{}'", file.display()))
    });
    servers.into_iter().for_each(|(server, _)| server.stop());

    let mut command = |feature, time: &dyn Fn(&Machine) -> Duration| {
        row(card, [feature, "the command line"], (CHARACTERS, machines), |it| time(it));
    };
    command("`check --data`", &|machine| machine.run("check --data server"));
    command("`restore`", &|machine| {
        let time = machine.run("restore backup.db --data server");
        fs::remove_dir_all(machine.path("server/replaced")).unwrap();
        time
    });
    command("`import`", &|machine| {
        let cluster = Cluster::start();
        machine.run(&format!("import backup.db --database {}", cluster.url()))
    });
}

fn score_content(card: &mut Scorecard) {
    let machines = &mut [(); 2].map(|()| Machine::new());
    Source::BuiltIn.files().unwrap().export(&machines[0].path("assets")).unwrap();
    large_assets::write(&machines[1].path("assets"));
    for (feature, flags) in [("`check`", ""), ("`check --map`", "--map map.png")] {
        row(card, [feature, "the command line"], (CONTENTS, machines), |machine| {
            machine.run(&format!("check --assets assets {flags}"))
        });
    }
    let serve = |machine: &Machine| {
        machine.serve(&format!("{ANY_PORT} --assets {}", machine.path("assets").display())).0
    };
    row(card, ["Starting", "`run`"], (CONTENTS, machines), |it| timed(|| serve(it)).1);
    let servers = &mut machines.each_ref().map(serve);
    row(card, ["`reload`", "the console"], (CONTENTS, servers), |it| it.time("reload"));
}

/// A server with its players, who have no other work than to come and go.
struct Crowd {
    machine: Machine,
    server: Process,
    address: SocketAddr,
    swarm: Swarm,
}

impl Crowd {
    const ROOM: &str = "--set max_players=2000";

    fn new() -> Self {
        let machine = Machine::new();
        let (server, address) = machine.serve(&format!("{ANY_PORT} {}", Self::ROOM));
        let swarm = Swarm::new(Playbook::new(CONTENT.clone()), vec![address], false);
        Self { machine, server, address, swarm }
    }

    fn of(players: u32) -> Self {
        let mut crowd = Self::new();
        gather(&mut crowd.swarm, players);
        crowd
    }
}

fn score_players(card: &mut Scorecard) {
    let (counts, network) = (&mut [100, 1000], "the network");
    row(card, ["Joining, until all are in", network], (PLAYERS, counts), |count| {
        let mut crowd = Crowd::new();
        timed(|| gather(&mut crowd.swarm, *count)).1
    });
    let [few, many] = row(card, ["Joining, one more", network], (PLAYERS, counts), |count| {
        let mut crowd = Crowd::of(*count);
        let times: Vec<_> =
            (1..=9).map(|more| timed(|| gather(&mut crowd.swarm, *count + more)).1).collect();
        percentile(&times, 0.5)
    });
    card.ratio("Joining 1,000 players (ms), to joining 100", many, few, FLAT);
    let restart = ["A restart, until all are back", "the console, `run`, the network"];
    row(card, restart, (PLAYERS, counts), |count| {
        let Crowd { machine, server, address, mut swarm } = Crowd::of(*count);
        let (_server, time) = timed(|| {
            server.stop();
            let (server, _) = machine.serve(&format!("--bind {address} {}", Crowd::ROOM));
            swarm.call_again();
            gather(&mut swarm, *count);
            server
        });
        time
    });
}

fn gather(swarm: &mut Swarm, count: u32) {
    while swarm.playing() < count {
        swarm.step_towards(count).unwrap();
        assert!(swarm.losses().is_empty(), "{:?}", swarm.losses());
    }
}

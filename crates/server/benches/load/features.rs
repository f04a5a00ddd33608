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
/// The most that ten times the job may cost. An index and the machine's noise have the rest.
const IN_PROPORTION: f64 = 12.0;
/// The same, for a job that need not grow with its input.
const FLAT: f64 = 2.0;
const ENTRIES_EACH: usize = 5;

const CHARACTERS: Inputs = ["10,000 characters", "100,000 characters"];
const CONTENTS: Inputs = ["the built-in content", "ten times its spaces and files"];
const PLAYERS: Inputs = ["100 players", "1,000 players"];

/// The small one and the large one.
type Inputs = [&'static str; 2];

struct Table<'a> {
    card: &'a mut Scorecard,
    rows: Vec<String>,
}

pub fn score(card: &mut Scorecard) {
    let mut table = Table { card, rows: Vec::new() };
    score_saves(&mut table);
    score_content(&mut table);
    score_players(&mut table);
    println!(
        "\n| Feature | Interface | Small input | Time | Large input | Time | Ratio |\n|---|---|---|---|---|---|---|\n{}",
        table.rows.join("\n")
    );
}

impl Table<'_> {
    /// The two inputs take turns, and each time is a median.
    fn row<T>(
        &mut self,
        [feature, interface]: [&str; 2],
        (names, inputs): (Inputs, &mut [T; 2]),
        most: f64,
        mut time: impl FnMut(&mut T) -> Duration,
    ) {
        let turns = [(); TURNS].map(|()| inputs.each_mut().map(&mut time));
        let [small, large] = [0, 1].map(|size| ms(percentile(&turns.map(|it| it[size]), 0.5)));
        let ([few, many], ratio) = (names, large / small);
        let row = format!(
            "| {feature} | {interface} | {few} | {small:.0} ms | {many} | {large:.0} ms | {ratio:.2} × |"
        );
        eprintln!("{row}");
        self.rows.push(row);
        self.card.ratio(&format!("{feature} (ms), {many} to {few}"), large, small, most);
    }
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

fn score_saves(table: &mut Table) {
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
    table.row(["Starting", "`run`"], (CHARACTERS, machines), FLAT, |machine| {
        let (server, time) = start(machine);
        server.stop();
        time
    });
    table.row(
        ["Starting after a crash", "`run`"],
        (CHARACTERS, machines),
        IN_PROPORTION,
        |machine| {
            drop(start(machine));
            let (server, time) = start(machine);
            server.stop();
            time
        },
    );
    let feature = ["Starting, until a new character is in", "`run`, the network"];
    table.row(feature, (CHARACTERS, machines), IN_PROPORTION, |machine| {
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
    table.row(["`reload`", "the console"], (CHARACTERS, &mut servers), IN_PROPORTION, |it| {
        it.0.time("reload")
    });
    let backup = ["`backup`", "the console"];
    table.row(backup, (CHARACTERS, &mut servers), IN_PROPORTION, |(server, file)| {
        _ = fs::remove_file(&file);
        server.time(&format!("backup '{}'", file.display()))
    });
    servers.into_iter().for_each(|(server, _)| server.stop());

    let mut command = |feature, time: &dyn Fn(&Machine) -> Duration| {
        table.row([feature, "the command line"], (CHARACTERS, machines), IN_PROPORTION, |it| {
            time(it)
        })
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

fn score_content(table: &mut Table) {
    let machines = &mut [(); 2].map(|()| Machine::new());
    Source::BuiltIn.files().unwrap().export(&machines[0].path("assets")).unwrap();
    large_assets::write(&machines[1].path("assets"));
    for (feature, flags) in [("`check`", ""), ("`check --map`", "--map map.png")] {
        table.row([feature, "the command line"], (CONTENTS, machines), IN_PROPORTION, |machine| {
            machine.run(&format!("check --assets assets {flags}"))
        });
    }
    let serve = |machine: &Machine| {
        machine.serve(&format!("{ANY_PORT} --assets {}", machine.path("assets").display())).0
    };
    table.row(["Starting", "`run`"], (CONTENTS, machines), IN_PROPORTION, |it| {
        timed(|| serve(it)).1
    });
    let servers = &mut machines.each_ref().map(serve);
    table.row(["`reload`", "the console"], (CONTENTS, servers), IN_PROPORTION, |it| {
        it.time("reload")
    });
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

fn score_players(table: &mut Table) {
    let (counts, network) = (&mut [100, 1000], "the network");
    table.row(["Joining, until all are in", network], (PLAYERS, counts), IN_PROPORTION, |count| {
        let mut crowd = Crowd::new();
        timed(|| gather(&mut crowd.swarm, *count)).1
    });
    table.row(["Joining, one more", network], (PLAYERS, counts), FLAT, |count| {
        let mut crowd = Crowd::of(*count);
        let times: Vec<_> =
            (1..=9).map(|more| timed(|| gather(&mut crowd.swarm, *count + more)).1).collect();
        percentile(&times, 0.5)
    });
    let restart = ["A restart, until all are back", "the console, `run`, the network"];
    table.row(restart, (PLAYERS, counts), IN_PROPORTION, |count| {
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

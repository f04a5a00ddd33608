//! What the network and the steps add to a teleport, beyond its authored durations.

use std::time::Duration;

use farstep_shared::teleport::Timings;

use super::harness::*;

pub const ROUND_TRIPS: [Duration; 3] =
    [Duration::ZERO, Duration::from_millis(100), Duration::from_millis(300)];

/// From a new character's start, each leads far from where the one before it ended.
pub const ROUTES: [(&str, fn(&mut Game, Player)); 4] = [
    ("station", |game, ada| game.say(ada, "travel haven_tree tidewatch")),
    ("respawn", |game, _| _ = game.submit("kill ada")),
    ("spell", |game, ada| game.say(ada, "cast elderwood")),
    ("home", |game, ada| game.say(ada, "home")),
];

/// About what warming the slowest destination takes on two cores.
const CELL_TIME: Duration = Duration::from_millis(250);

pub fn allowance(round_trip: Duration) -> Duration {
    round_trip + 3 * STEP
}

/// For each route: from the frame of the request, or the step of the death, to that of control.
pub fn overheads(round_trip: Duration) -> Vec<(&'static str, Duration)> {
    let Timings { home_cast, spell_flight, death_pose, fade_out, fade_in, min_black, .. } =
        Timings::default();
    let authored =
        [fade_out + min_black, death_pose + fade_out + min_black, spell_flight, home_cast];
    let mut game = Game::new();
    let ada = game.join("ada");
    game.set_cell_time(ada, CELL_TIME);
    game.weather(ada).delay = round_trip / 2;
    let measure = |((route, start), authored): ((_, fn(&mut Game, Player)), Duration)| {
        start(&mut game, ada);
        let asked = game.now() + STEP;
        let released = game.expect_at(ada, "released").0;
        game.settle(ada);
        (
            route,
            (released - asked).checked_sub(authored + fade_in).expect("a teleport was cut short"),
        )
    };
    ROUTES.into_iter().zip(authored).map(measure).collect()
}

/// From request to control, by the operator's `send` and by a gate: within the island, into the inn, and into a fresh copy.
pub fn into_spaces(round_trip: Duration) -> [[Duration; 3]; 2] {
    let time = |from: &str, start: &dyn Fn(&mut Game, Player)| {
        let mut game = Game::new();
        let ada = game.join_as_delver("ada");
        game.set_cell_time(ada, CELL_TIME);
        game.weather(ada).delay = round_trip / 2;
        game.op(&format!("send ada {from}"));
        game.expect(ada, "released");
        game.advance(seconds(3.0));
        start(&mut game, ada);
        let asked = game.now();
        game.expect_at(ada, "released").0 - asked
    };
    let sent = |to| time("elderwood", &|game, _| _ = game.submit(&format!("send ada {to}")));
    let walked = |(from, gate)| time(from, &|game, ada| game.say(ada, &format!("enter {gate}")));
    let gates = [
        ("haven_gate", "haven_gate"),
        ("inn_porch", "inn_door"),
        ("undercroft_stair", "undercroft_gate"),
    ];
    [["tidewatch", "inn", "undercroft"].map(sent), gates.map(walked)]
}

/// The most that another space adds to the same trip within one.
pub fn cost_of_a_space(round_trip: Duration) -> Duration {
    let beyond = |[within, shared, copy]: [Duration; 3]| shared.max(copy).saturating_sub(within);
    into_spaces(round_trip).into_iter().map(beyond).max().unwrap()
}

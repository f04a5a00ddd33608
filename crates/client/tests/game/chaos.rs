//! Seeded players, faults and weather, in orders that nobody thought of. Then the faults stop, and
//! everything must settle.

use std::sync::atomic::Ordering;

use bevy::prelude::*;
use farstep_client::game::session::Screen;
use farstep_shared::game::{content::Source, sheet::Sheet};
use fastrand::Rng;

use crate::harness::*;

const SETTINGS: [&str; 6] = [
    "home.cast=1s",
    "home.cooldown=2s",
    "combat.duration=1s",
    "death.pose=500ms",
    "transition.min_black=500ms",
    "transition.max_wait=3s",
];
const STEPS: u32 = 1200;
const RUNES: u32 = 1000;

/// `FARSTEP_SEEDS=100..200` runs others.
#[test]
fn everything_settles_and_the_ledger_adds_up() {
    let seeds = std::env::var("FARSTEP_SEEDS").unwrap_or("0..6".into());
    let (first, end) = seeds.split_once("..").expect("FARSTEP_SEEDS is a range, such as 0..6");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        run(seed);
    }
}

/// A report that came as the connection died was taken for the next connection's first.
#[test]
fn seed_8() {
    run(8);
}

/// What it prints is the trace that a failure shows.
fn run(seed: u64) {
    println!("seed {seed}");
    let mut rng = Rng::with_seed(seed);
    let mut game = Game::start(&SETTINGS, Source::BuiltIn, seed);
    let players = ["ada", "bob"].map(|name| game.join(name));
    let before = players.map(|player| {
        for rune in ["law", "air", "earth", "fire"] {
            game.op(&format!("give {} {rune}_rune {RUNES}", game.name(player)));
        }
        game.get::<Sheet>(player)
    });
    game.step();

    for _ in 0..STEPS {
        for (player, before) in players.into_iter().zip(&before) {
            if rng.f32() < 0.1 {
                let deed = if rng.f32() < 0.6 {
                    play(&mut game, player, &mut rng)
                } else {
                    upset(&mut game, player, &mut rng)
                };
                println!("  {:?} {}: {deed}", game.now(), game.name(player));
            }
            check_ledger(&mut game, player, before);
        }
        game.step();
    }

    game.disk.set_full(false);
    for player in players {
        *game.weather(player) = default();
        game.set_cell_time(player, default());
    }
    game.advance(seconds(5.0));
    for player in players {
        reconnect(&mut game, player);
        game.say(player, "stop");
        game.settle(player);
    }
    game.advance(seconds(4.0));
    for player in players {
        let (view, place) = (game.view(player), game.place_of(player));
        let posed = view["nearby_poses"].as_object().unwrap().values().any(|pose| pose != "idle");
        assert!(
            is_calm(&view) && view["portals"] == 0 && view["warm_points"] == 1 && !posed,
            "{view}"
        );
        game.assert_at(player, place);
    }
}

fn play(game: &mut Game, player: Player, rng: &mut Rng) -> String {
    if reconnect(game, player) {
        return "reconnect".into();
    }
    let here = point(&game.view(player)["position"]);
    let station =
        [(TIDEWATCH, "tidewatch_tree elderwood"), (ELDERWOOD, "elderwood_tree haven_grove")]
            .into_iter()
            .find_map(|(place, route)| (place.distance(here) < 9.0).then_some(route));
    let line = match rng.u8(..8) {
        0 | 1 => "home".into(),
        2 => "cast tidewatch".into(),
        3 => "cast elderwood".into(),
        4 | 5 => format!("travel {}", station.unwrap_or("haven_tree tidewatch")),
        6 => format!("walk {} {}", here.x + rng.f32() - 0.5, here.y + rng.f32() - 0.5),
        _ => "stop".into(),
    };
    game.say(player, &line);
    line
}

fn upset(game: &mut Game, player: Player, rng: &mut Rng) -> String {
    let commands = [
        "damage @ 4",
        "kill @",
        "teleblock @ 500ms",
        "cancel @",
        "place @ 22 16",
        "send @ tidewatch",
        "kick @",
    ];
    match rng.u8(..20) {
        0..10 => {
            let line =
                commands[rng.usize(..commands.len())].replace('@', game.name(player).as_str());
            game.submit(&line);
            line
        }
        10..15 => {
            let (delay, jitter, loss) =
                (seconds(0.2 * rng.f32()), seconds(0.2 * rng.f32()), 0.3 * rng.f32());
            let [uplink_blocked, downlink_blocked, frozen] = [(); 3].map(|()| rng.f32() < 0.08);
            *game.weather(player) =
                Weather { delay, jitter, loss, uplink_blocked, downlink_blocked, frozen };
            format!("{:?}", game.weather(player))
        }
        15 | 16 => {
            let time = seconds(4.0 * rng.f32().powi(3));
            game.set_cell_time(player, time);
            format!("cells take {time:?}")
        }
        17 => {
            game.disconnect(player);
            "the cable is pulled".into()
        }
        18 => {
            let full = rng.bool();
            game.disk.set_full(full);
            game.clock.fetch_sub(rng.u64(..86_400_000), Ordering::Relaxed);
            format!("the clock steps back; the disk is full: {full}")
        }
        _ => {
            game.crash();
            "the server crashes".into()
        }
    }
}

fn reconnect(game: &mut Game, player: Player) -> bool {
    let lost = *game.world(player).resource::<State<Screen>>() == Screen::Disconnected
        && matches!(game.world(player).resource(), NextState::<Screen>::Unchanged);
    if lost {
        game.connect(player, None);
    }
    lost
}

/// Whatever a crash has rolled back, each spell's runes and experience have gone together.
fn check_ledger(game: &mut Game, player: Player, before: &Sheet) {
    let Some(sheet) =
        game.character(player).and_then(|character| character.get::<Sheet>().cloned())
    else {
        return;
    };
    let [law, air, earth, fire] = ["law_rune", "air_rune", "earth_rune", "fire_rune"]
        .map(|rune| before.count(rune) - sheet.count(rune));
    let experience = sheet.skills["magic"].0 - before.skills["magic"].0;
    assert_eq!((law, air, experience), (earth + fire, 3 * (earth + fire), 41 * earth + 35 * fire));
}

//! What a teleport costs the player and the client. `scripts/bench` runs it, and
//! `docs/performance.md` explains it.

#[path = "../../tests/game"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod rig {
    pub mod client;
    pub mod harness;
    pub mod latency;
    pub mod theatre;
}
mod features;
mod frame_clock;
mod plugin;
mod rates;
mod window;

use std::{
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_client::{
    game::{play::streaming::CellJobs, preferences::Quality},
    teleport::{FarCamera, Presence},
};
use farstep_server::game::bots::percentile;
use farstep_shared::{
    game::{catalogue::Catalogue, content::Source},
    teleport::{Gate, Phase, RouteId, Teleporting, WarmPoint},
};
use farstep_testkit::{gauges, scorecard};
use frame_clock::{FrameClock, SIZE};
use rig::{harness::*, latency, theatre::Theatre};

use gauges::{megabytes, ms};
use scorecard::Scorecard;

fn main() -> ExitCode {
    // Growth comes first, or it could hide in memory that another part had freed.
    let parts: [(_, fn(&mut Scorecard)); 11] = [
        ("growth", score_growth),
        ("latency", score_latency),
        ("warming", score_warming),
        ("frames", score_frames),
        ("portals", score_portals),
        ("gates", score_gates),
        ("casts", score_casts),
        ("window", window::score),
        ("features", features::score),
        ("crowd", features::score_crowd),
        ("plugin", plugin::score),
    ];
    let named: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if named == ["rates"] {
        rates::print();
        return ExitCode::SUCCESS;
    }
    if named == ["frame"] {
        // For the page's benchmark to compare with.
        println!("{}", ms(percentile(&time_frames()[0], 0.5)));
        return ExitCode::SUCCESS;
    }
    let mut card = Scorecard::default();
    if named == ["spaces"] {
        // It measures growth too, so it has a process to itself.
        score_growth_over(&mut card, "trips between spaces", SPACES_TOUR);
    }
    for (_, score) in parts
        .into_iter()
        .filter(|(name, _)| named.is_empty() || named.iter().any(|named| named == name))
    {
        score(&mut card);
    }
    card.finish()
}

fn score_latency(card: &mut Scorecard) {
    for round_trip in latency::ROUND_TRIPS {
        let overheads = latency::overheads(round_trip);
        println!("At {round_trip:?} a round trip: {overheads:?}");
        let worst = overheads.into_iter().map(|(_, overhead)| overhead).max().unwrap();
        let measure = format!(
            "Request to control, beyond the authored time, at {} ms a round trip (ms)",
            ms(round_trip)
        );
        card.limit(&measure, ms(worst), ms(latency::allowance(round_trip)));
        let cost = ms(latency::cost_of_a_space(round_trip));
        card.limit("What another space or a fresh copy adds to it (ms)", cost, ms(STEP));
    }
}

/// In real time, on real threads, with the island as a client has it on starting.
fn score_warming(card: &mut Scorecard) {
    let warm = |(id, destination): (_, &farstep_shared::teleport::Destination)| {
        let mut game = Game::new();
        let ada = game.join_at(
            "ada",
            if destination.arrival.position.length() < 400.0 { TIDEWATCH } else { GROVE },
        );
        let cold = Source::BuiltIn.load().ok().unwrap().grounds;

        let world = game.world(ada);
        world.insert_resource(cold);
        world.insert_resource(CellJobs::Threaded);
        let (point, began) =
            (world.spawn(WarmPoint::new(destination.arrival.position)).id(), Instant::now());
        while !game.world(ada).get::<WarmPoint>(point).unwrap().is_warm() {
            // The pace of `farstep --headless`.
            thread::sleep(Duration::from_millis(16));
            game.step();
        }
        println!("Warming {id} takes {:.0?}", began.elapsed());
        began.elapsed()
    };
    let slowest = CONTENT
        .atlas
        .destinations
        .iter()
        .filter(|it| it.1.space.is_main())
        .map(warm)
        .max()
        .unwrap();
    card.limit("Warming the slowest cold destination, headless (s)", slowest.as_secs_f64(), 1.8);
}

/// Each run draws the same frames, so the quickest of three has no noise from the machine in it, and
/// still has whatever a first teleport costs.
fn score_frames(card: &mut Scorecard) {
    let [first, second, third] = [(); 3].map(|()| time_frames());
    let quickest = |part: usize| -> Vec<_> {
        let runs = first[part].iter().zip(&second[part]).zip(&third[part]);
        runs.map(|((a, b), c)| *a.min(b).min(c)).collect()
    };
    let (median, mut worst) = (percentile(&quickest(0), 0.5), Duration::ZERO);
    for (part, (route, _)) in (1..).zip(latency::ROUTES) {
        let frames = quickest(part);
        let (index, &slowest) = frames.iter().enumerate().max_by_key(|&(_, time)| time).unwrap();
        println!(
            "The worst visible frame of {route} takes {slowest:.2?} (number {index} of {})",
            frames.len()
        );
        worst = worst.max(slowest);
    }
    card.ratio(
        "Worst visible frame of a teleport (ms), to the median when walking",
        ms(worst),
        ms(median),
        2.0,
    );
}

/// The visible frames of a walk, and then of each route, in a client that has just started.
fn time_frames() -> Vec<Vec<Duration>> {
    let mut theatre = Theatre::new(&["home.cast=2s"], SIZE, Quality::Low);
    let ada = theatre.ada;
    let clock = FrameClock::attach(&mut theatre);
    let mut visible_frames = |play: &dyn Fn(&mut Theatre)| -> Vec<_> {
        let frames = clock.time(|| play(&mut theatre));
        frames.into_iter().filter(|it| it.is_visible).map(|it| it.time).collect()
    };

    let walking = visible_frames(&|theatre| {
        for goal in ["walk 8 6", "walk 22 16"] {
            theatre.say(ada, goal);
            theatre.advance(seconds(3.0));
        }
    });
    let teleports = latency::ROUTES.map(|(_, start)| {
        visible_frames(&|theatre| {
            start(theatre, ada);
            theatre.settle(ada);
        })
    });
    [walking].into_iter().chain(teleports).collect()
}

/// Whole frames, renderer and all, in two games that take turns: one with the gates, and one without.
fn score_gates(card: &mut Scorecard) {
    /// From here the opening covers a quarter of the screen.
    const DISTANCE: f32 = 5.54;
    let gate = CONTENT.catalogue.gates["haven_gate"].entry();
    let facing = gate * Transform::from_xyz(0.0, Gate::HEIGHT / 2.0, DISTANCE);
    let away = facing * Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    for quality in [Quality::Low, Quality::High] {
        let mut theatres = [false, true].map(|has_gates| {
            let mut theatre = Theatre::new(&[], UVec2::new(640, 360), quality);
            theatre.server().resource_mut::<Catalogue>().gates.retain(|_, _| has_gates);
            theatre.draw(false);
            theatre.advance(seconds(2.5));
            theatre.draw(true);
            theatre
        });
        for (pose, what, most) in [(facing, "a live gate", 1.6), (away, "a gate out of view", 1.05)]
        {
            let frame = |theatre: &mut Theatre| {
                theatre.look_from(Some(pose));
                time_whole_frame(theatre)
            };
            let turns: Vec<_> = (0..25).map(|_| theatres.each_mut().map(frame)).collect();
            assert_eq!(theatres.each_mut().map(has_a_far_view), [false, pose == facing]);
            card.ratio(
                &format!("Frame time at {quality:?} with {what} (ms), to without"),
                median_of(&turns, 1),
                median_of(&turns, 0),
                most,
            );
        }
    }
}

/// Whole frames from the player's own camera, in two games that take turns: one casts, and one faces a live gate.
fn score_casts(card: &mut Scorecard) {
    for quality in [Quality::Low, Quality::High] {
        let mut theatres = [true, false].map(|casts| {
            let mut theatre = Theatre::new(&["home.cast=20s"], UVec2::new(640, 360), quality);
            let ada = theatre.ada;
            theatre.server().resource_mut::<Catalogue>().gates.retain(|_, _| !casts);
            if casts {
                theatre.begin(ada, "home");
            }
            theatre.draw(false);
            theatre.advance(seconds(17.0));
            theatre.draw(true);
            theatre
        });
        let turns: Vec<_> = (0..25).map(|_| theatres.each_mut().map(time_whole_frame)).collect();
        assert_eq!(theatres.each_mut().map(has_a_far_view), [true; 2]);
        let measure = format!("Frame time at {quality:?} with a cast's view (ms), to a live gate");
        card.ratio(&measure, median_of(&turns, 0), median_of(&turns, 1), 1.0);
    }
}

fn time_whole_frame(theatre: &mut Theatre) -> Duration {
    let began = Instant::now();
    theatre.step();
    theatre.picture();
    began.elapsed()
}

fn has_a_far_view(theatre: &mut Theatre) -> bool {
    let world = theatre.client();
    world.query_filtered::<&Camera, With<FarCamera>>().single(world).unwrap().is_active
}

/// In milliseconds.
fn median_of(turns: &[[Duration; 2]], side: usize) -> f64 {
    ms(percentile(&Vec::from_iter(turns.iter().map(|turn| turn[side])), 0.5))
}

fn score_portals(card: &mut Scorecard) {
    let mut theatre = Theatre::new(&[], SIZE, Quality::Low);
    let ada = theatre.ada;
    let here = theatre.get::<Transform>(ada);
    let [one, hundred] = [1, 99].map(|more| {
        let casting = Teleporting {
            attempt: default(),
            route: RouteId::HOME,
            phase: Phase::Casting,
            vanishing: false,
        };
        theatre.client().spawn_batch(vec![(casting, Presence::default(), here); more]);
        theatre.advance(4 * STEP);
        theatre.count_assets() as f64
    });
    let world = theatre.client();
    assert_eq!(
        world.query::<&Name>().iter(world).filter(|name| name.as_str() == "Portal veil").count(),
        100
    );
    card.ratio("Assets with 100 portals, to those with one", hundred, one, 1.0);
}

const ISLAND_TOUR: [&str; 5] =
    ["home", "cast tidewatch", "cast elderwood", "cast tidewatch", "cast elderwood"];
/// Each is in another space than the one before it.
const SPACES_TOUR: [&str; 5] = [
    "place ada 17 26 --space inn",
    "cast elderwood",
    "place ada 17 26 --space inn",
    "place ada 13 21 --space undercroft",
    "cast tidewatch",
];

fn score_growth(card: &mut Scorecard) {
    score_growth_over(card, "teleports", ISLAND_TOUR);
}

fn score_growth_over(card: &mut Scorecard, trips: &str, tour: [&str; 5]) {
    let hasty = [
        "home.cast=500ms",
        "home.cooldown=0s",
        "spell.flight=100ms",
        "transition.fade_out=50ms",
        "transition.fade_in=50ms",
    ];
    let mut theatre = Theatre::new(&hasty, SIZE, Quality::Low);
    let ada = theatre.ada;
    theatre.client().insert_resource(CellJobs::Paced(Duration::ZERO));
    ["law", "air", "earth", "fire"]
        .into_iter()
        .for_each(|rune| _ = theatre.op(&format!("give ada {rune}_rune 900")));
    let [early, late] = [10, 190].map(|teleports| {
        for trip in tour.into_iter().cycle().take(teleports) {
            match trip.starts_with("place") {
                true => _ = theatre.op(trip),
                false => theatre.say(ada, trip),
            }
            theatre.expect(ada, "released");
        }
        theatre.settle(ada);
        theatre.journal.clear();
        let world = theatre.client();
        let entities = world.query::<()>().iter(world).count() as f64;
        [megabytes(std::process::id(), "VmRSS"), entities, theatre.count_assets() as f64]
    });
    for (index, measure) in ["Memory (MB)", "Entities", "Assets"].into_iter().enumerate() {
        card.ratio(
            &format!("{measure} after 200 {trips}, to after 10"),
            late[index],
            early[index],
            1.05,
        );
    }
}

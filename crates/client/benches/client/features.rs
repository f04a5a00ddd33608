//! What each of the game's features costs the client's own code, on a small input and on one ten times as large.

use std::time::Duration;

use bevy::prelude::*;
use farstep_client::game::preferences::Quality;
use farstep_server::game::bots::percentile;
use farstep_shared::teleport::Phase;
use farstep_testkit::{gauges::ms, scorecard::Scorecard, sprawl};

use crate::{
    frame_clock::{Frame, FrameClock, SIZE},
    rig::{harness::*, latency::ROUTES, theatre::Theatre},
};

/// Those that `ROUTES` lacks, each from where the one before it ends.
const MORE_ROUTES: [(&str, fn(&mut Game, Player)); 5] = [
    ("back", |game, ada| game.say(ada, "back")),
    ("item", |game, ada| game.say(ada, "use haven_tablet")),
    ("recall", |game, ada| game.say(ada, "recall camp")),
    ("visit", |game, ada| {
        let bob = game.join_at("bob", Vec2::new(19.0, 20.0));
        game.offer(ada, "visit", bob);
        game.say(bob, "accept ada");
    }),
    ("gate", |game, ada| game.say(ada, "enter haven_gate")),
];

pub fn score(card: &mut Scorecard) {
    let [small, large] = [200, 2000].map(time_with_destinations);
    for ((feature, small), (_, large)) in small.into_iter().zip(large) {
        let runs = [(200, small), (2000, large)]
            .map(|(count, time)| (format!("{count} destinations"), time));
        card.feature(&feature, "window", runs);
    }

    let mut theatre = Theatre::new(&[], SIZE, Quality::Low);
    let (ada, clock) = (theatre.ada, FrameClock::attach(&mut theatre));
    let walks = [60.0, 600.0].map(|metres| {
        theatre.place(ada, HOME);
        let goal = TIDEWATCH.normalize() * metres;
        let frames = clock.time(|| {
            theatre.say(ada, &format!("walk {} {}", goal.x, goal.y));
            theatre.advance(4 * STEP);
        });
        assert_ne!(theatre.place_of(ada), HOME);
        (format!("{metres} m"), worst(&frames))
    });
    card.feature("The frame of a click to walk", "window", walks);
}

fn time_with_destinations(count: usize) -> Vec<(String, Duration)> {
    let assets = sprawl::assets(count);
    let mut theatre = Theatre::with_assets(assets.path(), SIZE);
    let (ada, clock) = (theatre.ada, FrameClock::attach(&mut theatre));
    let mut times = Vec::new();
    let panels = [
        ("a station's menu", KeyCode::KeyE, "Choose"),
        ("the world map", KeyCode::KeyM, "on the map"),
    ];
    for (panel, key, proof) in panels {
        let opening = clock.time(|| theatre.press(key, 3));
        let open = clock.time(|| theatre.advance(seconds(1.0)));
        assert!(theatre.shows(proof));
        theatre.press(KeyCode::Escape, 2);
        times.push((format!("The frame that opens {panel}"), worst(&opening)));
        times.push((format!("A frame with {panel} open"), median(&open)));
    }
    let walking = clock.time(|| {
        theatre.say(ada, "walk 8 6");
        theatre.advance(seconds(3.0));
    });
    times.push(("A frame of a walk, with the minimap".into(), median(&walking)));

    theatre.op("give ada haven_tablet 1");
    theatre.op("give ada law_rune 50");
    theatre.place(ada, ELDERWOOD);
    theatre.notice(ada, "mark camp");
    theatre.place(ada, GROVE);
    for (route, start) in ROUTES.into_iter().chain(MORE_ROUTES) {
        if route == "gate" {
            theatre.place(ada, Vec2::new(17.8, 20.1));
        }
        theatre.forget_events(ada);
        let frames = clock.time(|| {
            start(&mut theatre, ada);
            theatre.expect(ada, "released");
        });
        times.push((format!("The worst frame of a trip by {route}"), worst(&frames)));
        theatre.settle(ada);
    }
    times
}

/// Games that differ only in their crowds take turns, frame by frame.
pub fn score_crowd(card: &mut Scorecard) {
    const CROWDS: [usize; 3] = [0, 3, 32];
    let mut games = CROWDS.map(|crowd| {
        let mut theatre = Theatre::new(&["home.cast=60s"], SIZE, Quality::Low);
        let ada = theatre.ada;
        theatre.draw(false);
        let spot =
            |number: usize| Vec2::new((number % 8) as f32 - 3.5, (number / 8) as f32 + 0.5) * 2.0;
        theatre.place(ada, spot(0));
        theatre.look_from(Some(
            Transform::from_xyz(0.0, 18.0, 24.0).looking_at(Vec3::Y * 7.0, Vec3::Y),
        ));
        // A client is shown 32 players, its own among them.
        let caster = |number: usize| match number {
            0 => ada,
            _ => theatre.join_at(&format!("caster{}", 200 + number), spot(number)),
        };
        let casters: Vec<_> = (0..crowd).map(caster).collect();
        casters.iter().for_each(|&caster| theatre.say(caster, "home"));
        theatre.advance(seconds(2.0));
        theatre.draw(true);
        theatre.advance(seconds(0.5));
        assert!(casters.iter().all(|&caster| theatre.phase(caster) == Some(Phase::Casting)));
        let world = theatre.client();
        let mut parts = world.query::<(&Name, &ViewVisibility)>();
        let veils =
            parts.iter(world).filter(|(name, seen)| name.as_str() == "Portal veil" && seen.get());
        assert_eq!(veils.count(), crowd);
        (FrameClock::attach(&mut theatre), theatre, Vec::new())
    });
    for _ in 0..100 {
        for (clock, theatre, frames) in &mut games {
            frames.extend(clock.time(|| theatre.step()));
            theatre.await_gpu();
        }
    }
    let [none, few, many] = games.map(|(_, _, frames)| median(&frames));
    let runs = [(CROWDS[1], few), (CROWDS[2], many)]
        .map(|(crowd, time)| (format!("{crowd} players"), time));
    card.feature("A frame with a crowd casting", "window", runs);
    card.ratio(
        "A frame's CPU time with 32 players casting in view (ms), to with none",
        ms(many),
        ms(none),
        1.3,
    );
}

fn worst(frames: &[Frame]) -> Duration {
    frames.iter().map(|it| it.time).max().unwrap()
}

fn median(frames: &[Frame]) -> Duration {
    percentile(&Vec::from_iter(frames.iter().map(|it| it.time)), 0.5)
}

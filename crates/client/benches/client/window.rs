//! The real program in a real window, by the wall clock.

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_server::game::bots::percentile;
use farstep_testkit::{
    display::Display, gauges::ms, programs::Program, scorecard::Scorecard, sprawl,
};
use tempfile::TempDir;

use crate::rig::harness::{ELDERWOOD, EMBERFALL, HOME, TIDEWATCH};

const SIZE: UVec2 = UVec2::new(960, 540);
const PLACES: [(&str, Vec2); 4] = [
    ("Central Haven", HOME),
    ("Tidewatch", TIDEWATCH),
    ("Elderwood", ELDERWOOD),
    ("Emberfall", EMBERFALL),
];

pub fn score(card: &mut Scorecard) {
    let display = Display::new(SIZE);
    let [small, large] = [200, 2000].map(|destinations| {
        let (assets, data) = (sprawl::assets(destinations), TempDir::new().unwrap());
        [(); 2].map(|()| {
            let began = Instant::now();
            let _game =
                display.play(data.path(), &format!("--mute --assets {}", assets.path().display()));
            (format!("{destinations} destinations"), began.elapsed())
        })
    });
    for (start, runs) in
        ["A first start, to control", "A later start"].into_iter().zip(small.into_iter().zip(large))
    {
        card.feature(start, "window", runs.into());
    }

    let [full, adaptive] = ["full", "adaptive"].map(|resolution| {
        let data = TempDir::new().unwrap();
        let mut game = display.play(data.path(), &format!("--mute --resolution {resolution}"));
        PLACES.map(|(_, Vec2 { x, y })| {
            game.say(&format!("op place Wanderer {x} {y}"));
            game.expect("released");
            // The resolution settles meanwhile.
            median_frame(&mut game);
            median_frame(&mut game)
        })
    });
    for (((place, _), full), adaptive) in PLACES.into_iter().zip(full).zip(adaptive) {
        let measure = format!("A whole frame at {place} at adaptive resolution (ms), to at full");
        card.ratio(&measure, ms(adaptive), ms(full), 1.0);
    }
}

/// From one reply to the next. Each command waits a little, or the frame that answered the last might take it too.
fn median_frame(game: &mut Program) -> Duration {
    let (began, mut replies) = (Instant::now(), Vec::new());
    while began.elapsed() < Duration::from_secs(3) {
        thread::sleep(Duration::from_millis(8));
        game.say("status");
        replies.push(Instant::now());
    }
    percentile(&Vec::from_iter(replies.windows(2).map(|pair| pair[1] - pair[0])), 0.5)
}

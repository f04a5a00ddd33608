//! Frame rates at a player's resolution. They have no target, and on a software renderer they take hours.

use std::time::{Duration, Instant};

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};
use farstep_client::{
    game::preferences::Quality,
    teleport::{FarCamera, Transition},
};
use farstep_server::game::bots::percentile;

use crate::{
    gauges::ms,
    rig::{harness::*, latency::ROUTES, theatre::Theatre},
};

const SIZE: UVec2 = UVec2::new(1920, 1080);
const FRAMES: usize = 200;

pub fn print() {
    for quality in [Quality::Low, Quality::High] {
        let mut theatre = Theatre::new(&[], SIZE, quality);
        let ada = theatre.ada;
        let adapter = &theatre.client().resource::<RenderAdapterInfo>().name;
        println!(
            "\n| {quality:?}, {SIZE}, {adapter} | Frames a second | Median (ms) | Worst (ms) |"
        );
        println!("|---|---|---|---|");

        theatre.say(ada, "walk 19 20");
        theatre.advance(seconds(3.0));
        let world = theatre.client();
        assert!(
            world.query_filtered::<&Camera, With<FarCamera>>().single(world).unwrap().is_active
        );
        print_row("before a live gate", &stand(&mut theatre));

        theatre.say(ada, "walk 22 17");
        theatre.advance(seconds(1.0));
        for (route, start) in ROUTES {
            theatre.forget_events(ada);
            start(&mut theatre, ada);
            print_row(&format!("the first {route}, where visible"), &travel(&mut theatre));
            theatre.settle(ada);
        }

        for (id, destination) in &CONTENT.atlas.destinations {
            theatre.place(ada, destination.arrival.position.xz());
            print_row(id.as_str(), &stand(&mut theatre));
        }
    }
}

/// By the wall clock, until the GPU has finished it. Nothing overlaps, as it does in a window.
fn frame(theatre: &mut Theatre) -> Duration {
    let began = Instant::now();
    theatre.step_unwatched();
    theatre.await_gpu();
    began.elapsed()
}

fn stand(theatre: &mut Theatre) -> Vec<Duration> {
    theatre.await_gpu();
    (0..FRAMES).map(|_| frame(theatre)).collect()
}

fn travel(theatre: &mut Theatre) -> Vec<Duration> {
    theatre.await_gpu();
    let mut visible = Vec::new();
    while !theatre.events(theatre.ada).contains(&"released") {
        let time = frame(theatre);
        visible.extend((theatre.client().resource::<Transition>().cover() < 1.0).then_some(time));
        assert!(visible.len() < 10 * FRAMES, "the teleport never ended");
    }
    visible
}

fn print_row(scene: &str, frames: &[Duration]) {
    let [median, worst] = [0.5, 1.0].map(|share| ms(percentile(frames, share)));
    println!("| {scene} | {:.0} | {median:.1} | {worst:.1} |", 1000.0 / median);
}

//! What the player sees of the cut and the reveal, on every route.

use bevy::{
    prelude::*,
    render::{RenderApp, render_resource::PipelineCache},
};
use farstep_client::{
    game::{play::player::Viewpoint, preferences::Quality},
    teleport::{HomeButton, LocalTraveller, StationPrompt, TeleportClientSystems, Transition},
};
use farstep_shared::teleport::WarmPoint;
use image::RgbImage;

use crate::{
    harness::*,
    latency::ROUTES,
    theatre::{Theatre, differences},
};

const SIZE: UVec2 = UVec2::new(480, 270);
/// Each is over before a cell is built. With no fade in, the first revealed frame is clear.
const HASTY: [&str; 7] = [
    "home.cast=200ms",
    "home.cooldown=0s",
    "spell.flight=200ms",
    "death.pose=100ms",
    "transition.fade_out=100ms",
    "transition.fade_in=0s",
    "transition.min_black=100ms",
];
const MOST_CHANGE: f32 = 0.005;

struct Trip {
    /// The frame before the view jumped, and the one in which it did.
    cut: [RgbImage; 2],
    first_revealed: RgbImage,
    settled: RgbImage,
}

impl Trip {
    fn film(theatre: &mut Theatre, start: fn(&mut Game, Player)) -> Self {
        let (ada, jumps) = (theatre.ada, theatre.client().resource::<Transition>().jumps());
        start(theatre, ada);
        let mut cut = [theatre.picture(), theatre.picture()];
        for frames in 0.. {
            theatre.step();
            cut = [std::mem::take(&mut cut[1]), theatre.picture()];
            if theatre.client().resource::<Transition>().jumps() != jumps {
                break;
            }
            assert!(frames < 100, "the cut never came");
        }
        theatre.until("the reveal", |game| game.view(ada)["cover"] == 0.0);
        let first_revealed = theatre.picture();
        theatre.advance(seconds(0.8));
        Self { cut, first_revealed, settled: theatre.picture() }
    }

    /// The share of pixels that changed after the reveal.
    fn change(&self) -> f32 {
        differences(&self.first_revealed, &self.settled).len() as f32
            / SIZE.element_product() as f32
    }
}

fn lit_share(picture: &RgbImage) -> f32 {
    picture.pixels().filter(|pixel| pixel.0 != [0; 3]).count() as f32
        / SIZE.element_product() as f32
}

/// Water, sails and flames stop. Left out are Ada, whose arrival is meant to play after the reveal,
/// and the three controls that come back with her input.
fn held_still() -> Theatre {
    let mut theatre = Theatre::new(&HASTY, SIZE, Quality::Low);
    theatre.client().resource_mut::<Time<Virtual>>().pause();
    theatre.hide::<Or<(With<LocalTraveller>, With<StationPrompt>, With<HomeButton>)>>();
    let world = theatre.client();
    for (label, mut shown) in world.query::<(&AccessibleLabel, &mut Visibility)>().iter_mut(world) {
        if label.0.starts_with("Return") {
            *shown = Visibility::Hidden;
        }
    }
    theatre
}

pub(super) fn switch_warming_off(theatre: &mut Theatre) {
    let build_nothing_ahead =
        |here: Single<&WarmPoint, With<Viewpoint>>,
         points: Query<&mut WarmPoint, Without<Viewpoint>>| {
            points.into_iter().for_each(|mut point| point.position = here.position);
        };
    let wait_for_nothing = |points: Query<&mut WarmPoint>| {
        points.into_iter().for_each(|mut point| point.presume_warm())
    };
    use TeleportClientSystems::*;
    theatre.client().resource_mut::<Schedules>().add_systems(
        Update,
        (
            build_nothing_ahead.after(Receive).before(Warm),
            wait_for_nothing.after(Warm).before(Advance),
        ),
    );
}

#[test]
fn the_cut_is_black_on_both_sides_and_the_reveal_is_finished() {
    let mut theatre = held_still();
    for (route, start) in ROUTES {
        let trip = Trip::film(&mut theatre, start);
        println!("{route}: {:.3}% changed", 100.0 * trip.change());
        assert_eq!(trip.cut.each_ref().map(lit_share), [0.0; 2], "{route}");
        assert!(lit_share(&trip.first_revealed) > 0.99, "{route} revealed nothing");
        assert!(trip.change() < MOST_CHANGE, "{route}");
    }
}

#[test]
fn with_warming_switched_off_the_world_is_seen_to_load() {
    let mut theatre = held_still();
    switch_warming_off(&mut theatre);
    for (route, start) in ROUTES {
        let change = Trip::film(&mut theatre, start).change();
        println!("{route}: {:.1}% changed", 100.0 * change);
        assert!(change > MOST_CHANGE, "{route}");
    }
}

fn pipelines(game: &mut Game, player: Player) -> usize {
    game.app(player).sub_app(RenderApp).world().resource::<PipelineCache>().pipelines().count()
}

#[test]
fn no_place_has_a_pipeline_of_its_own() {
    let mut theatre = Theatre::new(&HASTY, SIZE / 4, Quality::Low);
    let ada = theatre.ada;
    let known = pipelines(&mut theatre, ada);
    for (id, destination) in &CONTENT.atlas.destinations {
        theatre.place(ada, destination.arrival.position.xz());
        assert_eq!(pipelines(&mut theatre, ada), known, "{id}");
    }
}

#[test]
fn no_first_teleport_compiles_a_pipeline_while_the_world_is_visible() {
    for quality in [Quality::Low, Quality::High] {
        let mut theatre = Theatre::new(&HASTY, SIZE / 2, quality);
        let ada = theatre.ada;
        let mut known = pipelines(&mut theatre, ada);
        assert!(known > 0);
        let gate: fn(&mut Game, Player) = |game, ada| game.say(ada, "enter haven_gate");
        let back: fn(&mut Game, Player) = |game, ada| game.say(ada, "enter aurora_gate");
        theatre.say(ada, "walk 19 20");
        theatre.advance(seconds(1.2));
        assert_eq!(pipelines(&mut theatre, ada), known, "a gate compiled one as it cleared");
        for (route, start) in [("gate", gate), ("gate back", back)].into_iter().chain(ROUTES) {
            if route == "station" {
                theatre.say(ada, "walk 22 17");
                theatre.advance(seconds(1.0));
            }
            theatre.forget_events(ada);
            start(&mut theatre, ada);
            let mut frames_since_release = 0;
            theatre.until("the arrival to play", |game| {
                let compiled =
                    pipelines(game, ada) - std::mem::replace(&mut known, pipelines(game, ada));
                assert!(
                    compiled == 0 || game.view(ada)["cover"] == 1.0,
                    "{route} compiled {compiled} at {quality:?}"
                );
                frames_since_release += usize::from(game.events(ada).contains(&"released"));
                frames_since_release > 3
            });
        }
    }
}

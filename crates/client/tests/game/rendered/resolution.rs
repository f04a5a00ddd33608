//! The scene in fewer pixels than the window.

use bevy::prelude::*;
use farstep_client::game::{
    preferences::Quality,
    view::{SceneScale, ViewSystems},
};
use image::RgbImage;

use super::gates::{THRESHOLD, hide_the_hud, stance};
use crate::{
    harness::*,
    theatre::{Theatre, differences},
};

const SIZE: UVec2 = UVec2::new(480, 270);

/// The same instant at this scale, in its first frame.
fn picture_at(theatre: &mut Theatre, scale: f32) -> RgbImage {
    theatre.client().insert_resource(SceneScale(scale));
    theatre.step();
    theatre.picture()
}

/// How far apart two pictures are in the block of 15 pixels square where their averages differ most, out of 255.
fn worst_block(one: &RgbImage, other: &RgbImage) -> u8 {
    let [one, other] =
        [one, other].map(|it| image::imageops::thumbnail(it, SIZE.x / 15, SIZE.y / 15));
    one.iter().zip(other.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn a_coarser_scene_shows_the_same_through_a_gate_from_its_first_frame() {
    for quality in [Quality::Low, Quality::High] {
        let mut theatre = Theatre::new(&[], SIZE, quality);
        let ada = theatre.ada;
        theatre
            .client()
            .resource_mut::<Schedules>()
            .add_systems(Update, hide_the_hud.after(ViewSystems::Draw));
        theatre.draw(false);
        theatre.place(ada, THRESHOLD);
        let eye =
            Transform::from_xyz(2.0, 3.0, -7.0).looking_at(Vec3::new(-2.0, 2.0, 0.0), Vec3::Y);
        theatre.look_from(Some(stance("haven_gate") * eye));
        theatre.advance(seconds(2.0));
        theatre.draw(true);
        theatre.advance(4 * STEP);
        theatre.client().resource_mut::<Time<Virtual>>().pause();

        let sharp = picture_at(&mut theatre, 1.0);
        for scale in [0.5, 0.85] {
            let coarse = picture_at(&mut theatre, scale);
            assert!(differences(&sharp, &coarse).len() > 1000, "{quality:?} at {scale}");
            assert!(worst_block(&sharp, &coarse) < 32, "{quality:?} at {scale}");
        }
        // The server's clock runs on, so a far figure has moved a little.
        assert!(differences(&sharp, &picture_at(&mut theatre, 1.0)).len() < 100, "{quality:?}");
    }
}

#[test]
fn the_hud_stays_sharp() {
    let mut theatre = Theatre::new(&[], SIZE, Quality::Low);
    theatre.press(KeyCode::Escape, 3);
    theatre.client().resource_mut::<Time<Virtual>>().pause();
    let button = theatre.widget("Settings").rect;

    let changed = differences(&picture_at(&mut theatre, 1.0), &picture_at(&mut theatre, 0.5));

    assert!(changed.len() > 1000);
    assert!(!changed.iter().any(|pixel| button.contains(pixel.as_vec2())));
}

//! What goes wrong at high quality, as far as lavapipe can show it.

use bevy::{
    prelude::*,
    render::{
        RenderApp,
        view::{ViewDepthTexture, ViewTarget},
    },
};
use farstep_client::game::{preferences::Quality, view::ViewSystems};

use super::gates::{THRESHOLD, hide_the_hud, stance};
use crate::{harness::*, theatre::Theatre};

/// The most pixels that the light on the ground before Haven's gate shows in, from 60 to 90 m away.
fn largest_glow(theatre: &mut Theatre) -> usize {
    let gate = stance("haven_gate");
    let glows = (60..=90).step_by(2).map(|metres| {
        let eye = gate.transform_point(Vec3::new(9.0, 2.0 + metres as f32 % 3.0, -metres as f32));
        let target = gate.translation + Vec3::Y * (metres % 7) as f32;
        theatre.look_from(Some(Transform::from_translation(eye).looking_at(target, Vec3::Y)));
        theatre.step();
        let picture = theatre.picture();
        let is_lit = |pixel: &&image::Rgb<u8>| pixel.0.iter().any(|&channel| channel > 80);
        picture.pixels().filter(is_lit).count()
    });
    glows.max().unwrap()
}

#[test]
fn a_gate_needs_no_textures_of_its_own_and_does_not_flash_from_afar() {
    let mut theatre = Theatre::new(&[], UVec2::new(320, 180), Quality::High);
    let ada = theatre.ada;
    theatre
        .client()
        .resource_mut::<Schedules>()
        .add_systems(Update, hide_the_hud.after(ViewSystems::Draw));
    theatre.draw(false);
    theatre.place(ada, THRESHOLD);
    theatre.look_from(Some(
        stance("haven_gate") * Transform::from_xyz(0.0, 3.0, -9.0).looking_at(Vec3::Y, Vec3::Y),
    ));
    theatre.advance(seconds(2.0));
    theatre.draw(true);
    theatre.step();

    let renderer = theatre.app(ada).sub_app_mut(RenderApp).world_mut();
    let mut views = renderer.query::<(&ViewTarget, &ViewDepthTexture)>();
    let textures = views.iter(renderer).map(|(colour, depth)| {
        let sampled = colour.sampled_main_texture().unwrap();
        [colour.main_texture(), colour.main_texture_other(), sampled, &depth.texture]
            .map(|it| it.id())
    });
    let textures: Vec<_> = textures.collect();
    assert_eq!(textures.len(), 2, "the far camera is drawing");
    assert_eq!(textures[0], textures[1]);

    let world = theatre.client();
    let mut models = world.query_filtered::<(&mut Visibility, Option<&Name>), With<Mesh3d>>();
    for (mut visibility, name) in models.iter_mut(world) {
        if name.is_none_or(|name| name.as_str() != "Gate light") {
            *visibility = Visibility::Hidden;
        }
    }
    let clamped = largest_glow(&mut theatre);

    let mut shaders = theatre.client().resource_mut::<Assets<Shader>>();
    let (id, shader) = shaders.iter().find(|(_, it)| it.path.ends_with("/gate.wgsl")).unwrap();
    let source =
        shader.source.as_str().replace("clamp(in.uv, vec2(-SPILL, 0.0), vec2(SPILL))", "in.uv");
    let without_the_clamp = Shader::from_wgsl(source, shader.path.clone());
    shaders.insert(id, without_the_clamp).unwrap();
    theatre.advance(3 * STEP);
    let unclamped = largest_glow(&mut theatre);

    println!("{clamped} pixels, and {unclamped} without the clamp");
    assert!((1..60).contains(&clamped) && unclamped > 4 * clamped);
}

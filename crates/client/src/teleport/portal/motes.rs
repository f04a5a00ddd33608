//! The particles that rise from a portal.

use std::f32::consts::TAU;

use bevy::{camera::visibility::NoFrustumCulling, prelude::*};
use bevy_hanabi::{
    self as hanabi, Attribute, EffectAsset, EffectProperties, ExprWriter, HanabiPlugin,
    ParticleEffect, ScalarType, SetAttributeModifier,
};

use super::colours::HueShift;

const MOTES: u32 = 50;
const MOTE_RISE: f32 = 2.0;
const MOTE_SPEED: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<HanabiPlugin>() {
        app.add_plugins(HanabiPlugin);
    }
}

pub(super) fn bundle(effect: Handle<EffectAsset>) -> impl Bundle {
    let effect = (ParticleEffect::new(effect), EffectProperties::default());
    (Name::new("Portal motes"), effect, NoFrustumCulling)
}

/// Each mote lives as long as the portal, and starts again from the ground when it reaches the top.
/// A mote's height is a function of time, so every mote shows however slow the frames are.
pub(super) fn effect(shift: HueShift) -> EffectAsset {
    // Longer than any frame, so that no mote dies of age between two updates.
    const LIFETIME: f32 = 1000.0;
    let writer = ExprWriter::new();
    let set =
        |attribute, value: hanabi::WriterExpr| SetAttributeModifier::new(attribute, value.expr());
    let seed = set(Attribute::F32_0, writer.rand(ScalarType::Float));
    let lifetime = set(Attribute::LIFETIME, writer.lit(LIFETIME));

    let climbs =
        || writer.attr(Attribute::F32_0) + writer.time() * writer.lit(MOTE_SPEED / MOTE_RISE);
    let scatter = |factor: f32| (writer.attr(Attribute::F32_0) * writer.lit(factor)).fract();
    let angle =
        || (scatter(97.0) + (climbs() - climbs().fract()) * writer.lit(0.382)) * writer.lit(TAU);
    let radius = || writer.lit(0.7) + scatter(41.0) * writer.lit(1.1);
    let position = (angle().cos() * radius())
        .vec3(climbs().fract() * writer.lit(MOTE_RISE), angle().sin() * radius());
    let (position, age) = (
        set(Attribute::POSITION, position),
        set(Attribute::AGE, climbs().fract() * writer.lit(0.99 * LIFETIME)),
    );
    let round = hanabi::RoundModifier { roundness: writer.lit(1.0).expr() };

    // As properties, they are not a part of the shaders, which every colour of portal therefore shares.
    let [foot, middle, top] = [
        ("foot", LinearRgba::new(3.0, 4.0, 6.0, 1.0)),
        ("middle", LinearRgba::new(0.9, 1.8, 5.0, 1.0)),
        ("top", LinearRgba::new(0.3, 0.6, 3.0, 0.0)),
    ]
    .map(|(name, colour)| writer.prop(writer.add_property(name, shift.of(colour).into())));
    let between = |from: f32, to: f32| {
        ((climbs().fract() - writer.lit(from)) / writer.lit(to - from)).saturate()
    };
    let colour =
        set(Attribute::HDR_COLOR, foot.mix(middle, between(0.0, 0.7)).mix(top, between(0.7, 1.0)));
    let sizes = hanabi::Gradient::from_keys([(0.0, Vec3::splat(0.13)), (1.0, Vec3::splat(0.07))]);
    EffectAsset::new(MOTES, hanabi::SpawnerSettings::once((MOTES as f32).into()), writer.finish())
        .with_name("portal motes")
        .with_simulation_space(hanabi::SimulationSpace::Local)
        .with_motion_integration(hanabi::MotionIntegration::None)
        .init(seed)
        .init(lifetime)
        .update(position)
        .update(age)
        .update(colour)
        .render(hanabi::OrientModifier::new(hanabi::OrientMode::ParallelCameraDepthPlane))
        .render(round)
        .render(hanabi::SizeOverLifetimeModifier { gradient: sizes, screen_space_size: false })
}

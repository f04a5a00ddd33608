//! The sparks of a vanish, and the bolt from a staff.

use bevy::{camera::visibility::NoFrustumCulling, light::NotShadowCaster, prelude::*};
use bevy_hanabi::{
    self as hanabi, Attribute, EffectAsset, ExprWriter, ParticleEffect, ScalarType,
    SetAttributeModifier,
};
use farstep_shared::game::character::Body;

use super::{animation::Swung, figure::Figure, look::Look};
use crate::{
    game::view::{frame::ViewSystems, models::Models, paint::Paints, theme::Style},
    teleport::{Presence, PresenceAnimation},
};

/// Metres a second.
const BOLT_SPEED: f32 = 24.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Effects>()
        .add_observer(loose_bolt)
        .add_systems(Update, (sparkle, fly).in_set(ViewSystems::Draw));
}

#[derive(Resource)]
pub(in crate::game::view) struct Effects(Handle<EffectAsset>);

impl Effects {
    pub fn sparkles(&self) -> impl Bundle {
        (ParticleEffect::new(self.0.clone()), NoFrustumCulling)
    }
}

impl FromWorld for Effects {
    /// Violet sparks that whirl up the body, unlike the portal's straight blue motes.
    fn from_world(world: &mut World) -> Self {
        let writer = ExprWriter::new();
        let random = |from: f32, to: f32| {
            writer.lit(from) + writer.rand(ScalarType::Float) * writer.lit(to - from)
        };
        let ring = hanabi::SetPositionCircleModifier {
            center: (writer.lit(Vec3::Y) * random(0.1, 2.0)).expr(),
            axis: writer.lit(Vec3::Y).expr(),
            radius: random(0.25, 0.75).expr(),
            dimension: hanabi::ShapeDimension::Surface,
        };
        let whirl = writer.lit(Vec3::Y * 2.2).cross(writer.attr(Attribute::POSITION))
            + writer.lit(Vec3::Y) * random(0.6, 2.4);
        let set = |attribute, value: hanabi::WriterExpr| {
            SetAttributeModifier::new(attribute, value.expr())
        };
        let (velocity, age, life) = (
            set(Attribute::VELOCITY, whirl),
            set(Attribute::AGE, writer.lit(0.0)),
            set(Attribute::LIFETIME, random(0.4, 0.8)),
        );
        let diamond = hanabi::RoundModifier { roundness: writer.lit(2.0).expr() };

        let colours = [
            (0.0, Vec4::new(1.4, 0.7, 4.0, 1.0)),
            (0.5, Vec4::new(0.7, 0.2, 3.0, 1.0)),
            (1.0, Vec4::new(0.4, 0.1, 2.0, 0.0)),
        ];
        let sizes =
            hanabi::Gradient::from_keys([(0.0, Vec3::splat(0.24)), (1.0, Vec3::splat(0.05))]);
        let effect =
            EffectAsset::new(96, hanabi::SpawnerSettings::rate(120.0.into()), writer.finish())
                .with_name("vanish sparks")
                .with_simulation_space(hanabi::SimulationSpace::Local)
                .init(ring)
                .init(velocity)
                .init(age)
                .init(life)
                .render(hanabi::OrientModifier::new(hanabi::OrientMode::ParallelCameraDepthPlane))
                .render(diamond)
                .render(hanabi::ColorOverLifetimeModifier::new(hanabi::Gradient::from_keys(
                    colours,
                )))
                .render(hanabi::SizeOverLifetimeModifier {
                    gradient: sizes,
                    screen_space_size: false,
                });
        Self(world.add_asset(effect))
    }
}

#[derive(Component)]
struct Sparkling(Entity);

fn sparkle(
    mut commands: Commands,
    effects: Res<Effects>,
    style: Res<Style>,
    characters: Query<(Entity, &Presence, &Transform, Option<&Sparkling>), With<Figure>>,
) {
    for (character, presence, at, sparkling) in characters {
        let vanishes =
            matches!(presence.stage(), PresenceAnimation::Vanishing | PresenceAnimation::Arriving);
        match (vanishes && presence.through_gate(at, Vec3::ZERO).is_none(), sparkling) {
            (true, None) if !style.reduced_motion => {
                let sparks = commands.spawn((effects.sparkles(), ChildOf(character))).id();
                commands.entity(character).insert(Sparkling(sparks));
            }
            (false, Some(sparkling)) => {
                commands.entity(sparkling.0).despawn();
                commands.entity(character).remove::<Sparkling>();
            }
            _ => (),
        }
    }
}

#[derive(Component)]
struct Bolt {
    target: Vec3,
}

fn loose_bolt(
    swung: On<Swung>,
    mut commands: Commands,
    figures: Query<(&Figure, &Transform, &Body)>,
    models: Res<Models>,
    paints: Res<Paints>,
) {
    if let Ok((Figure { look: Look::Mage(_), .. }, at, body)) = figures.get(swung.entity) {
        let target = at.translation + body.facing.rotation() * Vec3::new(0.0, 0.9, -swung.reach);
        let from = Transform::from_translation(at.transform_point(Vec3::new(0.35, 1.7, -0.6)))
            .looking_at(target, Vec3::Y);
        commands.spawn((
            Bolt { target },
            from,
            models.bolt.clone(),
            paints.solid.clone(),
            NotShadowCaster,
        ));
    }
}

fn fly(mut commands: Commands, time: Res<Time>, bolts: Query<(Entity, &Bolt, &mut Transform)>) {
    for (entity, bolt, mut transform) in bolts {
        if transform.translation == bolt.target {
            commands.entity(entity).despawn();
        }
        transform.translation =
            transform.translation.move_towards(bolt.target, BOLT_SPEED * time.delta_secs());
    }
}

//! Idle, walk, attack, cast, vanish and death, as functions from a few weights to bone angles.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::{mesh::skinning::SkinnedMesh, prelude::*};
use farstep_shared::game::{
    character::{Attire, Body, Swing},
    world::smoothstep,
};

use super::{figure::Figure, look::Look, rig::Limb};
use crate::{
    game::{
        play::{
            companions::{Companion, HEEL},
            pose::Pose,
        },
        view::theme::Style,
    },
    teleport::{Presence, PresenceAnimation},
};

const SWING_SECONDS: f32 = 0.55;
const FALL_SECONDS: f32 = 0.6;
/// Metres covered by two paces at a run.
const STRIDE: f32 = 3.4;
/// Farther than anyone runs in a frame.
const JUMP: f32 = 10.0;
const BLENDING: f32 = 10.0;

/// How much of each animation shows.
#[derive(Component, Default)]
pub(super) struct Motion {
    last_position: Option<Vec3>,
    phase: f32,
    walk: f32,
    cast: f32,
    fallen: f32,
    /// From 1 at the start of an attack to 0 at its end.
    swing: f32,
    swings: Option<Swing>,
    /// As last seen.
    health: u16,
    attire: Attire,
    /// From where it stands to where it is drawn, on its way through a gate.
    displacement: Option<Transform>,
}

/// A character has begun an attack.
#[derive(EntityEvent)]
pub struct Swung {
    pub entity: Entity,
    pub swing: Swing,
}

/// A character's health has fallen. No message has to announce a blow.
#[derive(EntityEvent)]
pub struct Hurt {
    pub entity: Entity,
    pub damage: u16,
}

/// A walker has put a foot down.
#[derive(EntityEvent)]
pub struct Stepped(pub Entity);

pub(super) fn track(
    mut commands: Commands,
    time: Res<Time>,
    characters: Query<(
        Entity,
        &mut Motion,
        &Transform,
        (Option<&Body>, Option<&Attire>),
        &Presence,
        Has<Companion>,
    )>,
) {
    let delta = time.delta_secs();
    for (entity, mut motion, transform, (body, attire), presence, is_companion) in characters {
        let pose = Pose::of(body, presence);
        let stepping =
            presence.through_gate(transform, if is_companion { HEEL } else { Vec3::ZERO });
        motion.displacement =
            stepping.map(|at| GlobalTransform::from(at).reparented_to(&(*transform).into()));
        let drawn_at = stepping.unwrap_or(*transform).translation;
        let moved =
            motion.last_position.replace(drawn_at).map(|last| last.xz().distance(drawn_at.xz()));
        let moved = moved.filter(|&metres| metres < JUMP).unwrap_or(0.0);
        let speed = if presence.vanished() > 0.9 { 0.0 } else { moved / delta.max(1e-4) };
        // Slow walkers take shorter paces.
        let phase = motion.phase + TAU * moved / (STRIDE * (0.35 + 0.11 * speed.min(6.0)));
        if speed > 0.0 && (phase / PI).round() > (motion.phase / PI).round() {
            commands.trigger(Stepped(entity));
        }
        motion.phase = phase % TAU;
        motion.walk.smooth_nudge(&(speed / 3.0).min(1.0), BLENDING, delta);
        let is_casting = presence.has_portal() || body.is_some_and(|body| body.warning.is_some());
        motion.cast.smooth_nudge(&f32::from(is_casting), BLENDING, delta);
        motion.fallen =
            if pose == Pose::Dead { (motion.fallen + delta / FALL_SECONDS).min(1.0) } else { 0.0 };
        motion.swing = (motion.swing - delta / SWING_SECONDS).max(0.0);
        motion.attire = body.map(|body| body.attire).or(attire.copied()).unwrap_or_default();

        let Some(body) = body else { continue };
        if motion.swings.replace(body.swing).is_some_and(|last| last != body.swing) {
            motion.swing = 1.0;
            commands.trigger(Swung { entity, swing: body.swing });
        }
        let before = std::mem::replace(&mut motion.health, body.health.current);
        if let damage @ 1.. = before.saturating_sub(body.health.current) {
            commands.trigger(Hurt { entity, damage });
        }
    }
}

pub(super) fn pose(
    time: Res<Time>,
    style: Res<Style>,
    figures: Query<(Entity, Ref<Figure>, &Motion, Option<&Presence>)>,
    (children, skins): (Query<&Children>, Query<&ViewVisibility, With<SkinnedMesh>>),
    mut transforms: Query<&mut Transform>,
) -> Result {
    for (entity, figure, motion, presence) in figures {
        // Offset, so that a crowd does not breathe as one.
        let seconds = time.elapsed_secs_wrapped() + entity.index_u32() as f32;
        let gone = presence.map_or(0.0, Presence::vanished);
        // One who steps through a gate walks whole up to the opening, and takes shape just past the far one.
        let (shrunk, vanished) = match motion.displacement {
            Some(_) if presence.is_some_and(|it| it.stage() == PresenceAnimation::Arriving) => {
                (smoothstep(0.8, 1.0, gone), 0.0)
            }
            Some(_) => (gone.floor(), 0.0),
            None => (0.0, gone),
        };
        let displaced = motion.displacement.unwrap_or_default()
            * Transform::from_scale(
                Vec3::new(1.0 - shrunk, 1.0 - shrunk.floor(), 1.0 - shrunk).max(Vec3::splat(1e-3)),
            );
        let body = whole_body(figure.look, motion, vanished, !style.reduced_motion);
        let shadow = Vec3::new(1.0 - vanished, 1.0, 1.0 - vanished).max(Vec3::splat(1e-3));
        transforms.get_mut(figure.root)?.set_if_neq(displaced * body);
        transforms.get_mut(figure.shadow)?.set_if_neq(displaced * Transform::from_scale(shadow));

        // Bones rest while no camera or sun sees them. A figure's bounds come into view before its limbs do.
        let was_seen = skins.iter_many(children.get(figure.root)?).any(|skin| skin.get());
        if !(was_seen || figure.is_added()) {
            continue;
        }
        for &(bone, limb, offset) in &figure.bones {
            let turn = |limb| {
                let Vec3 { x, y, z } = angles(limb, motion, vanished, seconds);
                Quat::from_euler(EulerRot::YZX, y, z, x)
            };
            // The wrist undoes the arm, so that the staff stays upright until it is thrust.
            let wrist = if limb == Limb::Staff {
                (turn(Limb::Arm(1.0)) * turn(Limb::Forearm(1.0))).inverse()
            } else {
                Quat::IDENTITY
            };
            *transforms.get_mut(bone)? = Transform {
                translation: offset + shift(limb, motion, seconds),
                rotation: wrist * turn(limb),
                scale: Vec3::splat(if is_worn(limb, motion.attire) { 1.0 } else { 1e-3 }),
            };
        }
    }
    Ok(())
}

fn is_worn(limb: Limb, attire: Attire) -> bool {
    match limb {
        Limb::Cloak => attire.has_cloak,
        Limb::Hat => !attire.has_crown,
        Limb::Crown => attire.has_crown,
        Limb::Amulet => attire.has_amulet,
        _ => true,
    }
}

/// The vanish lifts, spins and draws the body out into a thread. The arrival is the same, backwards.
fn whole_body(look: Look, motion: &Motion, vanished: f32, spins: bool) -> Transform {
    let fall = EaseFunction::BounceOut.sample_clamped(motion.fallen);
    let topple = match look {
        Look::Monster(_) => Quat::from_rotation_z(FRAC_PI_2 * fall),
        _ => Quat::from_rotation_x(FRAC_PI_2 * fall),
    };
    let thread = smoothstep(0.45, 1.0, vanished);
    let (width, height) =
        ((1.0 - thread).max(1e-3), (1.0 + 0.7 * thread) * smoothstep(1.0, 0.9, vanished).max(1e-3));
    Transform {
        translation: Vec3::Y * (0.55 * smoothstep(0.1, 1.0, vanished) + 0.25 * fall),
        rotation: Quat::from_rotation_y(
            2.0 * TAU * vanished * vanished * (1.0 - fall) * f32::from(spins),
        ) * topple,
        scale: Vec3::new(width, height, width),
    }
}

/// Pitch (forwards for a hanging limb), yaw and roll, in radians.
fn angles(limb: Limb, motion: &Motion, vanished: f32, seconds: f32) -> Vec3 {
    let alive = 1.0 - motion.fallen;
    let (pace, walk) = (motion.phase.sin() * motion.walk, motion.walk);
    let breath = (seconds * 1.8).sin() * alive;
    let strike = (PI * motion.swing * motion.swing).sin();
    let chant = (seconds * 2.6).sin();
    let reach = smoothstep(0.0, 0.4, vanished);
    let cast = motion.cast * (1.0 - reach);

    let arm = |side: f32| {
        let holding = if side > 0.0 { 0.35 } else { 1.0 };
        Vec3::new(
            0.85 * side * pace * holding + 0.03 * breath,
            0.0,
            side * (0.06 + 0.9 * motion.fallen),
        ) + Vec3::new(1.0 + 0.15 * chant * side, 0.0, 0.75 * side) * cast
            + Vec3::new(0.3, 0.0, 2.3 * side) * reach
            + Vec3::X * strike * if side > 0.0 { 1.1 } else { -0.5 }
    };
    let forearm = |side: f32| {
        Vec3::X
            * (if side > 0.0 { 0.95 } else { 0.15 + 0.9 * walk + 0.7 * cast })
            * (1.0 - reach)
            * alive
    };
    match limb {
        Limb::Hips => Vec3::new(-0.04 * walk, 0.1 * pace, 0.0),
        Limb::Core => Vec3::new(-0.25 * walk - 0.4 * strike, 0.0, 0.06 * breath),
        Limb::Chest => Vec3::new(
            -0.14 * walk + 0.015 * breath + 0.1 * cast + 0.15 * reach - 0.2 * strike,
            -0.2 * pace + 0.45 * strike,
            0.0,
        ),
        Limb::Head => Vec3::new(
            0.1 * walk + 0.15 * cast + 0.3 * reach - 0.35 * strike,
            0.12 * (seconds * 0.5).sin() * alive * (1.0 - walk),
            0.0,
        ),
        Limb::Arm(side) => arm(side),
        Limb::Forearm(side) => forearm(side),
        Limb::Staff => Vec3::new(-0.9 * strike - 0.3 * walk, 0.0, -0.15 * cast),
        Limb::Thigh(side) => Vec3::X * (-0.85 * side * pace + 0.15 * reach),
        Limb::Shin(side) => {
            Vec3::NEG_X
                * (walk * (0.25 + 0.9 * (-side * motion.phase.cos()).max(0.0)) + 0.5 * reach)
        }
        Limb::Foot => Vec3::NEG_X * 0.6 * reach,
        Limb::Cloak => {
            Vec3::NEG_X
                * (0.55 * walk
                    + 0.3 * cast
                    + 0.04 * breath
                    + 0.08 * (2.0 * motion.phase).sin() * walk)
        }
        Limb::Tail => Vec3::Y * 0.4 * (seconds * 4.0).sin() * alive,
        Limb::Halo => Vec3::Y * seconds * 2.2,
        Limb::Hat | Limb::Crown | Limb::Amulet => Vec3::ZERO,
    }
}

fn shift(limb: Limb, motion: &Motion, seconds: f32) -> Vec3 {
    let lunge = Vec3::NEG_Z * 0.3 * (PI * motion.swing * motion.swing).sin();
    match limb {
        Limb::Hips => lunge + Vec3::Y * 0.06 * motion.walk * (motion.phase.sin().abs() - 0.6),
        Limb::Core => 2.0 * lunge + Vec3::Y * 0.12 * (seconds * 2.1).sin() * (1.0 - motion.fallen),
        _ => Vec3::ZERO,
    }
}

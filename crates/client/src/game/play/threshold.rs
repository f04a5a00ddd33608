//! Steering into a gate's front asks to enter it. A path that merely leads through does not.

use bevy::prelude::*;
use farstep_shared::{
    game::world::{Intent, RUN_SPEED},
    teleport::{Gate, GateId},
};

use super::{approach::Approach, frame::GameSystems, player::Prediction, spaces::Elsewhere};
use crate::teleport::TeleportStatus;

/// How near the opening a walker touches it, in metres.
const TOUCH: f32 = 0.7;
/// A request is made from no farther than this, so that the server finds the walker within the gate's reach.
const FARTHEST_TOUCH: f32 = 2.0;
/// A walker whom one long frame has carried farther than this has left the gate behind.
const LONGEST_STRIDE: f32 = 15.0;

pub(super) fn plugin(app: &mut App) {
    // After this frame's keys, since the server starts on their order before the next frame.
    app.add_systems(Update, enter_on_contact.in_set(GameSystems::Place));
}

fn enter_on_contact(
    mut commands: Commands,
    time: Res<Time<Real>>,
    prediction: Single<&Prediction>,
    status: Res<TeleportStatus>,
    gates: Query<&Gate, Without<Elsewhere>>,
    mut touching: Local<Option<GateId>>,
    mut last_waist: Local<Option<Vec3>>,
) {
    let waist = prediction.position() + Vec3::Y;
    let is_led = matches!(prediction.intent(), Intent::Follow(_)) || prediction.target().is_some();
    let last = std::mem::replace(&mut *last_waist, Some(waist).filter(|_| !is_led));
    // A chase is predicted as steering too.
    let (&Intent::Steer(way), None) = (prediction.intent(), prediction.target()) else {
        *touching = None;
        return;
    };
    // One who is refused is told once, and walks on through.
    touching.take_if(|id| {
        let gate = gates.iter().find(|gate| gate.id == *id);
        gate.is_none_or(|gate| {
            !gate.reaches(prediction.position()) || gate.clearance(waist) > FARTHEST_TOUCH
        })
    });
    let first_hit = |from: Vec3, way: Vec3, reach: f32| {
        let ray = Ray3d::new(from, Dir3::new(way).ok()?);
        let hits = gates.iter().filter_map(|gate| Some((gate.hit(ray)?, gate)));
        let within = hits.filter(|&(distance, _)| distance <= reach);
        within.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, gate)| gate)
    };
    // The server walks on during a frame, so look as far ahead as the next one, which may be slower still.
    let stride = (RUN_SPEED * time.delta_secs()).min(LONGEST_STRIDE);
    let is_slow = TOUCH + stride > FARTHEST_TOUCH;
    let reach = TOUCH + stride * if is_slow { 1.5 } else { 1.0 };
    let ahead = first_hit(waist, Vec3::new(way.x, 0.0, way.y), reach);
    let passed = last
        .filter(|last| is_slow && last.distance(waist) <= LONGEST_STRIDE)
        .and_then(|last| first_hit(last, waist - last, last.distance(waist)));
    let Some(gate) = ahead.or(passed).filter(|_| !status.is_under_way()) else { return };
    if touching.replace(gate.id.clone()).as_ref() == Some(&gate.id) {
        return;
    }
    // No slow frame can be counted on to find the walker at the opening, so a walk is ordered that ends there.
    if is_slow {
        commands.trigger(Approach::Gate(gate.clone()))
    } else {
        commands.trigger(gate.request())
    }
}

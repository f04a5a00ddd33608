//! Steering into a gate's front asks to enter it. A path that merely leads through does not.

use bevy::prelude::*;
use farstep_shared::{
    game::world::{Intent, RUN_SPEED},
    teleport::{Gate, GateId},
};

use super::player::Prediction;
use crate::teleport::{TeleportClientSystems, TeleportStatus};

/// How near the opening a walker touches it, in metres.
const TOUCH: f32 = 0.7;
/// However slow the frames, a request is made from within the gate's reach.
const FARTHEST_TOUCH: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, enter_on_contact.in_set(TeleportClientSystems::Input));
}

fn enter_on_contact(
    mut commands: Commands,
    time: Res<Time<Real>>,
    prediction: Single<&Prediction>,
    status: Res<TeleportStatus>,
    gates: Query<&Gate>,
    mut touching: Local<Option<GateId>>,
) {
    // A chase is predicted as steering too.
    let (&Intent::Steer(way), None) = (prediction.intent(), prediction.target()) else {
        *touching = None;
        return;
    };
    let waist = prediction.position() + Vec3::Y;
    // One who is refused is told once, and walks on through.
    touching.take_if(|id| {
        let gate = gates.iter().find(|gate| gate.id == *id);
        gate.is_none_or(|gate| {
            !gate.reaches(prediction.position()) || gate.clearance(waist) > FARTHEST_TOUCH
        })
    });
    let Ok(way) = Dir3::new(Vec3::new(way.x, 0.0, way.y)) else { return };
    // The server walks on during a slow frame, so look as far ahead as the next one.
    let reach = (TOUCH + RUN_SPEED * time.delta_secs()).min(FARTHEST_TOUCH);
    let hits = gates.iter().filter_map(|gate| Some((gate.hit(Ray3d::new(waist, way))?, gate)));
    if let Some((_, gate)) =
        hits.filter(|&(distance, _)| distance <= reach).min_by(|a, b| a.0.total_cmp(&b.0))
        && !status.is_under_way()
        && touching.replace(gate.id.clone()).as_ref() != Some(&gate.id)
    {
        commands.trigger(gate.request());
    }
}

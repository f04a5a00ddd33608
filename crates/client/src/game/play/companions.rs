//! The creature at each player's heel. It is derived from its owner's body in every frame, so there is
//! always exactly one, and it can be neither lost nor left behind.

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::MonsterModel, character::Body, world::Grounds},
    teleport::{Entourage, Facing, TravelsWith},
};

use super::frame::GameSystems;
use crate::teleport::{Departed, Presence, TeleportClientSystems};

/// It is never farther from its owner than this, in metres.
const LEASH: f32 = 1.6;
/// Where it comes to stand after a teleport: at its owner's left, a little behind.
pub const HEEL: Vec3 = Vec3::new(-1.1, 0.0, 0.3);
/// Farther than its owner runs in a frame.
const LOST: f32 = 10.0;
const TURNING: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            (dismiss, summon).chain().in_set(TeleportClientSystems::Input),
            follow.after(GameSystems::Place).before(TeleportClientSystems::Draw),
        ),
    );
}

#[derive(Component)]
#[require(Presence, Transform)]
pub struct Companion(pub MonsterModel);

/// One whose owner has gone out of sight stays to finish vanishing, as its owner does.
fn dismiss(
    mut commands: Commands,
    companions: Query<(Entity, &Companion, Option<&TravelsWith>), Without<Departed>>,
    owners: Query<&Body>,
) {
    for (entity, companion, owner) in companions {
        let worn = owner.and_then(|owner| owners.get(owner.0).ok()?.attire.companion);
        if worn != Some(companion.0) {
            commands.entity(entity).remove::<TravelsWith>().insert(Departed);
        }
    }
}

fn summon(
    mut commands: Commands,
    owners: Query<(Entity, &Body), (With<Transform>, Without<Entourage>)>,
) {
    for (owner, body) in owners {
        if let Some(model) = body.attire.companion {
            commands.spawn((Companion(model), TravelsWith(owner)));
        }
    }
}

/// It is drawn along on its leash, which keeps it close to the way that its owner has walked.
fn follow(
    time: Res<Time<Real>>,
    grounds: Res<Grounds>,
    companions: Query<(Ref<Companion>, &TravelsWith, &Presence, &mut Transform)>,
    owners: Query<&Transform, Without<Companion>>,
) {
    for (companion, owner, presence, mut transform) in companions {
        let Ok(owner) = owners.get(owner.0) else { continue };
        let ground = grounds.of(presence.space());
        let slack = (transform.translation - owner.translation).with_y(0.0);
        // Through a gate that the camera follows, its owner jumps without vanishing.
        let has_jumped = presence.vanished() >= 1.0 || slack.length() > LOST;
        if companion.is_added() || has_jumped {
            let footing = |side: Vec3| ground.footing(owner.transform_point(HEEL * side)).ok();
            let spot = [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0), Vec3::new(0.0, 1.0, 3.0)]
                .into_iter()
                .find_map(footing);
            (transform.translation, transform.rotation) =
                (spot.unwrap_or(owner.translation), owner.rotation);
        } else if slack.length() > LEASH {
            let feet = owner.translation + slack.clamp_length_max(LEASH);
            // It would rather be underfoot than in a wall, or off the side of a pier.
            let mut shares = [1.0, 0.66, 0.33].into_iter();
            let spot =
                shares.find_map(|share| ground.footing(owner.translation.lerp(feet, share)).ok());
            transform.translation = spot.unwrap_or(owner.translation);
            transform.rotation.smooth_nudge(
                &Facing::towards(-slack.xz()).rotation(),
                TURNING,
                time.delta_secs(),
            );
        }
    }
}

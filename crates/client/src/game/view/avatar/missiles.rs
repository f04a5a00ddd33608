//! What a mage throws, and the burst where it lands.

use bevy::{light::NotShadowCaster, prelude::*};
use farstep_shared::game::{character::Body, fighting::Attack};

use super::{animation::Swung, figure::Figure, look::Look};
use crate::game::view::{frame::ViewSystems, models::Models, paint::Paints};
use crate::teleport::Presence;

/// Metres a second.
const SPEED: f32 = 30.0;
const BURST_SECONDS: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(loose).add_systems(Update, fly.in_set(ViewSystems::Draw));
}

#[derive(Component)]
struct Missile {
    target: Vec3,
    burst: Mesh3d,
    /// Across the burst, in metres.
    size: f32,
    since_landing: f32,
}

fn loose(
    swung: On<Swung>,
    mut commands: Commands,
    figures: Query<(&Figure, &Transform, &Body, &Presence)>,
    models: Res<Models>,
    paints: Res<Paints>,
) {
    let Ok((Figure { look: Look::Mage(_), .. }, at, body, presence)) = figures.get(swung.entity)
    else {
        return;
    };
    let target =
        at.translation + body.facing.rotation() * Vec3::new(0.0, 0.9, -swung.swing.metres());
    let from = Transform::from_translation(at.transform_point(Vec3::new(0.35, 1.7, -0.6)));
    let ([flying, burst], size) = match swung.swing.attack() {
        Attack::Plain => (models.bolt.clone(), 1.5),
        Attack::Fireball => (models.fireball.clone(), 3.8),
    };
    let missile = Missile { target, burst, size, since_landing: 0.0 };
    commands.spawn((
        (missile, presence.space().clone()),
        from.looking_at(target, Vec3::Y),
        flying,
        paints.solid.clone(),
        NotShadowCaster,
    ));
}

fn fly(
    mut commands: Commands,
    time: Res<Time>,
    missiles: Query<(Entity, &mut Missile, &mut Transform, &mut Mesh3d)>,
) {
    for (entity, mut missile, mut transform, mut mesh) in missiles {
        if missile.since_landing > BURST_SECONDS {
            commands.entity(entity).despawn();
        } else if transform.translation == missile.target {
            mesh.set_if_neq(missile.burst.clone());
            let swell = 0.4 + 0.6 * (missile.since_landing / BURST_SECONDS).sqrt();
            transform.scale = Vec3::splat(missile.size * swell);
            missile.since_landing += time.delta_secs();
        }
        transform.translation =
            transform.translation.move_towards(missile.target, SPEED * time.delta_secs());
    }
}

use bevy::prelude::*;

use crate::game::view::frame::ViewSystems;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, stir.in_set(ViewSystems::Draw));
}

/// A part that never rests.
#[derive(Component)]
pub(super) enum Restless {
    /// Radians a second about an axis.
    Turning(Vec3),
    /// At this size.
    Flickering(f32),
    /// As cloth does that hangs from its top edge, so many seconds ahead of the clock.
    Waving(f32),
}

fn stir(time: Res<Time>, parts: Query<(&Restless, &mut Transform)>) {
    let seconds = time.elapsed_secs_wrapped();
    for (restless, mut transform) in parts {
        match *restless {
            Restless::Turning(speed) => {
                transform.rotation = Quat::from_scaled_axis(speed * seconds)
            }
            Restless::Flickering(size) => {
                let height = 1.15 + 0.12 * (seconds * 11.0).sin() + 0.08 * (seconds * 6.3).sin();
                transform.rotation = Quat::from_rotation_y(seconds * 1.7);
                transform.scale = size * Vec3::new(1.2, height, 1.2);
            }
            Restless::Waving(lead) => {
                let [gust, flutter] = [1.3, 3.7].map(|rate| ((seconds + lead) * rate).sin());
                transform.rotation = Quat::from_euler(
                    EulerRot::XYZ,
                    0.2 + 0.14 * gust + 0.04 * flutter,
                    0.1 * flutter,
                    0.0,
                );
            }
        }
    }
}

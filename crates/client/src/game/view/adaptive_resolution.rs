//! Lowers the scene's resolution while a window's frames are slow.

mod governor;

use std::time::Duration;

use bevy::{prelude::*, window::PrimaryWindow};

use super::{frame::ViewSystems, resolution::SceneScale, window::FRAME_IN_THE_BACKGROUND};
use crate::{
    game::preferences::Resolution,
    teleport::{GateCamera, TeleportClientSystems, Transition},
};
use governor::Governor;

/// Below 45 frames a second the scene is drawn in fewer pixels. A 50 Hz display is quick enough.
const SLOW_FRAME: Duration = Duration::from_millis(22);
/// Behind the cover the scene is drawn only so that its shaders are compiled and its meshes uploaded.
const UNSEEN_SCALE: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        adapt.after(TeleportClientSystems::Present).before(ViewSystems::Camera),
    );
}

fn adapt(
    (time, resolution, transition): (Res<Time<Real>>, Res<Resolution>, Res<Transition>),
    window: Single<&Window, With<PrimaryWindow>>,
    camera: Single<&Camera, With<GateCamera>>,
    mut governor: Local<Governor>,
    mut scale: ResMut<SceneScale>,
) {
    if *resolution == Resolution::Full {
        *governor = default();
    } else if camera.is_active && transition.cover() == 0.0 {
        let idle = if window.focused { Duration::ZERO } else { FRAME_IN_THE_BACKGROUND };
        governor.note(time.delta(), SLOW_FRAME + idle);
    }
    let is_unseen = transition.cover() == 1.0;
    scale.set_if_neq(SceneScale(if is_unseen { UNSEEN_SCALE } else { governor.scale() }));
}

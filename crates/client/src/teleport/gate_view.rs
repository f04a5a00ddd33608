//! Draws gates, and the far side through the nearest.

mod cameras;
mod far_sides;
mod glide;
mod material;
mod openings;
mod projection;
mod shared_textures;

use bevy::prelude::*;

use super::{sets::TeleportClientSystems, style::TeleportStyle};
pub use cameras::{FarCamera, GateCamera};
pub use openings::{GateLight, GateOpacity};

/// Draws every [`Gate`](farstep_shared::teleport::Gate). Put [`GateCamera`] on your camera, and the nearest
/// gate in its view shows its far side, and is walked through with no black.
pub struct GateViewPlugin;

impl GateViewPlugin {
    /// Draw this in front of the camera for a few frames while loading, so that the first real gate has
    /// no shader to compile. The [`FarCamera`] draws what yours does meanwhile.
    pub fn rehearsal() -> impl Bundle {
        (openings::Opening::default(), cameras::Rehearsal)
    }
}

/// In `Update`, after [`TeleportClientSystems::Draw`]. Place your camera before this set, and read its
/// place afterwards.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GateViewSystems;

impl Plugin for GateViewPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<TeleportStyle>()
            .register_type::<(GateCamera, FarCamera, GateLight, GateOpacity)>()
            .add_plugins((material::plugin, cameras::plugin, glide::plugin, openings::plugin))
            .add_plugins(shared_textures::plugin)
            .configure_sets(Update, GateViewSystems.after(TeleportClientSystems::Draw))
            .add_systems(
                Update,
                (
                    glide::glide,
                    far_sides::choose,
                    cameras::match_cameras,
                    cameras::aim,
                    openings::follow_gates,
                    openings::animate,
                )
                    .chain()
                    .in_set(GateViewSystems),
            );
    }
}

//! Draws gates, and the view of its destination through the nearest gate.

mod cameras;
mod cast_view;
mod far_sides;
mod glide;
mod material;
mod openings;
mod outline;
mod projection;
mod shared_textures;

use bevy::prelude::*;

use super::{sets::TeleportClientSystems, style::TeleportStyle};
pub use cameras::{FarCamera, GateCamera};
pub use openings::{GateLight, GateOpacity};
pub use outline::GateOutline;

/// Draws every [`Gate`](farstep_shared::teleport::Gate). Put [`GateCamera`] on your camera, and the nearest
/// gate in its view shows its far side, and is walked through with no black. The ground inside the player's own portal
/// shows where the cast leads.
pub struct GateViewPlugin;

impl GateViewPlugin {
    /// Draw this in front of the camera for a few frames while loading, so that the first real gate has
    /// no shader to compile. Meanwhile the [`FarCamera`] draws the same view as your camera.
    pub fn rehearsal() -> impl Bundle {
        (openings::Opening::default(), cameras::Rehearsal)
    }
}

/// The gate view's systems, in `Update` after [`TeleportClientSystems::Draw`]. Move your camera before this
/// set. Read its `Transform` after this set, which may glide it into a gate.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GateViewSystems;

impl Plugin for GateViewPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<TeleportStyle>()
            .register_type::<(GateCamera, FarCamera, GateLight, GateOpacity)>()
            .add_plugins((material::plugin, cameras::plugin, glide::plugin, openings::plugin))
            .add_plugins((shared_textures::plugin, cast_view::plugin))
            .configure_sets(Update, GateViewSystems.after(TeleportClientSystems::Draw))
            .add_systems(
                Update,
                (
                    glide::glide,
                    far_sides::choose,
                    cameras::match_cameras,
                    cast_view::open,
                    cameras::aim,
                    openings::follow_gates,
                    openings::animate,
                )
                    .chain()
                    .in_set(GateViewSystems),
            );
    }
}

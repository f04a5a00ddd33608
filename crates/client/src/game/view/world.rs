//! The island as it is drawn.

mod daylight;
pub mod drift;
mod fog_culling;
pub mod landmarks;
pub mod occluders;
mod restless;
mod scenery;
mod sky;
pub mod townsfolk;
mod trimmings;
pub mod warmth;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        scenery::plugin,
        landmarks::plugin,
        occluders::plugin,
        drift::plugin,
        fog_culling::plugin,
        restless::plugin,
        trimmings::plugin,
        sky::plugin,
        townsfolk::plugin,
        warmth::plugin,
    ));
}

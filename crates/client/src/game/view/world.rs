//! The island as it is drawn.

pub mod landmarks;
mod scenery;
mod sky;
mod townsfolk;
pub mod warmth;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        scenery::plugin,
        landmarks::plugin,
        sky::plugin,
        townsfolk::plugin,
        warmth::plugin,
    ));
}

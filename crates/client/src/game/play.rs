//! The game as a client keeps it, whether or not it is drawn.

pub mod approach;
pub mod blink;
pub mod bulletin;
pub mod companions;
mod frame;
pub mod intro;
pub mod linking;
pub mod log;
mod neighbours;
pub mod offers;
pub mod party;
pub mod player;
pub(super) mod pose;
pub mod questions;
mod seasons;
pub mod sight;
pub mod spaces;
mod speech;
pub mod streaming;
pub mod targeting;
mod threshold;
pub mod ways;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        frame::plugin,
        intro::plugin,
        player::plugin,
        neighbours::plugin,
        seasons::plugin,
    ))
    .add_plugins((
        streaming::plugin,
        sight::plugin,
        spaces::plugin,
        linking::plugin,
        log::plugin,
        offers::plugin,
        party::plugin,
        companions::plugin,
        approach::plugin,
        threshold::plugin,
        blink::plugin,
        speech::plugin,
        questions::plugin,
    ));
}

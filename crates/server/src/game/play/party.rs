//! What the members of a party do and are told. The parties themselves are in [`parties`](super::parties).

pub mod chat;
pub mod frames;
pub(super) mod membership;
mod news;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((membership::plugin, news::plugin, frames::plugin));
}

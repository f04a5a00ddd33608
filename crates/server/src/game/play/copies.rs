//! Private copies of a space: one for each party, and one for each character who is in none.
//!
//! A copy is a record in its party's document, so the worlds of a realm agree on it, and it is as safe as the
//! party is. All else follows from the documents: whose it is, which monsters stand in it, and who is owed a reward.

pub mod entry;
pub mod eviction;
mod occupancy;
pub mod ownership;
pub mod reset;
pub mod rewards;
pub mod rules;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((ownership::plugin, entry::plugin, occupancy::plugin)).add_plugins((
        eviction::plugin,
        rewards::plugin,
        reset::plugin,
    ));
}

//! The rules of the game. They know nothing of connections, saves or operators.

pub mod abroad;
pub mod account;
mod activity;
pub mod admin_actions;
pub mod ban;
mod binding;
mod blows;
pub(super) mod character;
pub mod chat;
pub mod claim;
pub mod combat;
pub mod copies;
pub mod devices;
pub(super) mod dice;
pub mod gifts;
pub mod happenings;
pub(super) mod inheritance;
pub mod location;
mod loot;
pub(super) mod monsters;
mod movement;
pub(super) mod names;
pub(super) mod nearby;
pub(super) mod new_ground;
pub(super) mod notices;
pub(super) mod orders;
pub(super) mod outage;
pub mod parties;
pub mod party;
pub mod questions;
mod quests;
pub(super) mod recent;
pub mod roster;
mod sharing;
pub mod step;
pub mod time_of_day;
mod training;
pub mod travel;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<outage::SavingFails>()
        .init_resource::<time_of_day::TimeOfDay>()
        .add_plugins((step::plugin, nearby::plugin, notices::plugin))
        .add_plugins((roster::plugin, names::plugin, claim::plugin, inheritance::plugin))
        .add_plugins((activity::plugin, orders::plugin, movement::plugin, travel::plugin))
        .add_plugins((
            chat::plugin,
            combat::plugin,
            training::plugin,
            monsters::plugin,
            blows::plugin,
            loot::plugin,
            quests::plugin,
            new_ground::plugin,
        ))
        .add_plugins((
            parties::plugin,
            party::plugin,
            gifts::plugin,
            copies::plugin,
            happenings::plugin,
        ));
}

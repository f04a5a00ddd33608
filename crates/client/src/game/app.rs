//! Puts together all of the client that needs no window.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::game::console::Printer;

use super::{
    console, play,
    session::{self, Profile},
};
use crate::teleport::TransitionPlugin;

/// Adds everything but the engine and the view.
pub fn logic(app: &mut App, profile: Profile, printer: Printer) {
    app.add_plugins((
        farstep_shared::game::replicon().disable::<ServerPlugin>().disable::<ServerMessagePlugin>(),
        farstep_shared::game::plugin,
        TransitionPlugin,
    ))
    .insert_resource(profile)
    .insert_resource(printer)
    .add_plugins((session::plugin, play::plugin, console::plugin));
}

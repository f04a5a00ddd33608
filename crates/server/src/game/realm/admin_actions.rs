//! Keeps this world's admin actions and parties in step with the realm's.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_timer};

use crate::game::{
    play::step::GameSystems,
    store::{admin_log, parties},
};

const INTERVAL: Duration = Duration::from_millis(500);

pub(super) fn plugin(app: &mut App) {
    let is_due = on_timer(INTERVAL).and_then(not(resource_exists::<Asking>));
    app.add_systems(FixedUpdate, ask.run_if(is_due).in_set(GameSystems::Confer));
}

#[derive(Resource)]
struct Asking;

/// An outage is noticed, and logged, by the world's own connection.
fn ask(world: &mut World) {
    world.insert_resource(Asking);
    admin_log::catch_up(world, |world, _| {
        world.remove_resource::<Asking>();
        // One after the other, so that both use one connection.
        parties::refresh(world);
    });
}

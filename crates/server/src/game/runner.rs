//! Steps a server in real time, and stops it cleanly.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{STEP, net::transport::FAREWELL_TIME},
    run_single_threaded,
};

use super::{
    metrics::Metrics,
    net::{Dismiss, Dismissal, Peer},
    roster::{self, Roster},
    store::Store,
};
use crate::teleport::TeleportControl;

/// A server that is behind hurries to make up this much, and lets the rest go.
const MOST_TO_CATCH_UP: Duration = Duration::from_secs(1);

/// Asks the server to stop, from any thread.
#[derive(Resource, Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

pub(super) fn run(mut app: App) -> Result<(), String> {
    // A failed system costs one step of one feature. A panic would cost everyone their game.
    app.set_error_handler(bevy::ecs::error::error);
    app.finish();
    app.cleanup();
    // Task pools are shared with an embedding client, whose meshing would hold up the simulation.
    run_single_threaded(&mut app);

    let stop = app.world().resource::<Stop>().clone();
    let metrics = app.world().resource::<Metrics>().clone();
    let mut due = Instant::now();
    while !stop.is_requested() {
        let began = Instant::now();
        app.update();
        metrics.count_step(began.elapsed());
        due = (due + STEP).max(began.checked_sub(MOST_TO_CATCH_UP).unwrap_or(began));
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }

    let world = app.world_mut();
    let remote = world.query::<&Peer>().iter(world).any(|peer| matches!(peer, Peer::Remote(_)));
    let saved = shut_down(world);
    if remote {
        // The farewells are sent from there.
        world.run_schedule(PostUpdate);
        thread::sleep(FAREWELL_TIME);
    }
    saved
}

/// Lands every flight, tells every player, and waits for the last save. The `App` is then spent.
pub fn shut_down(world: &mut World) -> Result<(), String> {
    info!("stopping");
    let characters: Vec<_> = world.resource::<Roster>().characters().collect();
    for character in characters {
        world.settle_teleport(character);
        world.flush();
        roster::release(world, character);
    }
    let clients: Vec<_> =
        world.query_filtered::<Entity, With<ConnectedClient>>().iter(world).collect();
    for entity in clients {
        world.trigger(Dismiss { entity, why: Dismissal::Stopping });
    }
    world.flush();
    let closed = world.remove_resource::<Store>().map_or(Ok(()), Store::close);
    closed.map_err(|why| format!("the last changes could not be saved: {why}"))
}

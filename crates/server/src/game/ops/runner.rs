//! Steps a server in real time, and stops it cleanly.

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{STEP, net::await_farewells, stop::Stop},
    run_single_threaded,
    teleport::Countdown,
};

use super::{console, metrics::Metrics};
use crate::{
    game::{
        net::dismissal::{Dismiss, Dismissal},
        play::roster::Roster,
        realm::Member,
        store::{Closing, Finished, Store},
    },
    teleport::TeleportControl,
};

/// How long a shutdown waits for a failing disk, or a database that is away.
const LAST_CHANCE: Duration = Duration::from_secs(60);
/// A server that is behind hurries to make up this much, and lets the rest go.
const MOST_TO_CATCH_UP: Duration = Duration::from_secs(1);

pub(in crate::game) fn run(mut app: App) -> Result<(), Closing> {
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

    let saved = shut_down(app.world_mut());
    await_farewells();
    saved.or_else(|closing| {
        warn!("{closing}; trying for {} more", Countdown(LAST_CHANCE));
        closing.retry(LAST_CHANCE)
    })
}

/// Lands every flight, saves, and then tells everyone whether that worked. The `App` is then spent.
pub fn shut_down(world: &mut World) -> Result<(), Closing> {
    info!("stopping");
    let characters: Vec<_> = world.resource::<Roster>().characters().collect();
    for character in characters {
        world.settle_teleport(character);
        world.flush();
        world.despawn(character);
    }
    let closed = world.remove_resource::<Store>().map_or(Ok(Finished::Written), Store::close);
    let why = match closed {
        Ok(Finished::Written) => Dismissal::Stopping,
        Ok(Finished::SetAside) if world.contains_resource::<Member>() => {
            Dismissal::StoppingWithSavesWaiting
        }
        Ok(Finished::SetAside) => Dismissal::StoppingWithSavesKept,
        Err(_) => Dismissal::StoppingUnsaved,
    };
    let clients: Vec<_> =
        world.query_filtered::<Entity, With<ConnectedClient>>().iter(world).collect();
    for entity in clients {
        world.trigger(Dismiss { entity, why: why.clone() });
    }
    world.flush();
    console::close(world, closed.as_ref().copied());
    closed.map(drop)
}

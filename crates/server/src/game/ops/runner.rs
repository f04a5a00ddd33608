//! Steps a server in real time, and stops it cleanly.

use std::{
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::{
    game::{STEP, net::await_farewells, stop::Stop},
    teleport::Countdown,
};

use super::{
    console,
    metrics::Metrics,
    simulation::{self, MOST_TO_CATCH_UP},
};
use crate::game::{
    net::dismissal::{Dismissal, dismiss_everyone},
    play::step::Lateness,
    realm::Member,
    store::{Closing, Finished},
};

/// How long a shutdown waits for a failing disk, or a database that is away.
const LAST_CHANCE: Duration = Duration::from_secs(60);

pub(in crate::game) fn run(mut app: App) -> Result<(), Closing> {
    simulation::finish(&mut app);
    let stop = app.world().resource::<Stop>().clone();
    let metrics = app.world().resource::<Metrics>().clone();
    let mut due = Instant::now();
    while !stop.is_requested() {
        let began = Instant::now();
        app.world_mut().resource_mut::<Lateness>().0 = began.saturating_duration_since(due);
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
    let closed = simulation::save_and_close(world);
    let why = match closed {
        Ok(Finished::Written) => Dismissal::Stopping,
        Ok(Finished::SetAside) if world.contains_resource::<Member>() => {
            Dismissal::StoppingWithSavesWaiting
        }
        Ok(Finished::SetAside) => Dismissal::StoppingWithSavesKept,
        Err(_) => Dismissal::StoppingUnsaved,
    };
    dismiss_everyone(world, why);
    world.flush();
    console::close(world, closed.as_ref().copied());
    closed.map(drop)
}

//! Times a step on the thread's CPU clock, which other programs do not disturb.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use cpu_time::ThreadTime;

#[derive(Resource, Default)]
struct Laps {
    began: Duration,
    in_replicon: Duration,
}

pub struct Step {
    pub whole: Duration,
    pub in_replicon: Duration,
}

/// Starts a server that [`step`] can time.
pub fn start(app: &mut App) {
    let begin = |mut laps: ResMut<Laps>| laps.began = ThreadTime::now().as_duration();
    let end = |mut laps: ResMut<Laps>| {
        let lap = ThreadTime::now().as_duration() - laps.began;
        laps.in_replicon += lap;
    };
    use ServerSystems::*;
    app.init_resource::<Laps>()
        .add_systems(
            PostUpdate,
            (begin.after(IncrementTick).before(Send), end.after(Send).before(SendPackets)),
        )
        .insert_resource(NextState::Pending(ServerState::Running))
        .finish();
    app.cleanup();
    farstep_shared::run_single_threaded(app);
    app.update();
}

pub fn step(app: &mut App) -> Step {
    let began = ThreadTime::now();
    app.update();
    let whole = began.elapsed();
    Step {
        whole,
        in_replicon: std::mem::take(&mut app.world_mut().resource_mut::<Laps>().in_replicon),
    }
}

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};

/// Keeps an `App` off the process's shared task pool, and its systems in one order.
pub fn run_single_threaded(app: &mut App) {
    for part in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in part.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}

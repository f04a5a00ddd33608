//! What each of a client's frames costs its own code, apart from the renderer's threads.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
    render::RenderApp,
};
use cpu_time::ThreadTime;
use farstep_client::teleport::Transition;
use farstep_shared::run_single_threaded;

use crate::rig::theatre::Theatre;

/// Small, because the main thread's work does not grow with it, and a software renderer's does.
pub const SIZE: UVec2 = UVec2::new(320, 180);

pub struct Frame {
    /// On the thread's CPU clock, from the main world's start to the render world's end.
    pub time: Duration,
    pub is_visible: bool,
}

#[derive(Clone, Default)]
pub struct FrameClock(Arc<Mutex<Vec<Frame>>>);

impl FrameClock {
    pub fn attach(theatre: &mut Theatre) -> Self {
        let (clock, ada) = (Self::default(), theatre.ada);
        let (app, [starts, ends]) = (theatre.app(ada), [clock.clone(), clock.clone()]);
        run_single_threaded(app);
        time_world(app.main_mut(), move |world, time| {
            let is_visible = world.resource::<Transition>().cover() < 1.0;
            starts.0.lock().unwrap().push(Frame { time, is_visible });
        });
        time_world(app.sub_app_mut(RenderApp), move |_, _| {
            let mut frames = ends.0.lock().unwrap();
            let time = &mut frames.last_mut().unwrap().time;
            *time = ThreadTime::now().as_duration() - *time;
        });
        clock
    }

    /// The frames that pass during `play`.
    pub fn time(&self, play: impl FnOnce()) -> Vec<Frame> {
        self.0.lock().unwrap().clear();
        play();
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Timed;

/// Runs a world's systems on this thread, and then passes on the CPU time at their start.
fn time_world(app: &mut SubApp, note: impl Fn(&World, Duration) + Send + Sync + 'static) {
    let own = app.update_schedule.replace(Timed.intern()).unwrap();
    app.add_systems(Timed, move |world: &mut World| {
        let began = ThreadTime::now().as_duration();
        world.run_schedule(own);
        note(world, began);
    });
    app.edit_schedule(Timed, |timed| _ = timed.set_executor(SingleThreadedExecutor::new()));
}

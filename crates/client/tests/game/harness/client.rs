use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    time::Duration,
};

use bevy::prelude::*;
use farstep_client::{
    game::{
        Profile,
        console::{self, Console},
        session::Screen,
        streaming::CellJobs,
    },
    teleport::{LocalTraveller, Transition},
};
use farstep_shared::{
    game::{
        console::{Line, Printer},
        content::{Content, Source},
        name::PlayerName,
        world::RUN_SPEED,
    },
    teleport::testing::{Seat, Stage},
};
use serde_json::Value;

use super::json;

pub(super) struct Client {
    pub seat: Seat,
    pub name: PlayerName,
    pub input: Sender<String>,
    /// Events and replies, each with the time of its frame.
    pub lines: Vec<(Duration, Value)>,
    output: Receiver<Line>,
    last_frame: Option<Frame>,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    time: Duration,
    position: Vec3,
    cover: f32,
}

impl Client {
    pub fn new(
        stage: &mut Stage,
        mut app: App,
        name: PlayerName,
        data: PathBuf,
        content: Content,
        more: impl FnOnce(&mut App),
    ) -> Self {
        let (printer, output) = mpsc::channel();
        let (console, input) = Console::new(false);

        let profile = Profile { data, content, source: Source::BuiltIn, settings: default() };
        farstep_client::game::logic(&mut app, profile, Printer(printer));
        app.insert_resource(console).insert_resource(CellJobs::Simulated(Duration::ZERO));
        more(&mut app);
        Self { seat: stage.seat(app), name, input, lines: vec![], output, last_frame: None }
    }

    pub fn read_output(&mut self, now: Duration) {
        self.lines.extend(self.output.try_iter().map(|line| (now, json(&line))));
    }

    pub fn watch_for_cut(&mut self, stage: &mut Stage) {
        let world = stage.client(self.seat).world_mut();
        let playing = *world.resource::<State<Screen>>() == Screen::Playing;
        let position = world
            .query_filtered::<&Transform, With<LocalTraveller>>()
            .single(world)
            .map(|at| at.translation);
        let (time, cover) =
            (world.resource::<Time<Real>>().elapsed(), world.resource::<Transition>().cover());
        let frame =
            position.ok().filter(|_| playing).map(|position| Frame { time, position, cover });
        if let Some((before, after)) = std::mem::replace(&mut self.last_frame, frame).zip(frame) {
            // Room for a correction of the prediction, and far less than any teleport in these tests.
            let walkable = 8.0 + RUN_SPEED * (after.time - before.time).as_secs_f32();
            let hidden = before.cover == 1.0 && after.cover == 1.0;
            let jumped = before.position.distance(after.position) > walkable;
            assert!(hidden || !jumped, "{} saw the cut, from {before:?} to {after:?}", self.name);
        }
    }
}

pub(super) fn status(world: &mut World) -> Value {
    json(&Line::event("status", console::status(world)))
}

//! The real client, as the harness drives it. Every step of every test checks that it sees no cut.

use std::{path::PathBuf, sync::mpsc::Sender, time::Duration};

use bevy::prelude::*;
use farstep_client::{
    game::{
        app::logic,
        console::{self, Console},
        play::streaming::CellJobs,
        session::{
            Connect, CurrentConnection, Leave, LocalContent, Profile, Remote, Screen, Server,
        },
    },
    teleport::{LocalTraveller, TeleportStatus, Transition},
};
use farstep_shared::{
    game::{
        address::ServerAddress,
        console::{ConsoleLine, Printer},
        content::{Content, SharedContent, Source},
        name::PlayerName,
        secret::Secret,
        world::RUN_SPEED,
    },
    teleport::{OrderStamp, link::Link},
};
use serde_json::Value;

use super::harness::{ClientKind, Game, Player, json};

pub struct RealClient;

impl ClientKind for RealClient {
    fn build(app: &mut App, data: PathBuf, content: Content, printer: Printer) -> Sender<String> {
        let (console, input) = Console::new(false);
        logic(
            app,
            Profile { data, content, source: Source::BuiltIn, settings: default() },
            printer,
        );
        app.insert_resource(console).insert_resource(CellJobs::Simulated(Duration::ZERO));
        input
    }

    fn connect(
        world: &mut World,
        link: Link,
        shared_content: SharedContent,
        name: PlayerName,
        claim: Option<Secret>,
    ) -> Entity {
        world.trigger(Connect { server: Server::Linked, name, claim, trust: None });
        world.spawn((CurrentConnection, link, LocalContent(shared_content))).id()
    }

    fn log_out(world: &mut World) {
        world.trigger(Leave);
    }

    fn stamp(world: &mut World) -> OrderStamp {
        world
            .resource_scope(|world, mut status: Mut<TeleportStatus>| status.stamp(world.resource()))
    }

    fn status(world: &mut World) -> Value {
        json(&ConsoleLine::event("status", console::status(world)))
    }

    fn is_at_rest(world: &mut World) -> bool {
        *world.resource::<State<Screen>>() == Screen::Playing && is_calm(&Self::status(world))
    }

    fn watch(world: &mut World, name: &PlayerName) {
        let playing = *world.resource::<State<Screen>>() == Screen::Playing;
        let position = world
            .query_filtered::<&Transform, With<LocalTraveller>>()
            .single(world)
            .map(|at| at.translation);
        let (time, view) =
            (world.resource::<Time<Real>>().elapsed(), world.resource::<Transition>());
        let hidden = view.cover().max(view.glide());
        let frame =
            position.ok().filter(|_| playing).map(|position| Frame { time, position, hidden });
        let last = &mut world.get_resource_or_init::<LastFrame>().0;
        if let Some((before, after)) = std::mem::replace(last, frame).zip(frame) {
            // Room for a correction of the prediction, and far less than any teleport in these tests.
            let walkable = 8.0 + RUN_SPEED * (after.time - before.time).as_secs_f32();
            let hidden = before.hidden == 1.0 && after.hidden == 1.0;
            let jumped = before.position.distance(after.position) > walkable;
            assert!(hidden || !jumped, "{name} saw the cut, from {before:?} to {after:?}");
        }
    }

    fn plug_in(
        world: &mut World,
        mut dial: impl FnMut(Entity, Vec<ServerAddress>) -> Option<(Link, SharedContent)>,
    ) {
        let dialling = |remotes: Query<(Entity, &Remote), Without<Link>>| -> Vec<(Entity, Vec<_>)> {
            let addresses =
                |it: &Remote| [&it.address].into_iter().chain(&it.others).cloned().collect();
            remotes.iter().map(|(entity, remote)| (entity, addresses(remote))).collect()
        };
        for (entity, addresses) in world.run_system_cached(dialling).unwrap() {
            if let Some((link, shared_content)) = dial(entity, addresses) {
                world.entity_mut(entity).insert((link, LocalContent(shared_content)));
            }
        }
    }
}

pub fn is_calm(view: &Value) -> bool {
    view["phase"] == "idle"
        && view["pose"] == "idle"
        && view["cover"] == 0.0
        && view["glide"] == 0.0
        && view["input_locked"] == false
}

pub trait CellTime {
    /// Sets how long a client takes to build one cell of the world.
    fn set_cell_time(&mut self, player: Player, time: Duration);
}

impl CellTime for Game {
    fn set_cell_time(&mut self, player: Player, time: Duration) {
        self.world(player).insert_resource(CellJobs::Simulated(time));
    }
}

#[derive(Resource, Default)]
struct LastFrame(Option<Frame>);

#[derive(Clone, Copy, Debug)]
struct Frame {
    time: Duration,
    position: Vec3,
    /// By the cover, or by a gate.
    hidden: f32,
}

/// Where the player is drawn, if they are in the world.
pub fn whereabouts(world: &mut World) -> Option<Vec3> {
    let find = |at: Single<&Transform, With<LocalTraveller>>| at.translation;
    let here = world.run_system_cached(find).ok()?;
    (*world.resource::<State<Screen>>() == Screen::Playing).then_some(here)
}

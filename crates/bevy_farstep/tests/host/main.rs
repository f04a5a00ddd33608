//! The plugin as a host game meets it, in a world that does not stream and has none of Farstep in it.

mod atlases;
mod control;
mod crossing;
mod entourage;
mod geometry;
mod groups;
mod hardening;
mod holding;
mod in_view;
mod orders;
mod prices;
mod spaces;
mod widgets;

use std::{
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use bevy::prelude::*;
use bevy_farstep::{
    prelude::*,
    testing::{self, Harness, STEP, Seat},
};
use serde::{Deserialize, Serialize};

const FAR: Vec3 = Vec3::new(500.0, 0.0, 0.0);

fn seconds(seconds: f32) -> Duration {
    Duration::from_millis((seconds * 1000.0).round() as u64)
}

/// Keeps what `read` makes of each of a world's events of one kind.
fn record<E: Event, T: Send + Sync + 'static>(world: &mut World, read: fn(&E) -> T) -> Receiver<T> {
    let (sender, records) = mpsc::channel();
    world.add_observer(move |event: On<E>| _ = sender.send(read(&event)));
    records
}

fn to(destination: &str) -> TeleportRequest {
    TeleportRequest::Station { station: "gate".into(), destination: destination.into() }
}

struct Plain {
    stage: Harness,
    seat: Seat,
    character: Entity,
}

#[derive(Resource, Default)]
struct Heard(Vec<&'static str>);

impl Plain {
    fn new() -> Self {
        let mut server = testing::app();
        server.add_plugins(TeleportServerPlugin).add_observer(|mut plan: On<PlanTeleport>| {
            if matches!(plan.request, TeleportRequest::Home | TeleportRequest::Spell(_)) {
                plan.target = Some(Target::Point(Arrival::at(FAR)));
            }
        });
        Registry::install(server.world_mut(), atlas());
        let mut client = testing::app();
        client.add_plugins(TransitionPlugin).world_mut().spawn(LocalTraveller);

        client
            .init_resource::<Heard>()
            .add_observer(|_: On<TeleportStarted>, mut heard: ResMut<Heard>| {
                heard.0.push("started")
            })
            .add_observer(|_: On<TeleportRefused>, mut heard: ResMut<Heard>| {
                heard.0.push("refused")
            })
            .add_observer(|_: On<TeleportCancelled>, mut heard: ResMut<Heard>| {
                heard.0.push("cancelled")
            })
            .add_observer(|_: On<Teleported>, mut heard: ResMut<Heard>| heard.0.push("teleported"));

        let mut stage = Harness::new(server);
        let seat = stage.seat(client);
        let connection = stage.connect(seat);
        stage.advance(4 * STEP);
        let character = stage.server.world_mut().spawn(Owner(connection.into())).id();
        stage.step();
        Self { stage, seat, character }
    }

    fn client(&mut self) -> &mut World {
        self.stage.client(self.seat).world_mut()
    }

    fn server(&mut self) -> &mut World {
        self.stage.server.world_mut()
    }

    fn travel(&mut self, destination: &str) {
        self.client().trigger(to(destination));
        self.stage.advance(2 * STEP);
    }

    /// The client's events since the last call.
    fn heard(&mut self) -> Vec<&'static str> {
        std::mem::take(&mut self.client().resource_mut::<Heard>().0)
    }

    fn position(&self) -> Vec3 {
        self.stage.server.world().get::<Transform>(self.character).unwrap().translation
    }

    fn cover(&mut self) -> f32 {
        self.client().resource::<Transition>().cover()
    }

    /// The time that passes until this holds.
    fn wait(&mut self, mut done: impl FnMut(&mut Self) -> bool) -> Duration {
        let start = self.stage.now();
        while !done(self) {
            assert!(self.stage.now() - start < seconds(30.0));
            self.stage.step();
        }
        self.stage.now() - start
    }
}

fn atlas() -> Atlas {
    let far = Destination::new("Far", Arrival::at(FAR)).on_network("gates");
    let guarded = far.clone().requiring(Requirement::new("riddles", "sphinx", "A riddle"));
    Atlas {
        destinations: [("far".into(), far), ("guarded".into(), guarded)].into(),
        stations: vec![Station::new("gate", "Gate", "gates", Vec3::X)],
        ..default()
    }
}

#[test]
fn a_world_that_does_not_stream_is_warm_at_once() {
    let mut game = Plain::new();
    game.travel("far");

    assert_eq!(game.wait(|game| game.cover() == 1.0), seconds(0.4));
    assert_eq!(game.position(), Vec3::ZERO);
    assert_eq!(game.wait(|game| game.position() == FAR), STEP);
    assert_eq!(game.wait(|game| game.cover() < 1.0), seconds(2.0));
    assert_eq!(game.client().resource::<Transition>().landing(), Some(Arrival::at(FAR)));
}

#[test]
fn the_black_ends_there_too_if_ready_never_comes() {
    let mut game = Plain::new();
    game.travel("far");
    game.stage.weather(game.seat).uplink_blocked = true;

    assert_eq!(game.wait(|game| game.position() == FAR), seconds(10.0));
    assert!(game.wait(|game| game.cover() == 0.0) <= seconds(0.5));
}

#[test]
fn the_black_ends_there_too_if_the_finish_never_comes() {
    let mut game = Plain::new();
    game.travel("far");
    game.stage.weather(game.seat).downlink_blocked = true;
    game.wait(|game| game.cover() == 1.0);

    assert_eq!(game.wait(|game| game.cover() == 0.0), seconds(15.0));
    assert!(!game.client().resource::<Transition>().is_locked());
}

#[test]
fn a_requirement_that_nobody_answers_is_unmet() {
    let mut game = Plain::new();
    game.travel("guarded");
    game.stage.advance(seconds(3.0));
    assert_eq!(game.position(), Vec3::ZERO);

    game.stage.server.add_observer(|mut check: On<CheckRequirement>| check.met = true);
    game.travel("guarded");
    game.stage.advance(seconds(3.0));
    assert_eq!(game.position(), FAR);
}

#[test]
fn a_client_cannot_ask_for_a_route_that_the_host_does_not_plan() {
    let mut game = Plain::new();
    game.client().trigger(TeleportRequest::Custom {
        route: RouteId::FORCED,
        destination: Some("far".into()),
    });
    game.stage.advance(seconds(1.0));
    assert_eq!(game.position(), Vec3::ZERO);
}

#[test]
fn whoever_waits_on_the_registry_is_answered() {
    #[derive(Resource)]
    struct Answer(Result<(), String>);
    let mut game = Plain::new();
    let readers: [(fn() -> Result<(Atlas, ()), String>, Result<(), &str>, usize); 3] = [
        (|| Err("a file failed".into()), Err("a file failed"), 2),
        (|| std::panic::resume_unwind(Box::new(())), Err("the content reader panicked"), 2),
        (|| Ok((Atlas::default(), ())), Ok(()), 0),
    ];
    for (read, expected, destinations) in readers {
        Registry::load(game.stage.server.world_mut(), read, |world, result| {
            world.insert_resource(Answer(result))
        });
        let answer = loop {
            game.stage.step();
            if let Some(answer) = game.stage.server.world_mut().remove_resource::<Answer>() {
                break answer.0;
            }
        };
        assert_eq!(answer, expected.map_err(String::from));
        game.stage.advance(3 * STEP);
        assert_eq!(game.client().resource::<Assets<Destination>>().len(), destinations);
    }
}

#[test]
fn a_replicated_character_shows_bystanders_its_cast_and_then_nothing() {
    let mut game = Plain::new();
    game.stage
        .server
        .world_mut()
        .entity_mut(game.character)
        .insert(bevy_replicon::prelude::Replicated);
    let mut bystander = testing::app();
    bystander.add_plugins(TransitionPlugin);
    let seat = game.stage.seat(bystander);
    game.stage.connect(seat);
    let seen = |game: &mut Plain| {
        game.stage.advance(seconds(0.5));
        let world = game.stage.client(seat).world_mut();
        world.query::<&Teleporting>().iter(world).map(|seen| seen.phase).collect::<Vec<_>>()
    };

    game.client().trigger(TeleportRequest::Home);
    assert_eq!(seen(&mut game), [Phase::Casting]);
    game.client().trigger(StopCast);
    assert_eq!(seen(&mut game), []);
}

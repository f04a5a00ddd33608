//! What replicon costs when it is used the obvious way, and when it has nothing to do.

use std::time::Duration;

use bevy::{
    ecs::entity::EntityHashMap, prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy,
};
use bevy_replicon::{
    prelude::*,
    server::visibility::{client_visibility::ClientVisibility, registry::FilterRegistry},
    shared::{
        backend::channels::{ClientChannel, ServerChannel},
        replication::registry::ReplicationRegistry,
    },
};
use farstep_server::game::bots::percentile;
use farstep_shared::{
    game::{STEP, character::Health},
    teleport::{Arrival, Facing},
};
use serde::{Deserialize, Serialize};

use crate::{in_memory::Film, stopwatch};

/// Entities that each client can see in the idle pass.
const VISIBLE: usize = 50;
/// The first steps send every entity whole, and are not counted.
const UNCOUNTED: usize = 10;

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct Position(Vec3);

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct Condition(Facing, Health);

fn server(clients: u32) -> App {
    let mut app = App::new();
    let replicon = RepliconPlugins.set(RepliconSharedPlugin { auth_method: AuthMethod::None });
    app.add_plugins((bevy::time::TimePlugin, StatesPlugin, replicon))
        .insert_resource(Time::<Fixed>::from_duration(STEP))
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
        .replicate::<Position>()
        .replicate::<Condition>();
    stopwatch::start(&mut app);
    app.world_mut().spawn_batch((0..clients).map(|_| ConnectedClient { max_size: 1200 }));
    app
}

/// Acknowledges what was sent, and returns its size.
fn deliver(app: &mut App) -> usize {
    let mut messages = app.world_mut().resource_mut::<ServerMessages>();
    let sent: Vec<_> = messages.drain_sent().collect();
    for (client, _, bytes) in
        sent.iter().filter(|sent| sent.1 == usize::from(ServerChannel::Mutations))
    {
        // Its index follows a byte of flags.
        messages.insert_received(*client, ClientChannel::MutationAcks, bytes.slice(1..3));
    }
    sent.iter().map(|(.., bytes)| bytes.len()).sum()
}

pub struct Plain {
    pub cpu: Duration,
    pub bytes: f64,
}

/// The filmed characters, replicated to everyone at every step. It runs no game and saves nothing.
pub fn plain(clients: u32, film: &Film) -> Plain {
    let mut app = server(clients);
    let mut doubles = EntityHashMap::default();
    let (mut cpu, mut bytes) = (Duration::ZERO, 0);
    for (step, characters) in film.iter().enumerate() {
        let world = app.world_mut();
        for &(character, transform, health) in characters {
            let Arrival { position, facing } = Arrival::from(&transform);
            let (position, condition) = (Position(position), Condition(facing, health));
            let Some(&double) = doubles.get(&character) else {
                doubles.insert(character, world.spawn((Replicated, position, condition)).id());
                continue;
            };
            world.get_mut::<Position>(double).unwrap().set_if_neq(position);
            world.get_mut::<Condition>(double).unwrap().set_if_neq(condition);
        }
        let (time, sent) = (stopwatch::step(&mut app).whole, deliver(&mut app));
        if step >= UNCOUNTED {
            (cpu, bytes) = (cpu + time, bytes + sent);
        }
    }
    let seconds = (film.len() - UNCOUNTED) as f64 * STEP.as_secs_f64();
    let plain =
        Plain { cpu: cpu.div_f64(seconds), bytes: bytes as f64 / seconds / f64::from(clients) };
    println!("Plain {clients}: {:.0?} a second; {:.0} B/s", plain.cpu, plain.bytes);
    plain
}

/// The median of replicon's pass over unchanged entities with one component.
pub fn idle_pass(clients: u32, entities: usize) -> Duration {
    let mut app = server(clients);
    let world = app.world_mut();
    let in_sight = world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
        world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
            filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
        })
    });
    let all: Vec<_> =
        world.spawn_batch((0..entities).map(|_| (Replicated, Position(Vec3::ZERO)))).collect();
    for (first, mut visibility) in
        world.query::<&mut ClientVisibility>().iter_mut(world).enumerate()
    {
        for &entity in all.iter().cycle().skip(first + VISIBLE).take(entities - VISIBLE) {
            visibility.set(entity, in_sight, false);
        }
    }
    let pass = |_| (stopwatch::step(&mut app).in_replicon, deliver(&mut app)).0;
    let passes: Vec<_> = (0..UNCOUNTED + 100).map(pass).collect();
    let median = percentile(&passes[UNCOUNTED..], 0.5);
    println!("Idle {clients}: a pass over {entities} entities takes {median:.1?}");
    median
}

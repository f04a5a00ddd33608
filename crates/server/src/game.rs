//! The island RPG's server: one `App`, whether dedicated, embedded in a client or stepped by a test.

mod account;
pub mod bots;
pub mod cli;
pub mod clock;
mod combat;
pub mod console;
pub mod embedded;
mod errands;
mod interest;
mod journal;
mod login;
mod loot;
mod metrics;
mod monsters;
mod movement;
pub mod net;
mod orders;
mod publish;
mod reload;
pub mod roster;
mod runner;
mod saving;
pub mod settings;
mod snapshot;
pub mod store;
mod travel;

use std::path::Path;

use bevy::{prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        STEP, STEPS_PER_SNAPSHOT,
        console::Printer,
        content::{Content, Source},
        net::snapshot::SnapshotNumber,
    },
    teleport::{Registry, Routes},
};

use crate::teleport::{TeleportServerPlugin, TeleportSystems};
use clock::WallClock;
pub use runner::{Stop, shut_down};
use settings::Settings;
use store::{SAVE_FILE, Sqlite, Store};

/// Everything that a server is made from. The store, the clock and the seed are the seams through
/// which a test controls it.
pub struct Setup {
    pub content: Content,
    /// Where `reload` reads.
    pub source: Source,
    pub settings: Settings,
    pub store: Store,
    pub clock: WallClock,
    pub seed: u64,
    pub printer: Printer,
}

impl Setup {
    /// With the save in `data`, and the system's clock.
    fn real(
        content: Content,
        source: Source,
        settings: Settings,
        data: &Path,
        printer: Printer,
    ) -> Result<Self, String> {
        let save = Sqlite::open(data).map_err(|why| {
            format!("cannot open the save {}: {why}", data.join(SAVE_FILE).display())
        })?;
        let (store, clock) = (Store::spawn(save), WallClock::system());
        Ok(Self { content, source, settings, store, clock, seed: fastrand::u64(..), printer })
    }
}

/// A server with no socket. Each update is one step.
pub fn app(setup: Setup) -> App {
    let Setup { content, source, settings, store, clock, seed, printer } = setup;
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        bevy::time::TimePlugin,
        StatesPlugin,
        AssetPlugin::default(),
        farstep_shared::game::replicon().disable::<ClientPlugin>().disable::<ClientMessagePlugin>(),
        farstep_shared::game::plugin,
        TeleportServerPlugin,
    ))
    .insert_resource(Time::<Fixed>::from_duration(STEP))
    .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
    .insert_resource(Routes::new(&settings.timings))
    .insert_resource(content.catalogue)
    .insert_resource(content.ground)
    .insert_resource(reload::ContentSource(source))
    .insert_resource(Dice(fastrand::Rng::with_seed(seed)))
    .insert_resource(settings)
    .insert_resource(store)
    .insert_resource(clock)
    .insert_resource(printer)
    .init_resource::<Stop>()
    .configure_sets(
        FixedUpdate,
        (
            (GameSystems::Connect, GameSystems::Operate, GameSystems::Think, GameSystems::Fight)
                .chain()
                .in_set(TeleportSystems::Affect),
            GameSystems::Walk.after(TeleportSystems::Admit).before(TeleportSystems::Relocate),
            (
                GameSystems::Settle,
                GameSystems::Publish,
                GameSystems::Snapshot.run_if(snapshot_is_due),
            )
                .chain()
                .after(TeleportSystems::Report),
        ),
    )
    .add_plugins((net::plugin, login::plugin, roster::plugin, saving::plugin, console::plugin))
    .add_plugins((travel::plugin, orders::plugin, movement::plugin, combat::plugin))
    .add_plugins((monsters::plugin, loot::plugin, publish::plugin, interest::plugin))
    .add_plugins((snapshot::plugin, journal::plugin, metrics::plugin));

    Registry::install(app.world_mut(), content.atlas);
    app.world_mut().resource_mut::<NextState<ServerState>>().set(ServerState::Running);
    app
}

/// The game's part of a step, threaded through [`TeleportSystems`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum GameSystems {
    Connect,
    Operate,
    Think,
    Fight,
    Walk,
    /// Saves, and lets go of characters whose players have gone.
    Settle,
    /// Private messages.
    Publish,
    /// Public state, on the steps that have a snapshot.
    Snapshot,
}

fn snapshot_is_due(time: Res<Time<Fixed>>) -> bool {
    every(&time, STEPS_PER_SNAPSHOT)
}

/// The first is number 1.
fn snapshot_number(time: &Time<Fixed>) -> SnapshotNumber {
    SnapshotNumber((step_number(time) / u128::from(STEPS_PER_SNAPSHOT)) as u32)
}

/// For chores: true once in so many snapshots, on a step that has none to send.
fn between_snapshots(snapshots: u32) -> impl Fn(Res<Time<Fixed>>) -> bool {
    move |time| step_number(&time) % u128::from(snapshots * STEPS_PER_SNAPSHOT) == 1
}

/// True on one step in so many.
fn every(time: &Time<Fixed>, steps: u32) -> bool {
    step_number(time).is_multiple_of(steps.into())
}

fn step_number(time: &Time<Fixed>) -> u128 {
    time.elapsed().as_millis() / STEP.as_millis()
}

/// The only randomness in the simulation.
#[derive(Resource, Deref, DerefMut)]
struct Dice(fastrand::Rng);

//! What every server is made of, in a process of its own or in a browser's page: the rules, the logins and a store.

use std::time::Duration;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        content::{Content, SharedContent},
        language::english,
        stop::Stop,
    },
    run_single_threaded,
    teleport::Registry,
};

use super::settings::Settings;
use crate::{
    game::{
        net,
        play::{self, admin_actions::AdminActions, dice::Dice, roster::Roster},
        store::{
            Closing, Finished, Store, acks, admin_log,
            clock::{self, WallClock},
            deleting, gifts, parties, saving,
        },
    },
    teleport::{TeleportControl, TeleportServerPlugin},
};

/// A server that is behind hurries to make up this much, and lets the rest go.
pub const MOST_TO_CATCH_UP: Duration = Duration::from_secs(1);

pub struct Simulation {
    pub content: Content,
    pub settings: Settings,
    pub store: Store,
    pub admin_actions: AdminActions,
    pub clock: WallClock,
    pub seed: u64,
}

/// Runs [`Main`]. A server's words are for every player, whatever the language of the one who hosts it.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct InEnglish;

impl Simulation {
    /// Each update of the `App` is one step. `extend` adds whatever only this kind of server has.
    pub fn into_app(self, extend: impl FnOnce(&mut App)) -> App {
        let Self { content, settings, store, admin_actions, clock, seed } = self;
        let mut app = App::new();
        let replicon = farstep_shared::game::replicon();
        app.add_plugins((
            farstep_shared::game::headless_engine(),
            replicon.disable::<ClientPlugin>().disable::<ClientMessagePlugin>(),
            farstep_shared::game::plugin,
            TeleportServerPlugin,
        ))
        .insert_resource(admin_actions)
        .insert_resource(SharedContent::new(content.clone()))
        .insert_resource(content.catalogue)
        .insert_resource(content.grounds)
        .insert_resource(Dice(fastrand::Rng::with_seed(seed)))
        .insert_resource(store)
        .insert_resource(clock)
        .init_resource::<Stop>();
        settings.install(app.world_mut());
        app.add_plugins((play::plugin, acks::plugin, saving::plugin))
            .add_plugins((admin_log::plugin, deleting::plugin))
            .add_plugins((clock::plugin, parties::plugin, gifts::plugin, net::plugin));
        app.add_systems(InEnglish, |world: &mut World| {
            english().scope(|| world.run_schedule(Main))
        });
        app.main_mut().update_schedule = Some(InEnglish.intern());
        extend(&mut app);
        Registry::install(app.world_mut(), content.atlas);
        app.world_mut().resource_mut::<NextState<ServerState>>().set(ServerState::Running);
        app
    }
}

/// Readies a server to be stepped in real time.
pub fn finish(app: &mut App) {
    // A failed system costs one step of one feature. A panic would cost everyone their game.
    app.set_error_handler(bevy::ecs::error::error);
    app.finish();
    app.cleanup();
    // Task pools are shared with an embedding client, whose meshing would hold up the simulation.
    run_single_threaded(app);
}

/// Lands every flight, saves every character and closes the store.
pub fn save_and_close(world: &mut World) -> Result<Finished, Closing> {
    let characters: Vec<_> = world.resource::<Roster>().characters().collect();
    for character in characters {
        world.settle_teleport(character);
        world.flush();
        world.despawn(character);
    }
    if world.contains_resource::<Store>() {
        parties::flush(world);
    }
    world.remove_resource::<Store>().map_or(Ok(Finished::Written), Store::close)
}

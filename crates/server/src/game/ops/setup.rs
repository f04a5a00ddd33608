//! Puts a server together.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        console::Printer,
        content::{Content, SharedContent, Source},
        stop::Stop,
    },
    teleport::Registry,
};
use thiserror::Error;

use super::{
    backups, console, journal, metrics, reload::ContentSource, settings::Settings, strays::Strays,
};
use crate::{
    game::{
        net,
        play::{self, admin_actions::AdminActions, dice::Dice},
        realm::{self, Member},
        store::{
            SAVE_FILE, Sqlite, Store, StoreError, admin_log, clock::WallClock, deleting, failing,
            saving,
        },
    },
    teleport::TeleportServerPlugin,
};

/// Everything that a server is made from. The store, the clock and the seed are the seams through
/// which a test controls it.
pub struct Setup {
    pub content: Content,
    /// Where `reload` reads.
    pub source: Source,
    pub settings: Settings,
    pub store: Store,
    /// The admin actions that the store holds.
    pub admin_actions: AdminActions,
    /// The world's part in its realm. `None` on a lone server.
    pub member: Option<Member>,
    pub clock: WallClock,
    pub seed: u64,
    pub printer: Printer,
}

#[derive(Debug, Error)]
#[error("cannot open the save {}: {cause}", path.display())]
pub struct CannotOpenSave {
    path: PathBuf,
    cause: StoreError,
}

impl Setup {
    /// A lone server's setup, with the save in `data` and the system's clock.
    pub(in crate::game) fn real(
        content: Content,
        source: Source,
        settings: Settings,
        data: &Path,
        printer: Printer,
    ) -> Result<Self, CannotOpenSave> {
        let setup = Sqlite::open(data)
            .and_then(Store::spawn)
            .and_then(|store| Self::with(content, source, settings, (None, store), printer));
        setup.map_err(|cause| CannotOpenSave { path: data.join(SAVE_FILE), cause })
    }

    /// A setup with this store and the system's clock. It logs what the store has that the content lacks.
    pub(super) fn with(
        content: Content,
        source: Source,
        settings: Settings,
        (member, store): (Option<Member>, Store),
        printer: Printer,
    ) -> Result<Self, StoreError> {
        let (clock, seed) = (WallClock::system(), fastrand::u64(..));
        let admin_actions = store.read_admin_actions(clock.now())?;
        Strays::find(store.census(clock.now()), &content)?.log();
        Ok(Self { content, source, settings, store, admin_actions, member, clock, seed, printer })
    }
}

/// A server with no socket. Each update is one step.
pub fn app(setup: Setup) -> App {
    let Setup { content, source, settings, store, admin_actions, member, clock, seed, printer } =
        setup;
    let mut app = App::new();
    app.add_plugins((
        farstep_shared::game::headless_engine(),
        farstep_shared::game::replicon().disable::<ClientPlugin>().disable::<ClientMessagePlugin>(),
        farstep_shared::game::plugin,
        TeleportServerPlugin,
    ))
    .insert_resource(admin_actions)
    .insert_resource(SharedContent::new(content.clone()))
    .insert_resource(content.catalogue)
    .insert_resource(content.ground)
    .insert_resource(ContentSource(source))
    .insert_resource(Dice(fastrand::Rng::with_seed(seed)))
    .insert_resource(store)
    .insert_resource(clock)
    .insert_resource(printer)
    .init_resource::<Stop>();
    settings.install(app.world_mut());
    app.add_plugins((
        play::plugin,
        saving::plugin,
        admin_log::plugin,
        deleting::plugin,
        net::plugin,
    ));
    if let Some(member) = member {
        app.insert_resource(member).add_plugins(realm::plugin);
    } else {
        app.add_plugins(failing::plugin);
    }
    app.add_plugins((backups::plugin, console::plugin, journal::plugin, metrics::plugin));
    Registry::install(app.world_mut(), content.atlas);
    app.world_mut().resource_mut::<NextState<ServerState>>().set(ServerState::Running);
    app
}

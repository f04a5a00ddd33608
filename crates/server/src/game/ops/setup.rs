//! Puts a server together.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use farstep_shared::game::{
    console::Printer,
    content::{Content, Source},
};
use thiserror::Error;

use super::{
    backups, console, countdown, journal, metrics, reload::ContentSource, settings::Settings,
    simulation::Simulation,
};
use crate::game::{
    play::admin_actions::AdminActions,
    realm::{self, Member},
    store::{SAVE_FILE, Sqlite, Store, StoreError, clock::WallClock, failing, pruning},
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
            .map(Store::spawn)
            .and_then(|store| Self::with(content, source, settings, (None, store), printer));
        setup.map_err(|cause| CannotOpenSave { path: data.join(SAVE_FILE), cause })
    }

    /// A setup with this store and the system's clock.
    pub(super) fn with(
        content: Content,
        source: Source,
        settings: Settings,
        (member, store): (Option<Member>, Store),
        printer: Printer,
    ) -> Result<Self, StoreError> {
        let (clock, seed) = (WallClock::system(), fastrand::u64(..));
        let admin_actions = store.read_admin_actions(clock.now())?;
        Ok(Self { content, source, settings, store, admin_actions, member, clock, seed, printer })
    }
}

/// A server with no socket. Each update is one step.
pub fn app(setup: Setup) -> App {
    let Setup { content, source, settings, store, admin_actions, member, clock, seed, printer } =
        setup;
    Simulation { content, settings, store, admin_actions, clock, seed }.into_app(|app| {
        app.insert_resource(ContentSource(source)).insert_resource(printer);
        if let Some(member) = member {
            app.insert_resource(member).add_plugins(realm::plugin);
        } else {
            app.add_plugins(failing::plugin);
        }
        app.add_plugins((backups::plugin, console::plugin, journal::plugin, metrics::plugin));
        app.add_plugins((countdown::plugin, pruning::plugin));
    })
}

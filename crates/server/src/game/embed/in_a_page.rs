//! A server in a browser's page. A page has one thread, so the client steps it between its own frames.

use std::{mem::take, net::SocketAddr, path::Path, time::Duration};

use bevy::{platform::cell::SyncCell, prelude::*};
use farstep_shared::{
    game::{
        STEP,
        console::Printer,
        content::{Content, SharedContent, Source},
    },
    teleport::link::Link,
};
use thiserror::Error;

use crate::game::{
    net::peer::Peer,
    ops::{
        settings::Settings,
        simulation::{self, MOST_TO_CATCH_UP, Simulation},
    },
    play::roster::Roster,
    store::{JsonSave, Store, StoreError, clock::WallClock, failing, saving::SaveNow},
};

#[derive(Debug, Error)]
pub enum EmbedError {
    #[error("Cannot open this browser's save: {0}.")]
    Save(#[from] StoreError),
    #[error("The last changes could not be saved: {0}.")]
    Unsaved(StoreError),
}

/// Dropping it stops the server, and saves.
pub struct Embedded {
    pub shared_content: SharedContent,
    app: SyncCell<SubApp>,
    /// The time that has passed, and has not been stepped yet.
    behind: Duration,
}

impl Embedded {
    /// Returns the server and the player's end of a link to it. A page cannot reload its content or listen for others.
    pub fn start(
        content: Content,
        _: Source,
        settings: Settings,
        data: &Path,
        _: Option<SocketAddr>,
        _: &Printer,
    ) -> Result<(Self, Link), EmbedError> {
        let store = Store::inline(JsonSave::open(data)?);
        let (clock, seed) = (WallClock::system(), fastrand::u64(..));
        let simulation =
            Simulation { content, settings, store, admin_actions: default(), clock, seed };
        let mut app = simulation.into_app(failing::plugin);
        simulation::finish(&mut app);
        let (server_end, client_end) = Link::pair();
        app.world_mut().spawn((server_end.client(), Peer::Host));
        let shared_content = app.world().resource::<SharedContent>().clone();
        let app = SyncCell::new(take(app.main_mut()));
        Ok((Self { shared_content, app, behind: STEP }, client_end))
    }

    /// Takes the steps that fall due in this time.
    pub fn advance(&mut self, time: Duration) {
        self.behind = (self.behind + time).min(MOST_TO_CATCH_UP);
        while let Some(behind) = self.behind.checked_sub(STEP) {
            self.behind = behind;
            self.app.get().update();
        }
    }

    /// Writes the player's character at once, for a page that may be closed with no further warning.
    pub fn save(&mut self) {
        let world = self.app.get().world_mut();
        for character in world.resource::<Roster>().characters().collect::<Vec<_>>() {
            world.trigger(SaveNow(character));
        }
        // A step writes what waits.
        self.app.get().update();
    }

    pub fn address_to_share(&self) -> Option<SocketAddr> {
        None
    }

    pub fn guests(&self) -> usize {
        0
    }

    pub fn stop(&mut self) -> Result<(), EmbedError> {
        let closed = simulation::save_and_close(self.app.get().world_mut());
        closed.map(drop).map_err(|it| EmbedError::Unsaved(it.cause().clone()))
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        if let Err(why) = self.stop() {
            error!("{why}");
        }
    }
}

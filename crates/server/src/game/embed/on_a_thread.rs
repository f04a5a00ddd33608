//! A server on a thread of the client's process, so that a slow frame never slows it.

use std::{
    net::SocketAddr,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread::{self, JoinHandle},
};

use bevy::prelude::*;
use bevy_replicon::prelude::AuthorizedClient;
use farstep_shared::{
    game::{
        console::Printer,
        content::{Content, SharedContent, Source},
        language::english,
        stop::Stop,
    },
    teleport::link::Link,
};
use thiserror::Error;

use crate::game::{
    net::{
        identity::{Identity, IdentityError},
        listen::{ListenError, Listener},
        peer::Peer,
    },
    ops::{
        backups::BackupFolder,
        console::{Console, Operator},
        inspection, runner,
        settings::Settings,
        setup::{self, CannotOpenSave, Setup},
    },
    store::{Closing, StoreError},
};

#[derive(Debug, Error)]
pub enum EmbedError {
    #[error(transparent)]
    Save(#[from] CannotOpenSave),
    #[error(transparent)]
    Identity(#[from] IdentityError),
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error("the last changes could not be saved: {0}")]
    Unsaved(StoreError),
    #[error("the embedded server crashed")]
    Crashed,
}

/// Dropping it stops the server and waits for its last save.
pub struct Embedded {
    pub operator: Operator,
    pub shared_content: SharedContent,
    /// Where it listens for others.
    pub address: Option<SocketAddr>,
    guests: Arc<AtomicUsize>,
    stop: Stop,
    thread: Option<JoinHandle<Result<(), Closing>>>,
}

impl Embedded {
    /// Returns the server and the host's end of a link to it. With no address it opens no socket;
    /// with one, it says so on `printer`.
    pub fn start(
        content: Content,
        source: Source,
        settings: Settings,
        data: &Path,
        address: Option<SocketAddr>,
        printer: &Printer,
    ) -> Result<(Self, Link), EmbedError> {
        let setup = Setup::real(content, source, settings, data, Printer::silent())?;
        let bind = |address| -> Result<_, EmbedError> {
            Ok(Listener::bind(address, Identity::load(data, &setup.settings.tls)?)?)
        };
        let listener = address.map(bind).transpose()?;
        if let Some(listener) = &listener {
            listener.announce(printer);
        }

        let address = listener.as_ref().map(|listener| listener.address);
        let guests = Arc::<AtomicUsize>::default();
        let count = guests.clone();
        let count_guests = move |peers: Query<&Peer, With<AuthorizedClient>>| {
            count.store(peers.iter().filter(|peer| **peer != Peer::Host).count(), Relaxed);
        };

        if listener.is_none() {
            // A backup is restored with its server's key, so a server that never listens has one too.
            _ = Identity::load(data, &setup.settings.tls);
        }
        let backups = BackupFolder::within(data, &setup.settings.tls);
        let (server_end, client_end) = Link::pair();
        let (handles, handed_over) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut app = setup::app(setup);
            app.add_plugins(inspection::plugin);
            if let Some(listener) = listener {
                listener.attach(&mut app);
            }
            let world = app.insert_resource(backups).add_systems(Last, count_guests).world_mut();
            world.spawn((server_end.client(), Peer::Host));
            let operator = world.resource::<Console>().operator();
            _ = handles.send((
                operator,
                world.resource::<SharedContent>().clone(),
                world.resource::<Stop>().clone(),
            ));
            english().scope(|| runner::run(app))
        });
        let (operator, shared_content, stop) =
            handed_over.recv().map_err(|_| EmbedError::Crashed)?;
        Ok((
            Self { operator, shared_content, address, guests, stop, thread: Some(thread) },
            client_end,
        ))
    }

    /// Where others can join. A server that listens everywhere is reached at this machine's address on its network.
    pub fn address_to_share(&self) -> Option<SocketAddr> {
        let (bound, interfaces) = (self.address?, if_addrs::get_if_addrs().unwrap_or_default());
        let best = interfaces
            .iter()
            .filter(|it| it.ip().is_ipv4())
            .min_by_key(|it| (it.is_loopback(), it.is_link_local(), !it.is_oper_up()));
        let ip = best.map(|it| it.ip()).filter(|_| bound.ip().is_unspecified());
        Some(SocketAddr::new(ip.unwrap_or(bound.ip()), bound.port()))
    }

    /// The players who would be dropped if it stopped, besides the host.
    pub fn guests(&self) -> usize {
        self.guests.load(Relaxed)
    }

    pub fn stop(&mut self) -> Result<(), EmbedError> {
        self.stop.request();
        let joined = self.thread.take().map_or(Ok(Ok(())), JoinHandle::join);
        joined
            .map_err(|_| EmbedError::Crashed)?
            .map_err(|it| EmbedError::Unsaved(it.cause().clone()))
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        if let Err(why) = self.stop() {
            bevy::log::error!("{why}");
        }
    }
}

//! The flags that make a server a world of a realm.

use std::{
    env, io,
    path::{Path, PathBuf},
    thread,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        address::ServerAddress,
        realm::{WorldCard, WorldState, world_name},
        secret::Digest,
    },
    teleport::WorldId,
};
use thiserror::Error;

use crate::game::{
    net::{listen::Listener, web::Web},
    ops::settings::Settings,
    realm::{
        Member,
        database::{Entry, RunId},
        joining::{self, JoinError},
        postgres::{BadUrl, DatabaseUrl, Postgres},
    },
    store::{SAVE_FILE, Store, StoreError, clock::WallClock, sqlite::FolderLock},
};

pub(super) const URL_VARIABLE: &str = "FARSTEP_DATABASE_URL";

/// It is parsed later, since clap would repeat a bad value, password and all.
#[derive(clap::Args)]
pub(super) struct DatabaseFlag {
    /// The realm's PostgreSQL database, as postgres://USER:PASSWORD@HOST/NAME [env: FARSTEP_DATABASE_URL]
    #[arg(long, value_name = "URL")]
    database: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct RealmFlags {
    #[command(flatten)]
    database: DatabaseFlag,
    /// This server's name among the worlds of that realm
    #[arg(long, value_name = "NAME", value_parser = world_name)]
    world: Option<WorldId>,
    /// The address at which players reach this world [default: the bound one]
    #[arg(long, value_name = "ADDR", requires = "world")]
    advertise: Option<ServerAddress>,
}

#[derive(Debug, Error)]
pub(super) enum RealmError {
    #[error(transparent)]
    Url(#[from] BadUrl),
    #[error("a realm needs its database: give --database URL, or set {URL_VARIABLE}")]
    NoDatabase,
    #[error("a server with a database is a world of a realm, and needs a name: give --world NAME")]
    NoName,
    #[error(
        "players cannot be sent to {0}. Give the address at which they reach this world, with --advertise"
    )]
    Unreachable(ServerAddress),
    #[error(
        "browsers cannot be sent to this world. Give the URL at which they reach it, with --web-advertise"
    )]
    NoPageAddress,
    #[error("cannot use the data folder {}: {}", .0.display(), .1)]
    Folder(PathBuf, StoreError),
    #[error("cannot join the realm at {0}: {1}")]
    Join(String, Box<JoinError>),
    #[error(
        "the realm's database was rewound while this world ran: it lacks something that it had \
         acknowledged. Start the world again to go on from what the database has now"
    )]
    Rewound,
}

impl DatabaseFlag {
    pub fn url(&self) -> Result<Option<DatabaseUrl>, BadUrl> {
        let text = self
            .database
            .clone()
            .or_else(|| env::var(URL_VARIABLE).ok().filter(|it| !it.is_empty()));
        text.as_deref().map(str::parse).transpose()
    }
}

/// A world that is about to join its realm.
pub(super) struct Applicant {
    url: DatabaseUrl,
    name: WorldId,
    pub advertised: Option<ServerAddress>,
    data: PathBuf,
    folder: Digest,
    _lock: FolderLock,
}

impl RealmFlags {
    /// `None` for a lone server.
    pub fn applicant(self, data: &Path) -> Result<Option<Applicant>, RealmError> {
        let (url, name) = match (self.database.url()?, self.world) {
            (None, None) => return Ok(None),
            (url, name) => (url.ok_or(RealmError::NoDatabase)?, name.ok_or(RealmError::NoName)?),
        };
        let unusable = |cause| RealmError::Folder(data.into(), cause);
        let _lock = FolderLock::take(data).map_err(unusable)?;
        let folder =
            joining::folder_mark(data).map_err(|cause: io::Error| unusable(cause.into()))?;
        if data.join(SAVE_FILE).exists() {
            warn!(
                "a world does not use the {SAVE_FILE} in its data folder; `import` brings that into the realm"
            );
        }
        Ok(Some(Applicant {
            url,
            name,
            advertised: self.advertise,
            data: data.into(),
            folder,
            _lock,
        }))
    }
}

impl Applicant {
    /// It waits a while for a database that is not up yet.
    pub fn join(
        &self,
        settings: &Settings,
        listener: &Listener,
        web: Option<&Web>,
    ) -> Result<(Member, Store), RealmError> {
        let address = self.advertised.clone().unwrap_or(listener.address.into());
        if address.is_wildcard() {
            return Err(RealmError::Unreachable(address));
        }
        let web = web.map(|web| web.url.clone().ok_or(RealmError::NoPageAddress)).transpose()?;
        let (name, capacity) = (self.name.clone(), settings.limits.players);
        let entry = Entry {
            run: RunId(fastrand::i64(1..)),
            card: WorldCard {
                name,
                address,
                web,
                state: WorldState::Up,
                players: 0,
                capacity,
                compatible: true,
            },
            folder: self.folder,
            key: listener.fingerprint,
            build: joining::build(),
            lease: settings.lease,
        };
        let attempt = || {
            let mut database = Postgres::open(self.url.clone())?;
            let folder = (&*self.data, WallClock::system().now());
            let custody = joining::join_from(folder, &mut database, entry.clone(), thread::sleep)?;
            Ok(Member::spawn(custody, Box::new(database)))
        };
        let joined = joining::await_database(attempt)
            .inspect(|(member, _)| member.leave_saves_in(self.data.clone()));
        joined
            .inspect(|_| info!(world = %self.name, database = %self.url, "joined the realm"))
            .map_err(|why| RealmError::Join(self.url.to_string(), why.into()))
    }
}

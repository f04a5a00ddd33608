//! Finds, among an address's servers, the one that takes writes, and connects to it safely.

use std::{
    error::Error as _,
    io,
    net::IpAddr,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use thiserror::Error;
use tokio::{net::lookup_host, time::timeout};
use tokio_postgres::{
    Client, Config, SimpleQueryMessage,
    config::{Host, TargetSessionAttrs},
};

use super::{
    address::{Address, Server},
    failure::{self, WithCause},
    security::Approach,
};
use crate::game::{realm::custody::NoAnswer, store::StoreError};

/// For each address of each server, unless the URL has a `connect_timeout`.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, Error)]
enum Failure {
    #[error(transparent)]
    Silent(NoAnswer),
    #[error("cannot look its name up: {0}")]
    Unknown(io::Error),
    #[error("it is a standby, or takes no writes")]
    ReadOnly,
    #[error(transparent)]
    Other(WithCause),
    #[error(
        "it has not proved that it is the database, so it is not given the password ({0}). Give it TLS \
         and scram-sha-256, or name its certificate's issuer with sslrootcert=FILE. Where the network \
         itself is trusted, sslmode=prefer does without proof"
    )]
    Unproven(WithCause),
    #[error(
        "it is behind a pooler in transaction or statement mode, which mixes up its clients' sessions. \
         Connect directly, or through a pool in session mode"
    )]
    Pooled,
}

impl Failure {
    /// Whether waiting may mend it.
    fn may_pass(&self) -> bool {
        match self {
            Self::Silent(_) | Self::Unknown(_) | Self::ReadOnly => true,
            Self::Other(cause) => failure::may_pass(&cause.0),
            Self::Unproven(_) | Self::Pooled => false,
        }
    }
}

impl From<tokio_postgres::Error> for Failure {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Other(WithCause(error))
    }
}

/// It fails with [`StoreError::Away`] only if no server has given a reason that will last.
pub async fn dial(address: &Address) -> Result<Client, StoreError> {
    let (count, first) = (address.servers.len(), address.latest.load(Relaxed));
    let mut failures = Vec::new();
    for index in (first..count).chain(0..first) {
        let server = &address.servers[index];
        match dial_server(address, server).await {
            Ok(client) => {
                address.latest.store(index, Relaxed);
                return Ok(client);
            }
            Err(failure) => failures.push((server, failure)),
        }
    }
    let word = |(server, failure): &(&Server, Failure)| match count {
        1 => failure.to_string(),
        _ => format!("{server}: {failure}"),
    };
    let cause = io::Error::other(failures.iter().map(word).collect::<Vec<_>>().join("; "));
    Err(match failures.iter().all(|(_, failure)| failure.may_pass()) {
        true => StoreError::Away(Arc::new(cause)),
        false => StoreError::failed(cause),
    })
}

async fn dial_server(address: &Address, server: &Server) -> Result<Client, Failure> {
    let patience = address.config.get_connect_timeout().copied().unwrap_or(PATIENCE);
    let targets = within(patience, targets(address, server)).await?;
    let (mut standby, mut failure) = (None, None::<Failure>);
    for (config, approaches) in targets {
        match within(patience, try_target(server, &config, approaches)).await {
            Ok((client, true)) => return Ok(client),
            Ok((client, false)) => standby = Some(client),
            Err(why) => failure = failure.filter(|it| !it.may_pass()).or(Some(why)),
        }
    }
    match standby {
        // With no other server to turn to, it will do for a job that only reads.
        Some(client) if address.servers.len() == 1 => Ok(client),
        Some(_) => Err(Failure::ReadOnly),
        None => Err(failure.unwrap_or(Failure::Unknown(io::ErrorKind::NotFound.into()))),
    }
}

async fn within<T>(
    patience: Duration,
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    timeout(patience, work).await.unwrap_or(Err(Failure::Silent(NoAnswer)))
}

/// Each place where a server may be, with the ways to approach it there.
async fn targets<'a>(
    Address { config, security, .. }: &'a Address,
    server: &Server,
) -> Result<Vec<(Config, &'a [Approach])>, Failure> {
    let mut config = config.clone();
    config.port(server.port).target_session_attrs(TargetSessionAttrs::Any);
    match &server.host {
        #[cfg(unix)]
        Host::Unix(folder) => {
            config.host_path(folder);
            Ok(vec![(config, &security.socket)])
        }
        Host::Tcp(name) => {
            let addresses: Vec<IpAddr> = match server.address {
                Some(address) => vec![address],
                None => {
                    let found = lookup_host((name.as_str(), server.port)).await;
                    found.map_err(Failure::Unknown)?.map(|it| it.ip()).collect()
                }
            };
            let target = |address: IpAddr| {
                let mut config = config.clone();
                config.host(name).hostaddr(address);
                let is_local = address.to_canonical().is_loopback();
                (config, if is_local { &security.loopback[..] } else { &security.remote[..] })
            };
            Ok(addresses.into_iter().map(target).collect())
        }
    }
}

/// Connects, and returns whether the server takes writes too.
async fn try_target(
    server: &Server,
    config: &Config,
    approaches: &[Approach],
) -> Result<(Client, bool), Failure> {
    let (client, approach) = connect_somehow(config, approaches).await?;
    if !server.keeps_sessions.load(Relaxed) {
        check_sessions([&client, &connect(config, approach).await?]).await?;
        server.keeps_sessions.store(true, Relaxed);
    }
    let takes_writes = ask(&client, "SHOW transaction_read_only").await? == "off";
    Ok((client, takes_writes))
}

async fn connect_somehow<'a>(
    config: &Config,
    approaches: &'a [Approach],
) -> Result<(Client, &'a Approach), Failure> {
    let first = match connect(config, &approaches[0]).await {
        Ok(client) => return Ok((client, &approaches[0])),
        Err(error) if approaches.len() > 1 && is_for_want_of_proof(&error) => error,
        Err(error) => return Err(error.into()),
    };
    for approach in &approaches[1..] {
        match connect(config, approach).await {
            Ok(client) => return Ok((client, approach)),
            Err(error) if is_for_want_of_proof(&error) || !approach.gives_password => (),
            Err(error) => return Err(error.into()),
        }
    }
    Err(Failure::Unproven(WithCause(first)))
}

/// Whether this end gave up on a server that was answering, for its TLS or its way of logging in.
fn is_for_want_of_proof(error: &tokio_postgres::Error) -> bool {
    error.source().is_some() && error.as_db_error().is_none() && !failure::may_pass(error)
}

async fn connect(config: &Config, approach: &Approach) -> Result<Client, tokio_postgres::Error> {
    let mut config = config.clone();
    config.ssl_mode(approach.mode).channel_binding(approach.binding);
    if !approach.gives_password {
        config.password("");
    }
    let (client, connection) = config.connect(approach.tls.clone()).await?;
    tokio::spawn(connection);
    Ok(client)
}

/// A pooler that shares its sessions gives two clients the same one, or one client two. This changes
/// nothing in any session, since another of the pooler's clients would inherit that.
async fn check_sessions(clients: [&Client; 2]) -> Result<(), Failure> {
    let mut sessions = [None, None];
    for turn in [0, 0, 1, 1, 0, 1, 0, 0] {
        let session =
            ask(clients[turn], "SELECT pg_backend_pid() || ' ' || pg_postmaster_start_time()")
                .await?;
        if *sessions[turn].get_or_insert(session.clone()) != session || sessions[0] == sessions[1] {
            return Err(Failure::Pooled);
        }
    }
    Ok(())
}

/// The one value that a query returns. Nothing is prepared for it.
async fn ask(client: &Client, sql: &str) -> Result<String, tokio_postgres::Error> {
    let value = client.simple_query(sql).await?.into_iter().find_map(|message| match message {
        SimpleQueryMessage::Row(row) => Some(row.try_get(0).ok()??.to_owned()),
        _ => None,
    });
    Ok(value.unwrap_or_default())
}

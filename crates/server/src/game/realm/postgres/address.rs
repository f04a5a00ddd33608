//! The database's address. It holds a password, so nothing here ever repeats it.

use std::{
    env,
    error::Error,
    fmt,
    net::IpAddr,
    str::FromStr,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize},
    },
};

use thiserror::Error;
use tokio_postgres::{Config, config::Host};

use super::security::{self, BadSecurity, Security};

const DEFAULT_PORT: u16 = 5432;

#[derive(Clone)]
pub struct DatabaseUrl(pub(super) Arc<Address>);

pub(super) struct Address {
    /// All but where to connect, and how safely.
    pub config: Config,
    pub security: Security,
    pub servers: Vec<Server>,
    /// The server that was last connected to, which is tried first.
    pub latest: AtomicUsize,
}

/// One of the hosts that the address names.
pub(super) struct Server {
    pub host: Host,
    /// From `hostaddr`, in place of looking the host up.
    pub address: Option<IpAddr>,
    pub port: u16,
    /// It has been seen to give each connection a session of its own.
    pub keeps_sessions: AtomicBool,
}

#[derive(Debug, Error)]
pub enum BadUrl {
    #[error("the database's address must be a URL, such as postgres://USER:PASSWORD@HOST/DATABASE")]
    NotAUrl,
    #[error(
        "in the database's address, write @ as %40 and ? as %3F where they are part of the password"
    )]
    Unescaped,
    #[error("the database's address is wrong: {0}")]
    Invalid(Box<dyn Error + Send + Sync>),
    #[error(transparent)]
    Security(#[from] BadSecurity),
}

impl FromStr for DatabaseUrl {
    type Err = BadUrl;

    fn from_str(text: &str) -> Result<Self, BadUrl> {
        let text = text.trim();
        let (base, query) = text.split_once('?').unwrap_or((text, ""));
        let rest = ["postgres://", "postgresql://"].iter().find_map(|it| base.strip_prefix(it));
        let rest = rest.ok_or(BadUrl::NotAUrl)?;
        if rest.matches('@').count() > 1 || query.contains('@') {
            // Or a part of the password would be taken for a host or an option, and be shown as one.
            return Err(BadUrl::Unescaped);
        }
        let security = Security::new(|option| {
            let pairs = url::form_urlencoded::parse(query.as_bytes());
            let given = pairs.filter(|(key, _)| key == option.key).last();
            let value = given.map(|(_, value)| value.into_owned());
            value.or_else(|| env::var(option.variable).ok()).filter(|value| !value.is_empty())
        })?;

        // A `Config` cannot be rid of a host, so the one to connect with is made from a URL with none.
        let (credentials, place) = rest.split_at(rest.find('@').map_or(0, |at| at + 1));
        let path = place.find('/').map_or("", |slash| &place[slash..]);
        let mut config =
            parse(&format!("{credentials}{path}"), query, &["host", "hostaddr", "port"])?;
        if config.get_application_name().is_none() {
            config.application_name("farstep");
        }
        let servers = servers(&parse(rest, query, &[])?)?;
        Ok(Self(Arc::new(Address { config, security, servers, latest: 0.into() })))
    }
}

/// Leaves out the options with these keys, and those that [`Security`] has read.
fn parse(base: &str, query: &str, omitted: &[&str]) -> Result<Config, BadUrl> {
    let is_kept = |pair: &&str| {
        let key = pair.split('=').next().unwrap_or_default();
        !omitted.contains(&key) && security::OPTIONS.iter().all(|option| option.key != key)
    };
    let query: Vec<_> = query.split('&').filter(is_kept).collect();
    let config = format!("postgres://{base}?{}", query.join("&")).parse::<Config>();
    config.map_err(|error| error.into_source().map_or(BadUrl::NotAUrl, BadUrl::Invalid))
}

fn servers(config: &Config) -> Result<Vec<Server>, BadUrl> {
    let (hosts, addresses, ports) =
        (config.get_hosts(), config.get_hostaddrs(), config.get_ports());
    let count = hosts.len().max(addresses.len());
    if count == 0 {
        return Err(BadUrl::Invalid("it names no host".into()));
    } else if [hosts.len(), addresses.len()].iter().any(|it| ![0, count].contains(it)) {
        return Err(BadUrl::Invalid("it needs one hostaddr for each host".into()));
    } else if ![0, 1, count].contains(&ports.len()) {
        return Err(BadUrl::Invalid("it needs one port, or one for each host".into()));
    }
    let server = |index: usize| Server {
        host: hosts.get(index).cloned().unwrap_or_else(|| Host::Tcp(addresses[index].to_string())),
        address: addresses.get(index).copied(),
        port: ports.get(index).or(ports.first()).copied().unwrap_or(DEFAULT_PORT),
        keeps_sessions: false.into(),
    };
    Ok((0..count).map(server).collect())
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.host {
            Host::Tcp(host) if host.contains(':') => write!(f, "[{host}]:{}", self.port),
            Host::Tcp(host) => write!(f, "{host}:{}", self.port),
            #[cfg(unix)]
            Host::Unix(folder) => write!(f, "{}:{}", folder.display(), self.port),
        }
    }
}

/// The hosts, their ports and the database's name.
impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let servers: Vec<_> = self.0.servers.iter().map(Server::to_string).collect();
        write!(f, "{}/{}", servers.join(","), self.0.config.get_dbname().unwrap_or_default())
    }
}

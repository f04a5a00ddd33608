//! The database's address. It holds a password, so nothing here ever repeats it.

use std::{error::Error, fmt, io, path::PathBuf, str::FromStr};

use thiserror::Error;
use tokio_postgres::{
    Config,
    config::{Host, SslMode},
};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::tls::{self, Scrutiny};

#[derive(Clone)]
pub struct DatabaseUrl {
    pub(super) config: Config,
    pub(super) tls: MakeRustlsConnect,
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
    #[error("sslmode must be disable, allow, prefer, require, verify-ca or verify-full")]
    SslMode,
    #[error("cannot use the certificates to check the database by: {0}")]
    Roots(io::Error),
}

impl FromStr for DatabaseUrl {
    type Err = BadUrl;

    fn from_str(text: &str) -> Result<Self, BadUrl> {
        let text = text.trim();
        let (base, query) = text.split_once('?').unwrap_or((text, ""));
        if !["postgres://", "postgresql://"].iter().any(|scheme| base.starts_with(scheme)) {
            return Err(BadUrl::NotAUrl);
        } else if base.matches('@').count() > 1 || query.contains('@') {
            // Or a part of the password would be taken for a host or an option, and be shown as one.
            return Err(BadUrl::Unescaped);
        }
        // tokio-postgres knows neither the modes that verify nor `sslrootcert`.
        let is_ours =
            |pair: &&str| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert=");
        let rest: Vec<_> = query.split('&').filter(|pair| !is_ours(pair)).collect();
        let option = |name| {
            let mut pairs = url::form_urlencoded::parse(query.as_bytes());
            pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
        };
        let mut config: Config = format!("{base}?{}", rest.join("&")).parse().map_err(
            |error: tokio_postgres::Error| {
                error.into_source().map_or(BadUrl::NotAUrl, BadUrl::Invalid)
            },
        )?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err(BadUrl::Invalid("it names no host".into()));
        }
        let roots = option("sslrootcert");
        let (mode, scrutiny) = match option("sslmode").as_deref() {
            Some("disable") => (SslMode::Disable, Scrutiny::None),
            None | Some("allow" | "prefer") => (SslMode::Prefer, Scrutiny::None),
            Some("require") if roots.is_none() => (SslMode::Require, Scrutiny::None),
            Some("require" | "verify-ca") => (SslMode::Require, Scrutiny::Issuer),
            Some("verify-full") => (SslMode::Require, Scrutiny::IssuerAndName),
            Some(_) => return Err(BadUrl::SslMode),
        };
        config.ssl_mode(mode);
        if config.get_application_name().is_none() {
            config.application_name("farstep");
        }
        let roots = roots.filter(|roots| roots != "system").map(PathBuf::from);
        Ok(Self { config, tls: tls::connector(scrutiny, roots.as_deref()).map_err(BadUrl::Roots)? })
    }
}

/// The first host, its port and the database's name.
impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.config.get_hosts().first() {
            Some(Host::Tcp(host)) => write!(f, "{host}")?,
            #[cfg(unix)]
            Some(Host::Unix(folder)) => write!(f, "{}", folder.display())?,
            None => {
                self.config.get_hostaddrs().iter().take(1).try_for_each(|ip| write!(f, "{ip}"))?
            }
        }
        let port = self.config.get_ports().first().unwrap_or(&5432);
        write!(f, ":{port}/{}", self.config.get_dbname().unwrap_or_default())
    }
}

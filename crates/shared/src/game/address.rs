use std::{
    fmt, io,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    str::FromStr,
};

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::game::language::tr;

pub const DEFAULT_PORT: u16 = 5750;
const LONGEST_HOST: usize = 254;

/// A host name or an IP address, and a port.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ServerAddress {
    host: String,
    port: u16,
}

#[derive(Debug, Error)]
#[error("{}", tr!("typed-bad-address"))]
pub struct BadAddress;

#[derive(Debug, Error)]
#[error("{}", tr!("typed-host-not-found", address = address.to_string(), cause = cause.to_string()))]
pub struct NotFound {
    address: ServerAddress,
    cause: io::Error,
}

impl ServerAddress {
    /// The host and port of the page that this program runs in.
    #[cfg(target_family = "wasm")]
    pub fn of_this_page() -> Option<Self> {
        let location = web_sys::window()?.location();
        let usual = if location.protocol().ok()? == "https:" { 443 } else { 80 };
        let host = location.hostname().ok()?.trim_matches(['[', ']']).replace('_', "-");
        Some(Self { host, port: location.port().ok()?.parse().unwrap_or(usual) })
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn with_port(&self, port: u16) -> Self {
        Self { port, ..self.clone() }
    }

    /// Whether it is one to listen on, such as 0.0.0.0, and none to dial.
    pub fn is_wildcard(&self) -> bool {
        self.port == 0 || self.host.parse().is_ok_and(|ip: IpAddr| ip.is_unspecified())
    }

    /// Each of the host's addresses, in the order to try them. It blocks while it looks them up.
    pub fn resolve(&self) -> Result<Vec<SocketAddr>, NotFound> {
        let not_found = |cause| NotFound { address: self.clone(), cause };
        let mut found: Vec<_> =
            (self.host.as_str(), self.port).to_socket_addrs().map_err(not_found)?.collect();
        // Servers listen on IPv4 unless told otherwise.
        found.sort_by_key(SocketAddr::is_ipv6);
        found.dedup();
        if found.is_empty() {
            Err(not_found(io::Error::other(tr!("typed-host-without-address"))))
        } else {
            Ok(found)
        }
    }
}

impl FromStr for ServerAddress {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let text = text.trim();
        if let Ok(socket) = text
            .parse::<SocketAddr>()
            .or_else(|_| text.parse().map(|ip| SocketAddr::new(ip, DEFAULT_PORT)))
        {
            return Ok(socket.into());
        }
        let (host, port) = text
            .split_once(':')
            .map_or((text, Ok(DEFAULT_PORT)), |(host, port)| (host, port.parse()));
        let is_name = (1..=LONGEST_HOST).contains(&host.len())
            && host.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
        let port = port.ok().filter(|_| is_name).ok_or(BadAddress)?;
        Ok(Self { host: host.to_lowercase(), port })
    }
}

impl From<SocketAddr> for ServerAddress {
    fn from(socket: SocketAddr) -> Self {
        Self { host: socket.ip().to_string(), port: socket.port() }
    }
}

impl TryFrom<String> for ServerAddress {
    type Error = BadAddress;

    fn try_from(text: String) -> Result<Self, BadAddress> {
        text.parse()
    }
}

impl From<ServerAddress> for String {
    fn from(address: ServerAddress) -> Self {
        address.to_string()
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

/// The URL of a server's page. It ends with a slash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageAddress(String);

#[derive(Debug, Error)]
#[error(
    "a page's address is an http or https URL with no query, such as https://play.example.org/east/"
)]
pub struct BadPageAddress;

impl PageAddress {
    /// The page that this program runs in.
    #[cfg(target_family = "wasm")]
    pub fn this_page() -> Self {
        Self("./".into())
    }

    /// As a browser writes it in the `Origin` header.
    pub fn origin(&self) -> &str {
        self.0.match_indices('/').nth(2).map_or(&self.0, |(end, _)| &self.0[..end])
    }
}

impl FromStr for PageAddress {
    type Err = BadPageAddress;

    fn from_str(text: &str) -> Result<Self, BadPageAddress> {
        let url: url::Url = text.trim().parse().map_err(|_| BadPageAddress)?;
        let plain = format!("{}{}", url.origin().ascii_serialization(), url.path());
        let is_page = matches!(url.scheme(), "http" | "https") && plain == url.as_str();
        is_page.then(|| Self(format!("{}/", plain.trim_end_matches('/')))).ok_or(BadPageAddress)
    }
}

impl From<PageAddress> for String {
    fn from(address: PageAddress) -> Self {
        address.0
    }
}

impl fmt::Display for PageAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

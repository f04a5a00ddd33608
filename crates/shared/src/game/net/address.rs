use std::{
    fmt, io,
    net::{SocketAddr, ToSocketAddrs},
    str::FromStr,
};

use thiserror::Error;

pub const DEFAULT_PORT: u16 = 5750;

/// A host name or an IP address, and a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    host: String,
    port: u16,
}

#[derive(Debug, Error)]
#[error("An address is HOST or HOST:PORT, such as 127.0.0.1:5750.")]
pub struct BadAddress;

#[derive(Debug, Error)]
#[error("Cannot find the server {address}: {cause}.")]
pub struct NotFound {
    address: ServerAddress,
    cause: io::Error,
}

impl ServerAddress {
    /// Each of the host's addresses, in the order to try them. It blocks while it looks them up.
    pub fn resolve(&self) -> Result<Vec<SocketAddr>, NotFound> {
        let not_found = |cause| NotFound { address: self.clone(), cause };
        let mut found: Vec<_> =
            (self.host.as_str(), self.port).to_socket_addrs().map_err(not_found)?.collect();
        // Servers listen on IPv4 unless told otherwise.
        found.sort_by_key(SocketAddr::is_ipv6);
        found.dedup();
        if found.is_empty() {
            Err(not_found(io::Error::other("it has no address")))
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
            return Ok(Self { host: socket.ip().to_string(), port: socket.port() });
        }
        let (host, port) = text
            .split_once(':')
            .map_or((text, Ok(DEFAULT_PORT)), |(host, port)| (host, port.parse()));
        let is_name =
            !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
        let port = port.ok().filter(|_| is_name).ok_or(BadAddress)?;
        Ok(Self { host: host.to_lowercase(), port })
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

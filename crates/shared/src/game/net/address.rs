use std::{
    fmt, io,
    net::{SocketAddr, ToSocketAddrs},
    str::FromStr,
};

use super::DEFAULT_PORT;

/// A host name or an IP address, and a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    host: String,
    port: u16,
}

impl ServerAddress {
    /// Blocks while it looks the host up.
    pub fn resolve(&self) -> Result<SocketAddr, String> {
        let found = (self.host.as_str(), self.port).to_socket_addrs().and_then(|found| {
            // Servers listen on IPv4 unless told otherwise.
            found
                .min_by_key(SocketAddr::is_ipv6)
                .ok_or_else(|| io::Error::other("it has no address"))
        });
        found.map_err(|why| format!("Cannot find the server {self}: {why}."))
    }
}

impl FromStr for ServerAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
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
        let port = port
            .ok()
            .filter(|_| is_name)
            .ok_or("An address is HOST or HOST:PORT, such as 127.0.0.1:5750.")?;
        Ok(Self { host: host.to_lowercase(), port })
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

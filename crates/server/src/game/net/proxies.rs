//! The proxies in front of a page's port, and whom they speak for.

use std::{
    net::{IpAddr, SocketAddr},
    str::FromStr,
};

use ipnet::IpNet;
use thiserror::Error;

use crate::game::play::ban::AddressRange;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Proxies(Vec<IpNet>);

#[derive(Debug, Error)]
#[error("{0:?} is not an address or a network, such as 127.0.0.1 or 10.0.0.0/8")]
pub struct BadProxy(String);

impl Proxies {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address.to_canonical()))
    }

    pub fn overlap(&self, range: AddressRange) -> bool {
        self.0.iter().any(|&network| {
            range.covers(network.into()) || AddressRange::from(network).covers(range)
        })
    }

    /// `forwarded` are the entries of `X-Forwarded-For`. Each proxy appends whom it heard from, so they are believed
    /// from the last one back, for as long as the one who wrote it is a proxy.
    pub fn caller<'a>(
        &self,
        socket: SocketAddr,
        mut forwarded: impl DoubleEndedIterator<Item = &'a str>,
    ) -> SocketAddr {
        let mut caller = socket;
        while self.contains(caller.ip())
            && let Some(entry) = forwarded.next_back().map(str::trim)
            && let Ok(next) =
                entry.parse().or_else(|_| entry.parse().map(|ip| SocketAddr::new(ip, 0)))
        {
            caller = next;
        }
        caller
    }
}

/// A list with commas, which may be written as TOML writes one.
impl FromStr for Proxies {
    type Err = BadProxy;

    fn from_str(text: &str) -> Result<Self, BadProxy> {
        let parse = |entry: &str| {
            let network = entry.parse().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from));
            network.map_err(|_| BadProxy(entry.into()))
        };
        let entries = text.split(',').map(|entry| entry.trim_matches([' ', '"', '[', ']']));
        entries.filter(|entry| !entry.is_empty()).map(parse).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_proxy_wrote_is_believed() {
        let proxies: Proxies = r#"["10.0.0.0/8", "::1"]"#.parse().unwrap();
        for (socket, forwarded, caller) in [
            ("192.0.2.1:9", "198.51.100.7", "192.0.2.1"),
            ("10.0.0.1:9", "198.51.100.7", "198.51.100.7"),
            ("10.0.0.1:9", "127.0.0.1, 198.51.100.7", "198.51.100.7"),
            ("[::1]:9", "203.0.113.5, 198.51.100.7:4711, 10.0.0.2", "198.51.100.7"),
            ("[::ffff:10.0.0.1]:9", "2001:db8::1", "2001:db8::1"),
            ("10.0.0.1:9", "198.51.100.7, unknown", "10.0.0.1"),
        ] {
            let found = proxies.caller(socket.parse().unwrap(), forwarded.split(','));
            assert_eq!(found.ip().to_string(), caller, "{forwarded} from {socket}");
        }
    }
}

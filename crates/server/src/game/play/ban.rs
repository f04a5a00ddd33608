//! An operator's bar on a character, or on some addresses.

use std::{fmt, net::IpAddr, str::FromStr, time::Duration};

use farstep_shared::game::{chat::Speech, duration, language::tr};
use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use thiserror::Error;

/// Like a cooldown, it is kept as the time left, so that no two clocks need agree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ban {
    pub reason: Option<Speech>,
    /// `None` until it is lifted.
    pub left: Option<Duration>,
}

impl Ban {
    /// `None` if it has ended by then.
    #[must_use]
    pub fn after(self, time: Duration) -> Option<Self> {
        match self.left {
            Some(left) => (left > time).then(|| Self { left: Some(left - time), ..self }),
            None => Some(self),
        }
    }
}

/// It ends a sentence such as "You are banned from this server".
impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.left {
            Some(left) => write!(f, " {}", tr!("ban-for", time = duration::words(left)))?,
            None if self.reason.is_some() => write!(f, " {}", tr!("ban-indefinite"))?,
            None => f.write_str(".")?,
        }
        self.reason.iter().try_for_each(|reason| write!(f, " {}", tr!("ban-reason", reason)))
    }
}

/// One address, or all that begin with the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AddressRange(IpNet);

#[derive(Debug, Error)]
pub enum BadRange {
    #[error(
        "it is not an IP address; write one like 203.0.113.7, 203.0.113.0/24 or 2001:db8::/48, with no port"
    )]
    Address,
    #[error("what follows the / must be a number of bits, up to {0}")]
    Bits(u8),
}

impl AddressRange {
    /// Every range that has this address, from the narrowest.
    pub fn around(address: IpAddr) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(IpNet::from(address.to_canonical())), IpNet::supernet).map(Self)
    }

    /// Whether it is more than one small network.
    pub fn is_wide(self) -> bool {
        self.0.prefix_len() < if self.0.addr().is_ipv4() { 24 } else { 48 }
    }

    pub fn is_loopback(self) -> bool {
        self.0.addr().is_loopback() || self.0.contains(&IpAddr::V6(std::net::Ipv6Addr::LOCALHOST))
    }

    pub fn covers(self, other: Self) -> bool {
        self.0.contains(&other.0)
    }
}

impl From<IpNet> for AddressRange {
    fn from(network: IpNet) -> Self {
        Self(network.trunc())
    }
}

/// The address of one subscriber, who has a whole /64 of IPv6.
impl From<IpAddr> for AddressRange {
    fn from(address: IpAddr) -> Self {
        let mut ranges = Self::around(address);
        ranges.find(|it| it.0.prefix_len() <= 64).unwrap_or(Self(address.into()))
    }
}

impl FromStr for AddressRange {
    type Err = BadRange;

    /// One IPv6 subscriber has a whole /64, so that is what an address alone stands for.
    fn from_str(text: &str) -> Result<Self, BadRange> {
        let (address, bits) =
            text.split_once('/').map_or((text, None), |(it, bits)| (it, Some(bits)));
        let written: IpAddr =
            address.trim_matches(['[', ']']).parse().map_err(|_| BadRange::Address)?;
        let address = written.to_canonical();
        let [longest, kept] = [written, address].map(|it| IpNet::from(it).max_prefix_len());
        let bits = match bits {
            Some(bits) => bits.parse::<u8>().ok().and_then(|bits| bits.checked_sub(longest - kept)),
            None => Some(kept.min(64)),
        };
        let range = bits.and_then(|bits| IpNet::new(address, bits).ok());
        range.map(|range| Self(range.trunc())).ok_or(BadRange::Bits(longest))
    }
}

impl fmt::Display for AddressRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_read_as_its_first_address() {
        for (text, range) in [
            ("10.1.2.3", "10.1.2.3/32"),
            ("10.1.2.3/8", "10.0.0.0/8"),
            ("::ffff:10.1.2.3", "10.1.2.3/32"),
            ("::ffff:10.1.2.3/120", "10.1.2.0/24"),
            ("[2001:db8::7]", "2001:db8::/64"),
            ("2001:db8::7/128", "2001:db8::7/128"),
        ] {
            assert_eq!(text.parse::<AddressRange>().unwrap().to_string(), range);
        }
        for text in ["", "ada", "10.1.2", "10.1.2.3:5750", "10.1.2.3/33", "10.1.2.3/", "::/129"] {
            assert!(text.parse::<AddressRange>().is_err(), "{text}");
        }
    }
}

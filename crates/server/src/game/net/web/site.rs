//! What the requests at a page's port share.

use std::{net::SocketAddr, sync::Arc, time::SystemTime};

use farstep_shared::game::{address::ServerAddress, content::SharedContent, secret::Digest};
use serde_json::{Value, json};

use super::origins::Origins;
use crate::game::net::{proxies::Proxies, reception::Reception, short_lived::ShortLived};

pub(super) struct Site {
    pub offer: WebTransportOffer,
    pub key: Digest,
    pub content: SharedContent,
    pub origins: Origins,
    pub proxies: Proxies,
    pub reception: Reception,
}

/// How a page reaches the game's port.
pub(super) struct WebTransportOffer {
    pub bound: SocketAddr,
    pub advertised: Option<ServerAddress>,
    pub certificates: Option<Arc<ShortLived>>,
}

impl WebTransportOffer {
    /// With no `host`, a page uses its own. A local one is told the address, since `localhost` may lead to another.
    pub fn describe(&self, is_local: bool) -> Value {
        let local = (is_local && self.bound.ip().is_loopback()).then(|| self.bound.into());
        let address = self.advertised.clone().or(local);
        let hashes = self.certificates.iter().flat_map(|it| it.hashes(SystemTime::now()));
        json!({
            "host": address.as_ref().map(ServerAddress::host),
            "port": address.as_ref().map_or(self.bound.port(), ServerAddress::port),
            "hashes": hashes.map(|hash| hash.to_string()).collect::<Vec<_>>(),
        })
    }
}

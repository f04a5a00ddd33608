//! Which pages may use this server: its own, and those of its realm's other worlds.

use std::sync::{Arc, PoisonError, RwLock};

use bevy::prelude::*;
use farstep_shared::game::address::PageAddress;
use url::{Host, Url};

/// An origin, with every name for loopback as one.
#[derive(Clone, PartialEq)]
struct Origin {
    is_secure: bool,
    /// `None` for loopback.
    host: Option<Host>,
    port: u16,
}

impl Origin {
    fn parse(text: &str) -> Option<Self> {
        Self::of(&text.parse().ok()?)
    }

    fn of(url: &Url) -> Option<Self> {
        let is_loopback = match url.host()? {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        };
        let host = url.host().filter(|_| !is_loopback).map(|host| host.to_owned());
        Some(Self { is_secure: url.scheme() == "https", host, port: url.port_or_known_default()? })
    }
}

/// Whether a `Host` header names this machine.
pub(super) fn is_local(host: &str) -> bool {
    Origin::parse(&format!("http://{host}")).is_some_and(|it| it.host.is_none())
}

pub(super) fn is_local_page(page: &PageAddress) -> bool {
    Origin::parse(page.origin()).is_some_and(|it| it.host.is_none())
}

#[derive(Resource, Clone)]
pub struct Origins {
    own: Option<Origin>,
    realm: Arc<RwLock<Vec<Origin>>>,
    port: u16,
    /// With no certificate to prove a name, any site could point its own at loopback.
    is_loopback_only: bool,
}

impl Origins {
    pub(super) fn new(own: Option<&PageAddress>, port: u16, is_loopback_only: bool) -> Self {
        let own = own.and_then(|it| Origin::parse(it.origin()));
        Self { own, realm: default(), port, is_loopback_only }
    }

    pub fn set_realm<'a>(&self, pages: impl Iterator<Item = &'a PageAddress>) {
        let origins = pages.filter_map(|it| Origin::parse(it.origin())).collect();
        *self.realm.write().unwrap_or_else(PoisonError::into_inner) = origins;
    }

    /// For a request to the page's port, with its `Host` header.
    pub(super) fn may_request(&self, origin: &str, host: &str) -> bool {
        let scheme = origin.split(':').next().unwrap_or_default();
        self.allows(origin, Origin::parse(&format!("{scheme}://{host}")))
    }

    /// For a WebTransport session at this URL.
    pub(super) fn may_call(&self, origin: &str, url: &Url) -> bool {
        self.allows(origin, Origin::of(url).map(|it| Origin { port: self.port, ..it }))
    }

    fn allows(&self, origin: &str, asked: Option<Origin>) -> bool {
        let Some(origin) = Origin::parse(origin) else { return false };
        let is_same = asked.is_some_and(|it| (&it.host, it.port) == (&origin.host, origin.port));
        is_same && (origin.host.is_none() || !self.is_loopback_only)
            || self.own.as_ref() == Some(&origin)
            || self.realm.read().unwrap_or_else(PoisonError::into_inner).contains(&origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pages_of_this_server_and_its_realm_are_let_in() {
        let origins =
            Origins::new(Some(&"https://play.example/east".parse().unwrap()), 8443, false);
        origins.set_realm([&"https://west.example".parse().unwrap()].into_iter());
        let game = "https://192.0.2.1:5750/page".parse().unwrap();
        for (origin, is_allowed) in [
            ("https://play.example", true),
            ("https://west.example", true),
            ("https://192.0.2.1:8443", true),
            ("https://192.0.2.1:8444", false),
            ("http://play.example", false),
            ("https://play.example.evil.example", false),
            ("null", false),
            ("", false),
        ] {
            assert_eq!(origins.may_request(origin, "192.0.2.1:8443"), is_allowed, "{origin}");
            assert_eq!(origins.may_call(origin, &game), is_allowed, "{origin}");
        }
    }

    #[test]
    fn a_name_that_is_pointed_at_loopback_is_no_page_of_ours() {
        let origins = Origins::new(None, 8080, true);
        assert!(origins.may_request("http://localhost:8080", "localhost:8080"));
        assert!(
            origins.may_call("http://localhost:8080", &"https://127.0.0.1:5750".parse().unwrap())
        );
        assert!(!origins.may_request("http://evil.example:8080", "evil.example:8080"));
        assert!(!origins.may_request("http://localhost:3000", "localhost:8080"));
    }
}

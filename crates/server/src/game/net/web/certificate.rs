//! The page's certificate, which is apart from the key that players pin.

use std::{
    io,
    path::Path,
    sync::{Arc, PoisonError, RwLock},
    time::SystemTime,
};

use bevy::prelude::*;
use farstep_shared::game::{net::quic, secret};
use rustls::{
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use tokio_rustls::TlsAcceptor;
use x509_cert::{Certificate, der::Decode, time::Time};

use crate::game::net::{
    identity::{self, IdentityError, Section},
    tls_files::TlsFiles,
};

/// Holds a self-signed certificate and its key. A browser remembers an exception for one certificate, so it is kept.
const OWN_FILE: &str = "web.pem";

#[derive(Resource, Clone, Debug)]
pub struct PageCertificate(Arc<RwLock<Arc<CertifiedKey>>>);

impl PageCertificate {
    /// `None` if the operator has given none.
    pub fn operators(files: &TlsFiles) -> Result<Option<Self>, IdentityError> {
        let certified = identity::read(files, Section::Web)?;
        if let Some(end) = certified.as_deref().and_then(expiry)
            && end.to_system_time() < SystemTime::now()
        {
            warn!(%end, "web.certificate has expired, so browsers will refuse the page. Renew it, and `reload`");
        }
        Ok(certified.map(|it| Self(Arc::new(it.into()))))
    }

    pub(super) fn self_signed(data: &Path) -> Result<Self, IdentityError> {
        let path = data.join(OWN_FILE);
        let sign = || {
            let made =
                rcgen::generate_simple_self_signed(["farstep".into()]).map_err(io::Error::other)?;
            secret::write_private_once(&path, &(made.cert.pem() + &made.key_pair.serialize_pem()))
        };
        if !path.exists() {
            sign().map_err(|why| identity::unusable(&path, why))?;
        }
        warn!(
            "the page's certificate is self-signed, so each browser will warn that the connection is not private, \
             and its player must choose to go on. In a realm, a browser cannot cross to a world whose warning it has \
             not passed. To spare them that, set web.certificate and web.key, or web.proxies"
        );
        let files = TlsFiles { certificate: Some(path.clone()), key: Some(path) };
        Self::operators(&files)?.ok_or(IdentityError::NoCertificate(Section::Web))
    }

    /// Connections from now on are shown the other.
    pub fn renew(&self, other: &Self) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = other.current();
    }

    fn current(&self) -> Arc<CertifiedKey> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn acceptor(self) -> TlsAcceptor {
        let mut tls = rustls::ServerConfig::builder_with_provider(quic::crypto())
            .with_safe_default_protocol_versions()
            .expect("ring has ciphers for the default versions")
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(self));
        tls.alpn_protocols = vec![b"http/1.1".into()];
        Arc::new(tls).into()
    }
}

fn expiry(certified: &CertifiedKey) -> Option<Time> {
    Some(Certificate::from_der(certified.cert.first()?).ok()?.tbs_certificate.validity.not_after)
}

impl ResolvesServerCert for PageCertificate {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(self.current())
    }
}

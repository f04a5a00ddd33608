//! The server's TLS key. Clients pin it, so it must outlive every restart.

use std::{
    error::Error,
    fs, io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use farstep_shared::game::{
    net::{pin::fingerprint, quic},
    secret::{self, Digest},
};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};

pub use super::tls_files::{KEY_FILE, TlsFiles};

/// Holds the fingerprint of the key that the folder's players have pinned.
pub const RECORD_FILE: &str = "fingerprint";

#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    #[error("tls.certificate and tls.key must be set together")]
    HalfSet,
    #[error("cannot use the TLS file {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: Box<dyn Error + Send + Sync> },
    #[error("tls.certificate holds no certificate")]
    NoCertificate,
    #[error("cannot use the TLS certificate and key: {0}")]
    Mismatch(#[from] rustls::Error),
    #[error(
        "{} is missing, and this folder's players have pinned its key. Copy it from the folder `backups`, or set \
         tls.key again if the folder used that. To start with a new key on purpose, delete {}; every \
         player must then start once with --trust",
        .0.join(KEY_FILE).display(), .0.join(RECORD_FILE).display()
    )]
    KeyLost(PathBuf),
}

pub struct Identity {
    pub tls: rustls::ServerConfig,
    pub fingerprint: Digest,
}

impl Identity {
    /// The operator's certificate if there is one; otherwise the key in the data folder, which is made
    /// on first start.
    pub fn load(data: &Path, files: &TlsFiles) -> Result<Self, IdentityError> {
        let identity = match Self::operators(files)? {
            Some(identity) => identity,
            None => {
                let path = data.join(KEY_FILE);
                if matches!(path.try_exists(), Ok(false)) && data.join(RECORD_FILE).exists() {
                    return Err(IdentityError::KeyLost(data.into()));
                }
                let (chain, key) = self_signed(&path).map_err(|why| unusable(&path, why))?;
                Self::new(chain, key)?
            }
        };
        record(&data.join(RECORD_FILE), identity.fingerprint);
        Ok(identity)
    }

    /// `None` if the operator has given no certificate. It writes nothing.
    pub fn operators(files: &TlsFiles) -> Result<Option<Self>, IdentityError> {
        let (certificate, key) = match (&files.certificate, &files.key) {
            (Some(certificate), Some(key)) => (certificate, key),
            (None, None) => return Ok(None),
            _ => return Err(IdentityError::HalfSet),
        };
        let chain = CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect);
        let chain = chain.map_err(|why| unusable(certificate, why))?;
        Self::new(chain, PrivateKeyDer::from_pem_file(key).map_err(|why| unusable(key, why))?)
            .map(Some)
    }

    fn new(
        chain: Vec<CertificateDer<'static>>,
        key: PrivateKeyDer<'static>,
    ) -> Result<Self, IdentityError> {
        let fingerprint =
            chain.first().and_then(fingerprint).ok_or(IdentityError::NoCertificate)?;
        let mut tls = rustls::ServerConfig::builder_with_provider(quic::crypto())
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .with_no_client_auth()
            .with_single_cert(chain, key)?;
        tls.alpn_protocols = vec![quic::ALPN.into()];
        Ok(Self { tls, fingerprint })
    }
}

/// A failure is logged, since it is no reason to keep players out.
fn record(path: &Path, fingerprint: Digest) {
    let before = fs::read_to_string(path).ok().and_then(|text| text.parse::<Digest>().ok());
    if before == Some(fingerprint) {
        return;
    }
    if let Some(before) = before {
        warn!(%before, "the server's key has changed, so each player must start once with --trust");
    }
    if let Err(cause) = secret::write_private(path, &format!("{fingerprint}\n")) {
        warn!(%cause, "cannot record the key's fingerprint");
    }
}

fn self_signed(path: &Path) -> io::Result<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)> {
    if !path.try_exists()? {
        let key = rcgen::KeyPair::generate().map_err(io::Error::other)?;
        secret::write_private_once(path, &key.serialize_pem())?;
    }
    let key = rcgen::KeyPair::from_pem(&fs::read_to_string(path)?).map_err(io::Error::other)?;
    let certificate = rcgen::CertificateParams::new(["farstep".to_owned()])
        .and_then(|parameters| parameters.self_signed(&key))
        .map_err(io::Error::other)?;
    Ok((vec![certificate.der().clone()], PrivateKeyDer::Pkcs8(key.serialize_der().into())))
}

fn unusable(path: &Path, cause: impl Error + Send + Sync + 'static) -> IdentityError {
    IdentityError::Unusable { path: path.into(), cause: cause.into() }
}

//! The server's TLS key. Clients pin it, so it must outlive every restart.

use std::{
    error::Error,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use bevy::prelude::*;
use farstep_shared::game::{
    net::{pin::fingerprint, quic},
    secret::{self, Digest},
};
use rustls::{
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::ResolvesServerCert,
    sign::{CertifiedKey, SingleCertAndKey},
};

use super::short_lived::ShortLived;
pub use super::tls_files::{KEY_FILE, TlsFiles};

/// Holds the fingerprint of the key that the folder's players have pinned.
pub const RECORD_FILE: &str = "fingerprint";

#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    #[error("{0}.certificate and {0}.key must be set together")]
    HalfSet(Section),
    #[error("cannot use the TLS file {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: Box<dyn Error + Send + Sync> },
    #[error(
        "{0}.certificate holds no certificate that can be used. It takes X.509 version 3, as PEM"
    )]
    NoCertificate(Section),
    #[error("{0}.key holds no private key that can be used. It takes PEM, with no passphrase")]
    NoKey(Section),
    #[error("{0}.key is not the key of {0}.certificate")]
    Mismatch(Section),
    #[error("cannot use the TLS certificate and key: {0}")]
    Tls(#[from] rustls::Error),
    #[error(
        "{} is missing, and this folder's players have pinned its key. Copy it from the folder `backups`, or set \
         tls.key again if the folder used that. To start with a new key on purpose, delete {}; every \
         player must then start once with --trust",
        .0.join(KEY_FILE).display(), .0.join(RECORD_FILE).display()
    )]
    KeyLost(PathBuf),
}

/// Where in the settings a certificate is named.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Section {
    #[error("tls")]
    Tls,
    #[error("web")]
    Web,
}

pub struct Identity {
    pub tls: rustls::ServerConfig,
    pub fingerprint: Digest,
    /// `None` with the operator's certificate.
    pub short_lived: Option<Arc<ShortLived>>,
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
                let key = own_key(&path).map_err(|why| unusable(&path, why))?;
                let certificates = Arc::new(ShortLived::new(key)?);
                let identity = Self::new(certificates.at(SystemTime::now()), certificates.clone())?;
                Self { short_lived: Some(certificates), ..identity }
            }
        };
        record(&data.join(RECORD_FILE), identity.fingerprint);
        Ok(identity)
    }

    /// `None` if the operator has given no certificate. It writes nothing.
    pub fn operators(files: &TlsFiles) -> Result<Option<Self>, IdentityError> {
        let new = |it: Arc<CertifiedKey>| {
            Self::new(Some(it.clone()), Arc::new(SingleCertAndKey::from(it)))
        };
        read(files, Section::Tls)?.map(new).transpose()
    }

    fn new(
        current: Option<Arc<CertifiedKey>>,
        certificates: Arc<dyn ResolvesServerCert>,
    ) -> Result<Self, IdentityError> {
        let fingerprint = current.and_then(|it| fingerprint(it.cert.first()?));
        let fingerprint = fingerprint.ok_or(IdentityError::NoCertificate(Section::Tls))?;
        let mut tls = rustls::ServerConfig::builder_with_provider(quic::crypto())
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .with_no_client_auth()
            .with_cert_resolver(certificates);
        tls.alpn_protocols = vec![quic::ALPN.into()];
        Ok(Self { tls, fingerprint, short_lived: None })
    }
}

/// `None` if neither file is named.
pub fn read(
    files: &TlsFiles,
    section: Section,
) -> Result<Option<Arc<CertifiedKey>>, IdentityError> {
    let (certificate, key) = match (&files.certificate, &files.key) {
        (Some(certificate), Some(key)) => (certificate, key),
        (None, None) => return Ok(None),
        _ => return Err(IdentityError::HalfSet(section)),
    };
    let chain = CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect);
    let chain: Vec<_> = chain.map_err(|why| unusable(certificate, why))?;
    let key = PrivateKeyDer::from_pem_file(key).map_err(|why| match why {
        rustls::pki_types::pem::Error::NoItemsFound => IdentityError::NoKey(section),
        why => unusable(key, why),
    })?;
    if chain.first().and_then(fingerprint).is_none() {
        return Err(IdentityError::NoCertificate(section));
    }
    match CertifiedKey::from_der(chain, key, &quic::crypto()) {
        Err(rustls::Error::InconsistentKeys(_)) => Err(IdentityError::Mismatch(section)),
        certified => Ok(Some(certified?.into())),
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

fn own_key(path: &Path) -> io::Result<rcgen::KeyPair> {
    if !path.try_exists()? {
        let key = rcgen::KeyPair::generate().map_err(io::Error::other)?;
        secret::write_private_once(path, &key.serialize_pem())?;
    }
    rcgen::KeyPair::from_pem(&fs::read_to_string(path)?).map_err(io::Error::other)
}

pub(super) fn unusable(path: &Path, cause: impl Error + Send + Sync + 'static) -> IdentityError {
    IdentityError::Unusable { path: path.into(), cause: cause.into() }
}

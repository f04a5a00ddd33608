//! The server's TLS key. Clients pin it, so it must outlive every restart.

use std::{fmt::Display, fs, io, path::Path};

use farstep_shared::game::{
    net::{pin::fingerprint, quic},
    secret::{self, Digest},
};
use wtransport::tls::rustls::{
    self,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

use crate::game::settings::Settings;

const KEY_FILE: &str = "server.key";

pub struct Identity {
    pub tls: rustls::ServerConfig,
    pub fingerprint: Digest,
}

impl Identity {
    /// The operator's certificate if the settings name one; otherwise the key in the data folder,
    /// which is made on first start.
    pub fn load(data: &Path, settings: &Settings) -> Result<Self, String> {
        let (chain, key) = match (&settings.tls_certificate, &settings.tls_key) {
            (Some(certificate), Some(key)) => (
                CertificateDer::pem_file_iter(certificate)
                    .and_then(Iterator::collect)
                    .map_err(|why| unusable(certificate, why))?,
                PrivateKeyDer::from_pem_file(key).map_err(|why| unusable(key, why))?,
            ),
            (None, None) => {
                let path = data.join(KEY_FILE);
                self_signed(&path).map_err(|why| unusable(&path, why))?
            }
            _ => return Err("tls.certificate and tls.key must be set together".into()),
        };
        let fingerprint =
            chain.first().and_then(fingerprint).ok_or("tls.certificate holds no certificate")?;

        let mut tls = rustls::ServerConfig::builder_with_provider(quic::crypto())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|why| format!("cannot use the TLS certificate and key: {why}"))?;
        tls.alpn_protocols = vec![wtransport::tls::WEBTRANSPORT_ALPN.to_vec()];
        Ok(Self { tls, fingerprint })
    }
}

fn self_signed(path: &Path) -> io::Result<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)> {
    if !path.try_exists()? {
        secret::write_private(
            path,
            &rcgen::KeyPair::generate().map_err(io::Error::other)?.serialize_pem(),
        )?;
    }
    let key = rcgen::KeyPair::from_pem(&fs::read_to_string(path)?).map_err(io::Error::other)?;
    let certificate = rcgen::CertificateParams::new(["farstep".to_owned()])
        .and_then(|parameters| parameters.self_signed(&key))
        .map_err(io::Error::other)?;
    Ok((vec![certificate.der().clone()], PrivateKeyDer::Pkcs8(key.serialize_der().into())))
}

fn unusable(path: &Path, why: impl Display) -> String {
    format!("cannot use the TLS file {}: {why}", path.display())
}

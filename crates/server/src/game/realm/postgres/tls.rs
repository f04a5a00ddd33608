//! Checks the database's certificate, as PostgreSQL's own clients would.
//!
//! rustls does that for a certificate such as the web has. Those that PostgreSQL's manual makes are their
//! own issuers, or of X.509 version 1, and name their host in the subject alone; see [`legacy`].

mod distrust;
mod legacy;

use std::{io, path::Path, sync::Arc};

use farstep_shared::game::net::quic;
use rustls::{
    DigitallySignedStruct, OtherError, RootCertStore, SignatureScheme,
    client::{
        self,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use tokio_postgres_rustls::MakeRustlsConnect;

use distrust::Distrust;
use legacy::Legacy;

#[derive(Debug)]
pub enum VerifyMode {
    /// The connection is encrypted, to whoever answers.
    None,
    Issuer(Roots),
    IssuerAndName(Roots),
}

/// The issuers that are trusted.
#[derive(Debug)]
pub struct Roots {
    store: RootCertStore,
    /// The issuers that the operator has named. The system's vouch only for what rustls accepts.
    own: Vec<CertificateDer<'static>>,
}

impl Roots {
    pub fn of_system() -> Self {
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        Self { store, own: Vec::new() }
    }

    pub fn of_file(file: &Path) -> io::Result<Self> {
        let own: Vec<_> = CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .map_err(io::Error::other)?;
        let mut store = RootCertStore::empty();
        match store.add_parsable_certificates(own.iter().cloned()) {
            (0, _) => Err(io::Error::other("it has no certificate in PEM form")),
            _ => Ok(Self { store, own }),
        }
    }
}

pub fn connector(verify_mode: VerifyMode) -> Result<MakeRustlsConnect, rustls::Error> {
    let algorithms = quic::crypto().signature_verification_algorithms;
    let config = rustls::ClientConfig::builder_with_provider(quic::crypto())
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Verifier { verify_mode, algorithms }))
        .with_no_client_auth();
    Ok(MakeRustlsConnect::new(config))
}

#[derive(Debug)]
struct Verifier {
    verify_mode: VerifyMode,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    fn check_issuer(
        &self,
        (certificate, chain): (&CertificateDer, &[CertificateDer]),
        roots: &Roots,
        now: UnixTime,
    ) -> Result<(), Distrust> {
        let algorithms = self.algorithms.all;
        match (ParsedCertificate::try_from(certificate), Legacy::parse(certificate)) {
            (_, Ok(legacy)) if roots.own.contains(certificate) => legacy.check_dates(now),
            (_, Ok(legacy)) if legacy.is_version_1() => {
                legacy.check_chain(chain, &roots.own, algorithms, now)
            }
            (_, Ok(legacy)) if legacy.is_self_signed(algorithms) && legacy.may_sign(0) => {
                Err(Distrust::UnknownIssuer)
            }
            (parsed, _) => Ok(client::verify_server_cert_signed_by_trust_anchor(
                &parsed?,
                &roots.store,
                chain,
                now,
                algorithms,
            )?),
        }
    }
}

fn check_name(certificate: &CertificateDer, name: &ServerName) -> Result<(), Distrust> {
    let parsed = ParsedCertificate::try_from(certificate);
    let is_for_it = parsed.is_ok_and(|it| client::verify_server_name(&it, name).is_ok())
        || Legacy::parse(certificate).is_ok_and(|it| it.has_common_name(name));
    is_for_it.then_some(()).ok_or_else(|| Distrust::OtherName(name.to_str().into()))
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let verdict = match &self.verify_mode {
            VerifyMode::None => Ok(()),
            VerifyMode::Issuer(roots) => self.check_issuer((certificate, chain), roots, now),
            VerifyMode::IssuerAndName(roots) => self
                .check_issuer((certificate, chain), roots, now)
                .and_then(|()| check_name(certificate, name)),
        };
        verdict.map_err(|why| rustls::Error::Other(OtherError(Arc::new(why))))?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        match Legacy::parse(certificate).ok().filter(Legacy::is_version_1) {
            Some(legacy) => legacy.check_tls12_signature(message, signature, &self.algorithms),
            None => {
                crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
            }
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.algorithms;
        match Legacy::parse(certificate).ok().filter(Legacy::is_version_1) {
            Some(legacy) => {
                let key = legacy.public_key()?;
                crypto::verify_tls13_signature_with_raw_key(message, &key, signature, algorithms)
            }
            None => crypto::verify_tls13_signature(message, certificate, signature, algorithms),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

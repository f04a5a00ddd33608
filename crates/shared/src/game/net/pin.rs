//! How a client knows a server: by its key alone.

use std::{
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::{Arc, OnceLock},
};

use wtransport::{
    ClientConfig,
    tls::rustls::{
        self, DigitallySignedStruct, SignatureScheme,
        client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        crypto::WebPkiSupportedAlgorithms,
        pki_types::{CertificateDer, ServerName, UnixTime},
        server::ParsedCertificate,
    },
};

use super::quic;
use crate::game::secret::Digest;

/// The digest of a certificate's public key. It survives a renewal that keeps the key.
pub fn fingerprint(certificate: &CertificateDer) -> Option<Digest> {
    Some(Digest::of(&ParsedCertificate::try_from(certificate).ok()?.subject_public_key_info()))
}

/// Accepts the pinned key or, with none pinned, any. Names and dates mean nothing here: the key is
/// the server's identity, and the handshake's signature proves that the server holds it.
#[derive(Debug)]
pub struct Pin {
    accepted: Option<Digest>,
    presented: OnceLock<Digest>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Pin {
    pub fn new(accepted: Option<Digest>) -> Arc<Self> {
        Arc::new(Self {
            accepted,
            presented: OnceLock::new(),
            algorithms: quic::crypto().signature_verification_algorithms,
        })
    }

    pub fn client_config(
        self: &Arc<Self>,
        server: SocketAddr,
    ) -> Result<ClientConfig, rustls::Error> {
        let mut tls = rustls::ClientConfig::builder_with_provider(quic::crypto())
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .dangerous()
            .with_custom_certificate_verifier(self.clone())
            .with_no_client_auth();
        tls.alpn_protocols = vec![wtransport::tls::WEBTRANSPORT_ALPN.to_vec()];
        let local = match server.ip() {
            loopback if loopback.is_loopback() => loopback,
            remote if remote.is_ipv4() => Ipv4Addr::UNSPECIFIED.into(),
            _ => Ipv6Addr::UNSPECIFIED.into(),
        };
        let builder = ClientConfig::builder().with_bind_address(SocketAddr::new(local, 0));
        Ok(builder.with_custom_tls_and_transport(tls, quic::config()).build())
    }

    /// The key that the server showed, whether or not it was accepted.
    pub fn presented(&self) -> Option<Digest> {
        self.presented.get().copied()
    }

    pub fn allows(&self, fingerprint: Digest) -> bool {
        self.accepted.is_none_or(|accepted| accepted == fingerprint)
    }
}

impl ServerCertVerifier for Pin {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let presented = fingerprint(certificate).ok_or(rustls::CertificateError::BadEncoding)?;
        let first = *self.presented.get_or_init(|| presented) == presented;
        let verified = (first && self.allows(presented)).then(ServerCertVerified::assertion);
        verified.ok_or(rustls::CertificateError::ApplicationVerificationFailure.into())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        rustls::crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        rustls::crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

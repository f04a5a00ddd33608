//! How a client knows a server: by its key alone.

use std::sync::{Arc, OnceLock};

use quinn::{ClientConfig, Side, crypto::rustls::QuicClientConfig};
use rustls::{
    DigitallySignedStruct, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::WebPkiSupportedAlgorithms,
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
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
pub(super) struct Pin {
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

    pub fn client_config(self: &Arc<Self>) -> Option<ClientConfig> {
        let mut tls = rustls::ClientConfig::builder_with_provider(quic::crypto())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .ok()?
            .dangerous()
            .with_custom_certificate_verifier(self.clone())
            .with_no_client_auth();
        tls.alpn_protocols = vec![quic::ALPN.into()];
        let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).ok()?));
        config.transport_config(quic::config(Side::Client).into());
        Some(config)
    }

    /// The key that the server showed, if it was not accepted.
    pub fn refused(&self) -> Option<Digest> {
        self.presented.get().copied().filter(|&presented| !self.allows(presented))
    }

    fn allows(&self, fingerprint: Digest) -> bool {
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

//! What OpenSSL accepts in a certificate and rustls does not: version 1, and a host's name in the subject.

use rustls::{
    CertificateError, DigitallySignedStruct,
    client::danger::HandshakeSignatureValid,
    crypto::WebPkiSupportedAlgorithms,
    pki_types::{
        CertificateDer, ServerName, SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer,
        UnixTime,
    },
};
use x509_cert::{
    Certificate, Version,
    der::{
        Decode, Encode, EncodeValue,
        oid::{AssociatedOid, db::rfc4519::COMMON_NAME},
    },
    ext::pkix::{BasicConstraints, KeyUsage, NameConstraints, SubjectAltName, name::GeneralName},
    spki::AlgorithmIdentifierOwned,
    time::Validity,
};

use super::distrust::Distrust;

/// How many issuers may stand between a certificate and its root.
const LONGEST_CHAIN: u8 = 4;

type Algorithms<'a> = &'a [&'a dyn SignatureVerificationAlgorithm];

pub struct Legacy(Certificate);

impl Legacy {
    pub fn parse(certificate: &CertificateDer) -> Result<Self, rustls::Error> {
        Ok(Self(Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)?))
    }

    pub fn is_version_1(&self) -> bool {
        let body = &self.0.tbs_certificate;
        body.version == Version::V1 && body.extensions.is_none()
    }

    pub fn is_self_signed(&self, algorithms: Algorithms) -> bool {
        self.has_signed(self, algorithms)
    }

    pub fn public_key(&self) -> Result<SubjectPublicKeyInfoDer<'static>, rustls::Error> {
        let key = self.0.tbs_certificate.subject_public_key_info.to_der();
        Ok(key.map_err(|_| CertificateError::BadEncoding)?.into())
    }

    pub fn check_dates(&self, now: UnixTime) -> Result<(), Distrust> {
        let Validity { not_before, not_after } = self.0.tbs_certificate.validity;
        let [first, last] = [not_before, not_after].map(|time| time.to_unix_duration().as_secs());
        (first..=last).contains(&now.as_secs()).then_some(()).ok_or(Distrust::OutOfDate)
    }

    /// Follows its issuers, through those that the server has `sent`, to one of the `roots`.
    pub fn check_chain(
        &self,
        sent: &[CertificateDer],
        roots: &[CertificateDer],
        algorithms: Algorithms,
        now: UnixTime,
    ) -> Result<(), Distrust> {
        let [sent, roots] =
            [sent, roots].map(|all| all.iter().flat_map(Self::parse).collect::<Vec<_>>());
        let mut link = self;
        for below in 0..=LONGEST_CHAIN {
            link.check_dates(now)?;
            let mut fit_roots = roots.iter().filter(|it| it.is_version_1() || it.may_sign(below));
            if let Some(root) = fit_roots.find(|it| it.has_signed(link, algorithms)) {
                return root.check_dates(now);
            }
            let issuer =
                sent.iter().find(|it| it.may_sign(below) && it.has_signed(link, algorithms));
            link = issuer.ok_or(Distrust::UnknownIssuer)?;
        }
        Err(Distrust::UnknownIssuer)
    }

    /// Whether it is an issuer's, and may have so many issuers below it. One with a limit that is not
    /// checked here may sign nothing.
    pub fn may_sign(&self, below: u8) -> bool {
        let body = &self.0.tbs_certificate;
        let is_issuer = matches!(body.get::<BasicConstraints>(), Ok(Some((_, it)))
            if it.ca && it.path_len_constraint.is_none_or(|most| below <= most));
        let is_for_signing = body
            .get::<KeyUsage>()
            .is_ok_and(|usage| usage.is_none_or(|(_, usage)| usage.key_cert_sign()));
        let is_understood = body.extensions.iter().flatten().all(|it| {
            [BasicConstraints::OID, KeyUsage::OID].contains(&it.extn_id)
                || !(it.critical || it.extn_id == NameConstraints::OID)
        });
        is_issuer && is_for_signing && is_understood
    }

    fn has_signed(&self, other: &Self, algorithms: Algorithms) -> bool {
        let Certificate { tbs_certificate: body, signature_algorithm, signature } = &other.0;
        let (Ok(message), Some(signature)) = (body.to_der(), signature.as_bytes()) else {
            return false;
        };
        body.issuer == self.0.tbs_certificate.subject
            && algorithms.iter().any(|&algorithm| {
                is_named(signature_algorithm, &algorithm.signature_alg_id())
                    && self.verifies(algorithm, &message, signature)
            })
    }

    pub fn check_tls12_signature(
        &self,
        message: &[u8],
        signed: &DigitallySignedStruct,
        supported: &WebPkiSupportedAlgorithms,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let schemes = supported.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        let mut algorithms = schemes.flat_map(|(_, algorithms)| algorithms.iter());
        let is_valid = algorithms.any(|&it| self.verifies(it, message, signed.signature()));
        Ok(is_valid
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature)?)
    }

    fn verifies(
        &self,
        algorithm: &dyn SignatureVerificationAlgorithm,
        message: &[u8],
        signature: &[u8],
    ) -> bool {
        let key = &self.0.tbs_certificate.subject_public_key_info;
        is_named(&key.algorithm, &algorithm.public_key_alg_id())
            && (key.subject_public_key.as_bytes())
                .is_some_and(|key| algorithm.verify_signature(key, message, signature).is_ok())
    }

    /// The subject's common name counts only if there is no alternative name of the host's kind.
    pub fn has_common_name(&self, host: &ServerName) -> bool {
        let (body, is_address) =
            (&self.0.tbs_certificate, matches!(host, ServerName::IpAddress(_)));
        let Ok(alternatives) = body.get::<SubjectAltName>() else { return false };
        let is_overruled = alternatives.iter().flat_map(|(_, it)| &it.0).any(|name| match name {
            GeneralName::DnsName(_) => !is_address,
            GeneralName::IpAddress(_) => is_address,
            _ => false,
        });
        let mut attributes = body.subject.0.iter().flat_map(|part| part.0.iter());
        let common = attributes.find(|it| it.oid == COMMON_NAME);
        let (common, host) =
            (common.and_then(|it| str::from_utf8(it.value.value()).ok()), host.to_str());
        !is_overruled
            && common.is_some_and(|common| {
                match (common.strip_prefix("*."), host.split_once('.')) {
                    (Some(domain), Some((_, its))) if !is_address => {
                        domain.eq_ignore_ascii_case(its)
                    }
                    _ => common.eq_ignore_ascii_case(&host),
                }
            })
    }
}

fn is_named(algorithm: &AlgorithmIdentifierOwned, identifier: &[u8]) -> bool {
    let mut bytes = Vec::new();
    algorithm.encode_value(&mut bytes).is_ok() && bytes == identifier
}

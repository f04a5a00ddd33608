//! Certificates for the server's own key.
//!
//! A browser takes a self-signed certificate for WebTransport only if it has been given the hash, and the certificate
//! lasts at most 14 days. So there is a new one for each period. They all hold the same key, which is all that a
//! native client pins.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use farstep_shared::game::{net::quic, secret::Digest};
use rcgen::{CertificateParams, KeyPair};
use rustls::{
    pki_types::PrivateKeyDer,
    server::{ClientHello, ResolvesServerCert},
    sign::{CertifiedKey, SigningKey},
};
use time::OffsetDateTime;

const DAY: Duration = Duration::from_secs(24 * 3600);
const PERIOD: Duration = DAY.saturating_mul(5);
/// How far a browser's clock may be behind.
const HEAD_START: Duration = DAY.saturating_mul(2);
const LIFE: Duration = DAY.saturating_mul(13);

/// Counted from the Unix epoch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Period(u32);

impl Period {
    fn of(time: SystemTime) -> Self {
        let elapsed = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        Self((elapsed.as_secs() / PERIOD.as_secs()).try_into().unwrap_or_default())
    }
}

pub struct ShortLived {
    key: KeyPair,
    signer: Arc<dyn SigningKey>,
    /// Signing twice gives two hashes, so each is kept while it may be in use.
    signed: Mutex<BTreeMap<Period, Arc<CertifiedKey>>>,
}

impl ShortLived {
    pub fn new(key: KeyPair) -> Result<Self, rustls::Error> {
        let der = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        let signer = quic::crypto().key_provider.load_private_key(der)?;
        Ok(Self { key, signer, signed: Mutex::default() })
    }

    /// The one to show.
    pub fn at(&self, now: SystemTime) -> Option<Arc<CertifiedKey>> {
        self.certificate(Period::of(now))
    }

    /// The next one's is there too, since the period may end before the browser calls.
    pub fn hashes(&self, now: SystemTime) -> Vec<Digest> {
        let Period(current) = Period::of(now);
        let hash = |period| Some(Digest::of(self.certificate(Period(period))?.cert.first()?));
        [current, current + 1].into_iter().filter_map(hash).collect()
    }

    fn certificate(&self, period: Period) -> Option<Arc<CertifiedKey>> {
        let mut signed = self.signed.lock().unwrap_or_else(PoisonError::into_inner);
        if !signed.contains_key(&period) {
            signed.retain(|other, _| other.0.abs_diff(period.0) <= 2);
            signed.insert(period, self.sign(period)?.into());
        }
        signed.get(&period).cloned()
    }

    fn sign(&self, period: Period) -> Option<CertifiedKey> {
        let mut parameters = CertificateParams::new(["farstep".to_owned()]).ok()?;
        parameters.not_before = OffsetDateTime::UNIX_EPOCH + PERIOD * period.0 - HEAD_START;
        parameters.not_after = parameters.not_before + LIFE;
        let certificate = parameters.self_signed(&self.key).ok()?;
        Some(CertifiedKey::new(vec![certificate.der().clone()], self.signer.clone()))
    }
}

impl ResolvesServerCert for ShortLived {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        self.at(SystemTime::now())
    }
}

impl fmt::Debug for ShortLived {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("ShortLived")
    }
}

#[cfg(test)]
mod tests {
    use farstep_shared::game::net::pin::fingerprint;
    use x509_cert::{Certificate, der::Decode};

    use super::*;

    #[test]
    fn at_every_hour_a_browser_takes_the_certificate_and_the_pin_holds() {
        let certificates = ShortLived::new(KeyPair::generate().unwrap()).unwrap();
        let (start, hour) = (UNIX_EPOCH + DAY * 20_000, DAY / 24);
        let pin = fingerprint(&certificates.at(start).unwrap().cert[0]);
        let mut seen = std::collections::HashSet::new();
        for asked in (0..40 * 24).map(|hours| start + hour * hours) {
            let (published, now) = (certificates.hashes(asked), asked + hour);
            let shown = &certificates.at(now).unwrap().cert[0];
            assert!(published.contains(&Digest::of(shown)));
            assert_eq!(fingerprint(shown), pin);
            seen.insert(Digest::of(shown));

            let validity = Certificate::from_der(shown).unwrap().tbs_certificate.validity;
            let [from, until] =
                [validity.not_before, validity.not_after].map(|it| it.to_system_time());
            assert!(from + DAY < now && now + DAY < until, "a clock may be a day out");
            assert!(until <= from + DAY * 14);
        }
        assert_eq!(seen.len(), 9);
        assert!(certificates.signed.lock().unwrap().len() <= 3);
    }
}

//! Proves a key without showing it, by SCRAM's construction (RFC 5802) with channel binding.
//!
//! ```text
//! digest = SHA-256(key)                      what a save holds
//! proof  = key XOR HMAC(digest, binding)     what a login sends
//! ```
//!
//! A server that has the digest takes the mask off, and hashes what is left. To any other server, a
//! proof is noise that opens nothing elsewhere.

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use super::key::{Digest, Secret};

/// Names one connection to one server. Each end works it out for itself, and it is never sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding(Digest);

impl Binding {
    /// For a link inside one process, which nobody can stand between or record.
    pub const IN_PROCESS: Self = Self(Digest([0; 32]));

    /// `exported` is keying material from the connection's TLS session or, for a page, the nonce of its challenge.
    pub fn new(fingerprint: Digest, exported: [u8; 32]) -> Self {
        Self(Digest::of(&[fingerprint.0, exported].concat()))
    }

    /// Masks a key, or takes the mask off again.
    fn mask(self, bytes: [u8; 32], digest: Digest) -> [u8; 32] {
        let hmac = Hmac::<Sha256>::new_from_slice(&digest.0).expect("HMAC takes any length of key");
        let mask = hmac.chain_update(self.0.0).finalize().into_bytes();
        std::array::from_fn(|index| bytes[index] ^ mask[index])
    }
}

/// Shows, on one connection, that its sender has a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyProof([u8; 32]);

impl KeyProof {
    pub fn new(key: &Secret, binding: Binding) -> Self {
        Self(binding.mask(key.0, key.digest()))
    }

    /// Whether it was made, for this connection, from the key with this digest.
    pub fn proves(self, digest: Digest, binding: Binding) -> bool {
        Digest::of(&binding.mask(self.0, digest)) == digest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_is_good_for_one_key_on_one_connection_to_one_server() {
        let [key, other_key] = ["ada", "eve"].map(Secret::from_code);
        let [server, other_server] = [b"one", b"two"].map(|it| Digest::of(it));
        let binding = Binding::new(server, [1; 32]);
        let proof = KeyProof::new(&key, binding);

        assert!(proof.proves(key.digest(), binding));
        assert!(!proof.proves(other_key.digest(), binding));
        assert!(!proof.proves(key.digest(), Binding::new(server, [2; 32])));
        assert!(!proof.proves(key.digest(), Binding::new(other_server, [1; 32])));
        assert!(proof.0 != key.0 && proof.0 != key.digest().0);
    }

    #[test]
    fn a_proof_is_what_the_manual_says() {
        let proof = KeyProof::new(&Secret([7; 32]), Binding::new(Digest([1; 32]), [2; 32]));
        assert_eq!(
            hex::encode(proof.0),
            "e8d1525447d0854e08652400e3ae83e6f57bf7b7534ee893221a2ccf01085f6d"
        );
    }

    #[test]
    fn a_digest_from_a_save_proves_nothing() {
        let (digest, binding) = (Secret::from_code("ada").digest(), Binding::IN_PROCESS);
        assert!(!KeyProof::new(&Secret(digest.0), binding).proves(digest, binding));
        assert!(!KeyProof(binding.mask(digest.0, digest)).proves(digest, binding));
    }
}

use bevy::prelude::*;
use farstep_shared::game::{
    name::PlayerName,
    protocol::Login,
    secret::{Binding, Digest, KeyProof, Secret},
};

use super::ban::Ban;

/// Who may play a character. Only digests are kept, so a stolen save opens no character.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Account {
    pub name: PlayerName,
    pub credential: Credential,
    pub ban: Option<Ban>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credential {
    /// The player's own key.
    Key(Digest),
    /// The operator's one-time code. The old key is void meanwhile.
    Code(Digest),
}

/// What a login shows for itself. Only a character's digest can tell whether it is good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The digest to keep, if the login makes the character or claims it.
    pub key: Digest,
    of_key: KeyProof,
    of_code: Option<KeyProof>,
    binding: Binding,
}

impl Proof {
    /// `binding` is that of the connection that the login came on.
    pub fn new(login: &Login, binding: Binding) -> Self {
        Self { key: login.new_key, of_key: login.key, of_code: login.claim, binding }
    }

    /// That of an in-process login with this key.
    pub fn of(key: &Secret) -> Self {
        let binding = Binding::IN_PROCESS;
        Self { key: key.digest(), of_key: KeyProof::new(key, binding), of_code: None, binding }
    }

    pub fn has_code(&self) -> bool {
        self.of_code.is_some()
    }
}

impl Account {
    pub fn opens_to(&self, proof: Proof) -> bool {
        let (shown, digest) = match self.credential {
            Credential::Key(digest) => (Some(proof.of_key), digest),
            Credential::Code(digest) => (proof.of_code, digest),
        };
        shown.is_some_and(|shown| shown.proves(digest, proof.binding))
    }

    /// Whether this opens the character. A good code is spent, and the new key takes its place.
    pub fn admit(&mut self, proof: Proof) -> bool {
        let opens = self.opens_to(proof);
        if opens && matches!(self.credential, Credential::Code(_)) {
            self.credential = Credential::Key(proof.key);
        }
        opens
    }

    /// Voids the key, and returns the code that claims the character again.
    pub fn reset_key(&mut self) -> std::io::Result<String> {
        let (code, digest) = one_time_code()?;
        self.credential = Credential::Code(digest);
        Ok(code)
    }
}

/// A code for `--claim`, and the digest to keep of it.
pub fn one_time_code() -> std::io::Result<(String, Digest)> {
    let hex = Secret::generate()?.expose_hex();
    let code = [0, 5, 10, 15].map(|start| &hex[start..start + 5]).join("-");
    let digest = Secret::from_code(&code).digest();
    Ok((code, digest))
}

use bevy::prelude::*;
use farstep_shared::game::{
    name::PlayerName,
    secret::{Digest, Secret},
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

/// What a login shows for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    pub key: Digest,
    pub code: Option<Digest>,
}

impl Proof {
    /// That of an in-process login with this key.
    pub fn of(key: &Secret) -> Self {
        Self { key: key.digest(), code: None }
    }
}

impl Account {
    pub fn opens_to(&self, proof: Proof) -> bool {
        match self.credential {
            Credential::Key(digest) => proof.key == digest,
            Credential::Code(digest) => proof.code == Some(digest),
        }
    }

    /// Whether this opens the character. A good code is spent, and the key takes its place.
    pub fn admit(&mut self, proof: Proof) -> bool {
        let opens = self.opens_to(proof);
        if opens {
            self.credential = Credential::Key(proof.key);
        }
        opens
    }

    /// Voids the key, and returns the code that claims the character again.
    pub fn reset_key(&mut self) -> std::io::Result<String> {
        let hex = Secret::generate()?.expose_hex();
        let code = [0, 5, 10, 15].map(|start| &hex[start..start + 5]).join("-");
        self.credential = Credential::Code(Secret::from_code(&code).digest());
        Ok(code)
    }
}

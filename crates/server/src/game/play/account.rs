use bevy::prelude::*;
use farstep_shared::game::{
    name::PlayerName,
    secret::{Digest, Secret},
};

/// Who may play a character. Only digests are kept, so a stolen save opens no character.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Account {
    pub name: PlayerName,
    pub credential: Credential,
    pub banned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credential {
    /// The player's own key.
    Key(Digest),
    /// The operator's one-time code. The old key is void meanwhile.
    Code(Digest),
}

impl Account {
    /// Whether these open the character. A good code is spent, and the key takes its place.
    pub fn admit(&mut self, key: &Secret, code: Option<&Secret>) -> bool {
        let opens = match self.credential {
            Credential::Key(digest) => key.digest() == digest,
            Credential::Code(digest) => code.is_some_and(|code| code.digest() == digest),
        };
        if opens {
            self.credential = Credential::Key(key.digest());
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

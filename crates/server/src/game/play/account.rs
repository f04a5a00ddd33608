use std::{net::IpAddr, time::Duration};

use bevy::prelude::*;
use farstep_shared::game::{
    chat::Speech,
    name::PlayerName,
    protocol::Login,
    secret::{Binding, Digest, KeyProof, OneTimeCode, Secret},
};

use super::{ban::Ban, devices::Devices};

/// Who may play a character. Only digests are kept, so a stolen save opens no character.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Account {
    pub name: PlayerName,
    pub credential: Credential,
    pub ban: Option<Ban>,
    /// Why it was last muted.
    pub mute_reason: Option<Speech>,
    /// That of its latest login, as limits count addresses.
    pub last_address: Option<IpAddr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Credential {
    /// The player's own keys, one for each device.
    Keys(Devices),
    /// The operator's one-time code. The old keys are void, and so is any code that they asked for.
    Code(Digest),
}

impl Credential {
    pub fn key(key: Digest) -> Self {
        Self::Keys(Devices::one(key))
    }

    /// Those of the keys, or that of the operator's code.
    pub fn digests(&self) -> Vec<Digest> {
        match self {
            Self::Keys(devices) => devices.keys().collect(),
            Self::Code(code) => vec![*code],
        }
    }

    pub fn has_a_key_of(&self, other: &Self) -> bool {
        let (Self::Keys(own), Self::Keys(other)) = (self, other) else { return self == other };
        other.keys().any(|key| own.keys().any(|it| it == key))
    }

    pub fn devices_mut(&mut self) -> Option<&mut Devices> {
        match self {
            Self::Keys(devices) => Some(devices),
            Self::Code(_) => None,
        }
    }
}

/// What has opened a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenedBy {
    Key(Digest),
    OperatorCode,
    LinkCode,
}

/// This character's player has asked for a code that links another device.
#[derive(EntityEvent)]
pub struct LinkAsked(pub Entity);

/// This character's account has a new code that links a device. The store answers with [`LinkSaved`].
#[derive(EntityEvent)]
pub struct LinkMade(pub Entity);

/// The code of the latest [`LinkMade`] is written, so it outlasts a crash and every world of a realm can see it.
#[derive(EntityEvent)]
pub struct LinkSaved(pub Entity);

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
    /// It panics if the entity is no character.
    pub fn of(world: &World, character: Entity) -> &Self {
        world.entity(character).components::<&Self>()
    }

    pub fn new(name: PlayerName, credential: Credential) -> Self {
        Self { name, credential, ban: None, mute_reason: None, last_address: None }
    }

    /// As it is once this much time has passed.
    #[must_use]
    pub fn after(mut self, time: Duration) -> Self {
        self.ban = self.ban.and_then(|ban| ban.after(time));
        if let Some(devices) = self.credential.devices_mut() {
            devices.age(time);
        }
        self
    }

    pub fn opens_to(&self, proof: Proof) -> bool {
        self.check(proof).is_some()
    }

    /// A good code comes before a good key, so that a code is spent whoever shows it.
    fn check(&self, proof: Proof) -> Option<OpenedBy> {
        let has_code = |code| proof.of_code.is_some_and(|it| it.proves(code, proof.binding));
        match &self.credential {
            Credential::Code(code) => has_code(*code).then_some(OpenedBy::OperatorCode),
            Credential::Keys(Devices { link: Some(link), .. }) if has_code(link.code) => {
                Some(OpenedBy::LinkCode)
            }
            Credential::Keys(devices) => devices
                .keys()
                .find(|key| proof.of_key.proves(*key, proof.binding))
                .map(OpenedBy::Key),
        }
    }

    /// `None` if this does not open the character. A good code is spent, and the login's new key is kept.
    pub fn admit(&mut self, proof: Proof) -> Option<OpenedBy> {
        let opened_by = self.check(proof)?;
        match (self.credential.devices_mut(), opened_by) {
            (Some(devices), OpenedBy::Key(key)) => devices.note_login(key),
            (Some(devices), _) => {
                devices.link = None;
                devices.note_login(proof.key);
            }
            (None, _) => self.credential = Credential::key(proof.key),
        }
        Some(opened_by)
    }

    /// Voids every device's key and any code that links one. Returns the code that claims the character again.
    pub fn reset_key(&mut self) -> std::io::Result<String> {
        let (code, digest) = one_time_code()?;
        self.credential = Credential::Code(digest);
        Ok(code)
    }
}

/// An operator's code for `--claim`, and the digest to keep of it.
pub fn one_time_code() -> std::io::Result<(String, Digest)> {
    let code = OneTimeCode::generate()?;
    Ok((code.expose(), code.secret().digest()))
}

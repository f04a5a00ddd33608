//! The parts of a character's JSON document that differ in shape from their types. Each is for `#[serde(with)]`.

pub(super) mod millis {
    use std::time::Duration;

    use farstep_shared::game::duration;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        duration::millis(*time).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_millis)
    }
}

pub(super) mod account {
    use std::time::Duration;

    use farstep_shared::game::{chat::Speech, duration, name::PlayerName};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use crate::game::play::{
        account::{Account, Credential},
        ban::Ban,
    };

    #[derive(Serialize, Deserialize)]
    struct Fields {
        name: PlayerName,
        /// SHA-256 in hex: of the player's key, or of a one-time code while `awaiting_claim` is set.
        credential: String,
        awaiting_claim: bool,
        banned: bool,
        ban_reason: Option<Speech>,
        /// `None` for a ban with no end.
        ban_ms: Option<u64>,
    }

    pub fn serialize<S: Serializer>(account: &Account, to: S) -> Result<S::Ok, S::Error> {
        let Account { name, credential, ban } = account.clone();
        let (Credential::Key(digest) | Credential::Code(digest)) = credential;
        let fields = Fields {
            name,
            credential: digest.to_string(),
            awaiting_claim: matches!(credential, Credential::Code(_)),
            banned: ban.is_some(),
            ban_ms: ban.as_ref().and_then(|ban| ban.left).map(duration::millis),
            ban_reason: ban.and_then(|ban| ban.reason),
        };
        fields.serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Account, D::Error> {
        let it = Fields::deserialize(from)?;
        let digest = it.credential.parse().map_err(Error::custom)?;
        let credential = if it.awaiting_claim { Credential::Code } else { Credential::Key };
        let ban = Ban { reason: it.ban_reason, left: it.ban_ms.map(Duration::from_millis) };
        Ok(Account { name: it.name, credential: credential(digest), ban: it.banned.then_some(ban) })
    }

    /// The account of a damaged document. Its fields come first, so they outlast damage to the rest.
    pub fn salvage(document: &str) -> Option<Account> {
        let head = document.split_once(r#","stance":"#).map(|(head, _)| format!("{head}}}"));
        let text = head.as_deref().unwrap_or(document);
        deserialize(&mut serde_json::Deserializer::from_str(text)).ok()
    }
}

pub(super) mod mute {
    use std::time::Duration;

    use farstep_shared::game::duration;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::game::play::chat::Mute;

    #[derive(Serialize, Deserialize)]
    struct Fields {
        muted: bool,
        /// `None` for a mute with no end.
        mute_ms: Option<u64>,
    }

    pub fn serialize<S: Serializer>(mute: &Mute, to: S) -> Result<S::Ok, S::Error> {
        let left = if let Mute::For(left) = *mute { Some(left) } else { None };
        Fields { muted: *mute != Mute::Off, mute_ms: left.map(duration::millis) }.serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Mute, D::Error> {
        Ok(match Fields::deserialize(from)? {
            Fields { muted: false, .. } => Mute::Off,
            Fields { mute_ms: None, .. } => Mute::UntilLifted,
            Fields { mute_ms: Some(left), .. } => Mute::For(Duration::from_millis(left)),
        })
    }
}

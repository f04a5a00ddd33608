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
    use std::{net::IpAddr, time::Duration};

    use farstep_shared::game::{chat::Speech, duration, name::PlayerName, secret::Digest};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use crate::game::play::{
        account::{Account, Credential},
        ban::Ban,
        devices::{Devices, PendingLink},
    };

    #[derive(Serialize, Deserialize)]
    struct Fields {
        name: PlayerName,
        /// SHA-256 in hex: of the key that logged in last, or of the operator's code while `awaiting_claim` is set.
        credential: String,
        awaiting_claim: bool,
        banned: bool,
        ban_reason: Option<Speech>,
        /// `None` for a ban with no end.
        ban_ms: Option<u64>,
        /// SHA-256 in hex, of the other devices' keys. The one that has gone longest without a login is last.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        other_keys: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        link: Option<Link>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        mute_reason: Option<Speech>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        last_address: Option<IpAddr>,
    }

    /// A code that links another device.
    #[derive(Serialize, Deserialize)]
    struct Link {
        /// SHA-256 in hex.
        code: String,
        left_ms: u64,
    }

    pub fn serialize<S: Serializer>(account: &Account, to: S) -> Result<S::Ok, S::Error> {
        let Account { name, credential, ban, mute_reason, last_address } = account.clone();
        let awaiting_claim = matches!(credential, Credential::Code(_));
        let Devices { latest, earlier, link } = match credential {
            Credential::Keys(devices) => devices,
            Credential::Code(code) => Devices::one(code),
        };
        let fields = Fields {
            name,
            credential: latest.to_string(),
            awaiting_claim,
            mute_reason,
            last_address,
            banned: ban.is_some(),
            ban_ms: ban.as_ref().and_then(|ban| ban.left).map(duration::millis),
            ban_reason: ban.and_then(|ban| ban.reason),
            other_keys: earlier.iter().map(Digest::to_string).collect(),
            link: link
                .map(|it| Link { code: it.code.to_string(), left_ms: duration::millis(it.left) }),
        };
        fields.serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Account, D::Error> {
        let it = Fields::deserialize(from)?;
        let digest = |hex: &String| hex.parse::<Digest>().map_err(D::Error::custom);
        let link = |link: &Link| {
            let left = Duration::from_millis(link.left_ms);
            digest(&link.code).map(|code| PendingLink { code, left })
        };
        let credential = match it.awaiting_claim {
            true => Credential::Code(digest(&it.credential)?),
            false => Credential::Keys(Devices {
                latest: digest(&it.credential)?,
                earlier: it.other_keys.iter().map(digest).collect::<Result<_, _>>()?,
                link: it.link.as_ref().map(link).transpose()?,
            }),
        };
        let ban = Ban { reason: it.ban_reason, left: it.ban_ms.map(Duration::from_millis) };
        let Fields { name, mute_reason, last_address, .. } = it;
        Ok(Account { name, credential, ban: it.banned.then_some(ban), mute_reason, last_address })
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

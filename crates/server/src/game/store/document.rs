//! A character as JSON, which a realm's database holds. Worlds of two versions read each other's during a rolling
//! update, so a field may be added, with a default, and none may change.

use std::{borrow::Cow, time::Duration};

use farstep_shared::{
    game::{chat::Speech, duration::millis, name::PlayerName, sheet::Sheet},
    teleport::{Arrival, Cooldowns},
};
use serde::{Deserialize, Serialize};

use super::{
    clock::Timestamp,
    record::{Record, StoreError},
};
use crate::game::play::{
    account::{Account, Credential},
    ban::Ban,
    chat::Mute,
};

#[derive(Serialize, Deserialize)]
struct Document<'a> {
    name: Cow<'a, PlayerName>,
    /// SHA-256 in hex: of the player's key, or of a one-time code while `awaiting_claim` is set.
    credential: String,
    awaiting_claim: bool,
    banned: bool,
    #[serde(default)]
    ban_reason: Option<Speech>,
    /// `None` for a ban with no end.
    #[serde(default)]
    ban_ms: Option<u64>,
    stance: Arrival,
    health: u16,
    sheet: Cow<'a, Sheet>,
    teleblock_ms: u64,
    cooldowns: Cow<'a, Cooldowns>,
    muted: bool,
    /// `None` for a mute with no end.
    mute_ms: Option<u64>,
    /// By its world's clock. Time offline goes by the row's own `saved_at`.
    saved_at_ms: u64,
}

pub fn encode(record: &Record) -> Result<String, StoreError> {
    let Record { account, stance, health, sheet, teleblock, cooldowns, mute, saved_at } = record;
    let (Credential::Key(digest) | Credential::Code(digest)) = account.credential;
    let document = Document {
        name: Cow::Borrowed(&account.name),
        credential: digest.to_string(),
        awaiting_claim: matches!(account.credential, Credential::Code(_)),
        banned: account.ban.is_some(),
        ban_reason: account.ban.as_ref().and_then(|ban| ban.reason.clone()),
        ban_ms: account.ban.as_ref().and_then(|ban| ban.left).map(millis),
        stance: *stance,
        health: *health,
        sheet: Cow::Borrowed(sheet),
        teleblock_ms: millis(*teleblock),
        cooldowns: Cow::Borrowed(cooldowns),
        muted: *mute != Mute::Off,
        mute_ms: if let Mute::For(left) = mute { Some(millis(*left)) } else { None },
        saved_at_ms: millis(saved_at.0),
    };
    serde_json::to_string(&document).map_err(StoreError::failed)
}

pub fn decode(text: &str) -> Result<Record, StoreError> {
    let it: Document = serde_json::from_str(text).map_err(StoreError::damaged)?;
    let digest = it.credential.parse().map_err(StoreError::damaged)?;
    let credential =
        if it.awaiting_claim { Credential::Code(digest) } else { Credential::Key(digest) };
    let ban = Ban { reason: it.ban_reason, left: it.ban_ms.map(Duration::from_millis) };
    Ok(Record {
        account: Account { name: it.name.into_owned(), credential, ban: it.banned.then_some(ban) },
        stance: it.stance,
        health: it.health,
        sheet: it.sheet.into_owned().into(),
        teleblock: Duration::from_millis(it.teleblock_ms),
        cooldowns: it.cooldowns.into_owned(),
        mute: match (it.muted, it.mute_ms) {
            (false, _) => Mute::Off,
            (true, None) => Mute::UntilLifted,
            (true, Some(left)) => Mute::For(Duration::from_millis(left)),
        },
        saved_at: Timestamp(Duration::from_millis(it.saved_at_ms)),
    })
}

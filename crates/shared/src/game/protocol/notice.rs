//! Lines for the player's message log, and their words.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    game::{
        catalogue::{Catalogue, HearthId, ItemId, QuestId, Stacks},
        chat::{BadSpeech, Speech},
        copies::CopyNews,
        duration,
        gift::{Gift, GiftError},
        language::{tr, translated},
        linking::{LinkCode, LinkRefusal},
        marks::{BadMarkName, MarkName},
        moderation::ModerationNews,
        name::PlayerName,
        party::{PartyError, PartyNews},
        realm::Setback,
        sheet::{LostHome, needs},
        skills::{Level, SkillId},
    },
    teleport::{Countdown, Interruption, OfferEnding, WorldId},
};

/// Something for the message log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    Received(ItemId, u32),
    LevelReached(SkillId, Level),
    QuestStarted(QuestId),
    QuestDone(QuestId),
    /// What is lacking to begin a quest.
    QuestRequires(Vec<String>),
    /// By the monster of this name.
    Banished(String),
    Bound(HearthId),
    /// Home has been bound to another hearth than this one.
    Unbound(HearthId),
    NoHearthInReach,
    TooBusyToBind,
    BindRequires(Vec<String>),
    CannotEquip(ItemId),
    /// The first has come off, since the second is worn in its slot.
    Swapped(ItemId, ItemId),
    /// The quest giver of this name.
    TooFarToTalk(String),
    /// The price of a journey that the server could not deliver.
    Repaid(Stacks),
    /// The price of a gate that the server has ended, unused.
    GateRepaid(Stacks),
    Teleblocked(Duration),
    Died,
    /// Home leads to everyone's home instead.
    HomeLost(LostHome),
    /// A cast has failed its second check. If it was for home, that may be because home is lost.
    CastFailed(Interruption, Option<LostHome>),
    /// The spot where the character stood can no longer be stood on, so it has been moved home.
    Displaced,
    /// The teleport's point was in a space that the content no longer has, so it leads home.
    PointGone,
    /// The destination of this name.
    Discovered(String),
    Marked(MarkName),
    /// From the place of this name.
    MarkMoved(MarkName, String),
    Unmarked(MarkName),
    NoSuchMark(MarkName),
    BadMarkName,
    TooManyMarks {
        most: usize,
        held: usize,
    },
    TooBusyToMark,
    /// In the zone of this name.
    NoMarksIn(String),
    /// The content has no rune to pay for it with.
    NotOffered,
    NotOnline(PlayerName),
    NoSuchPlayer(PlayerName),
    NotYourself,
    OfferOpenAlready(PlayerName),
    TooManyOffers(Duration),
    NoOffersWithTheDead,
    /// With how it ended, if there was one.
    NoOffer(PlayerName, Option<OfferEnding>),
    /// There is none to withdraw.
    NoOfferTo(PlayerName),
    /// The asker ignores this player.
    NoOffersToTheIgnored(PlayerName),
    /// This player has turned offers off.
    OffersRefused(PlayerName),
    TakingOffers(bool),
    /// A Yes has started nothing, for a reason that is this player's own.
    OfferHeld(PlayerName),
    /// A Yes has started nothing, since the one who said it is on a visit.
    OnAVisit,
    /// This player's visit has ended before its move.
    VisitCalledOff(PlayerName),
    TooManyLookups(Duration),
    BadSpeech(BadSpeech),
    TooManyLines(Duration),
    /// For so long, or until an operator lifts it, and why.
    Muted(Option<Duration>, Option<Speech>),
    Unmuted,
    Ignoring(PlayerName),
    NotIgnoring(PlayerName),
    /// The most players that one can ignore.
    IgnoringTooMany(usize),
    /// The character is in the world that it set out from.
    TurnedBack(Setback),
    /// Neither world can take the character until the database is back.
    BetweenWorlds,
    /// This world is closing, and is taking the character to that one.
    Evacuated(WorldId),
    /// It concerns a player who may be in another world.
    RealmOutOfReach,
    /// The operator's, at each login.
    Greeting(Speech),
    SavingFails,
    SavingWorks,
    /// The answer to an order to link another device.
    Link(Result<LinkCode, LinkRefusal>),
    Party(PartyNews),
    PartyRefused(PartyError),
    Copy(CopyNews),
    /// To this player.
    GiftGiven(PlayerName, Gift),
    /// From this player.
    GiftReceived(PlayerName, Gift),
    GiftRefused(GiftError),
    Moderation(ModerationNews),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

impl Notice {
    /// As [`words_with`](Self::words_with), but the plugin's reasons are in English.
    pub fn words(&self, catalogue: &Catalogue) -> (Tone, String) {
        self.words_with(catalogue, Interruption::to_string)
    }

    /// In the current language. `explain` words the plugin's reason for a failed cast.
    pub fn words_with(
        &self,
        catalogue: &Catalogue,
        explain: impl FnOnce(&Interruption) -> String,
    ) -> (Tone, String) {
        let quest = |id| {
            catalogue
                .quests
                .get(id)
                .map_or_else(|| tr!("notice-unknown-quest"), |it| it.name.clone())
        };
        let stacks = |stacks| catalogue.describe(stacks).join(", ");
        let bad = |words: String| (Tone::Bad, words);
        match self {
            Self::Received(item, count) => {
                (Tone::Plain, tr!("notice-received", count, item = catalogue.item_name(item)))
            }
            Self::LevelReached(skill, level) => {
                let skill = catalogue.skills.get(skill).map_or(skill.as_str(), |skill| &skill.name);
                (Tone::Good, tr!("notice-level-reached", skill, level = level.0))
            }
            Self::QuestStarted(id) => (Tone::Good, tr!("notice-quest-started", quest = quest(id))),
            Self::QuestDone(id) => (Tone::Good, tr!("notice-quest-done", quest = quest(id))),
            Self::QuestRequires(unmet) => bad(tr!("notice-quest-requires", needs = needs(unmet))),
            Self::Banished(monster) => bad(tr!("notice-banished", monster = translated(monster))),
            Self::Bound(id) => {
                let hearth = catalogue
                    .hearths
                    .get(id)
                    .map_or_else(|| tr!("notice-unknown-hearth"), |it| it.name.clone());
                (Tone::Good, tr!("notice-bound", hearth))
            }
            Self::Unbound(id) => {
                let hearth = catalogue
                    .hearths
                    .get(id)
                    .map_or_else(|| tr!("notice-old-hearth"), |it| it.name.clone());
                (Tone::Plain, tr!("notice-unbound", hearth))
            }
            Self::NoHearthInReach => (Tone::Bad, tr!("notice-no-hearth")),
            Self::TooBusyToBind => (Tone::Bad, tr!("notice-too-busy-to-bind")),
            Self::BindRequires(unmet) => {
                (Tone::Bad, tr!("notice-bind-requires", needs = needs(unmet)))
            }
            Self::CannotEquip(item) => {
                (Tone::Bad, tr!("notice-cannot-equip", item = catalogue.item_name(item)))
            }
            Self::Swapped(old, new) => {
                let [old, new] = [old, new].map(|item| catalogue.item_name(item));
                (Tone::Plain, tr!("notice-swapped", new, old))
            }
            Self::TooFarToTalk(giver) => {
                bad(tr!("notice-too-far-to-talk", giver = translated(giver)))
            }
            Self::Repaid(price) => (Tone::Good, tr!("notice-repaid", items = stacks(price))),
            Self::GateRepaid(runes) => {
                (Tone::Good, tr!("notice-gate-repaid", items = stacks(runes)))
            }
            Self::Teleblocked(length) => {
                (Tone::Bad, tr!("notice-teleblocked", time = Countdown(*length)))
            }
            Self::Died => (Tone::Bad, tr!("notice-died")),
            Self::HomeLost(lost) => {
                let fallback = catalogue
                    .place_at(&catalogue.origins.home.space, catalogue.origins.home.position);
                let fallback =
                    fallback.map_or_else(|| tr!("notice-common-home"), |it| it.name.clone());
                (Tone::Bad, tr!("notice-home-lost", lost = lost.to_string(), fallback))
            }
            Self::CastFailed(reason, None) => bad(explain(reason)),
            Self::CastFailed(reason, Some(lost)) => bad(format!("{lost} {}", explain(reason))),
            Self::Displaced => (Tone::Bad, tr!("notice-displaced")),
            Self::PointGone => bad(tr!("notice-point-gone")),
            Self::Discovered(place) => {
                (Tone::Good, tr!("notice-discovered", place = translated(place)))
            }
            Self::Marked(name) => (Tone::Good, tr!("notice-marked", name)),
            Self::MarkMoved(name, from) => {
                (Tone::Good, tr!("notice-mark-moved", name, from = translated(from)))
            }
            Self::Unmarked(name) => (Tone::Plain, tr!("notice-unmarked", name)),
            Self::NoSuchMark(name) => bad(tr!("server-no-mark", name)),
            Self::BadMarkName => bad(BadMarkName.to_string()),
            &Self::TooManyMarks { most, held } => bad(match held.saturating_sub(most) {
                0 => tr!("notice-marks-full", most),
                over => tr!("notice-marks-over", most, held, forget = over + 1),
            }),
            Self::TooBusyToMark => bad(tr!("notice-too-busy-to-mark")),
            Self::NoMarksIn(zone) => bad(tr!("notice-no-marks-in", zone = translated(zone))),
            Self::NotOffered => bad(tr!("server-no-such-teleport")),
            Self::NotOnline(name) => bad(tr!("notice-not-online", name)),
            Self::NoSuchPlayer(name) => bad(tr!("notice-no-such-player", name)),
            Self::NotYourself => bad(tr!("notice-not-yourself")),
            Self::OfferOpenAlready(name) => bad(tr!("notice-asked-already", name)),
            Self::TooManyOffers(wait) => {
                bad(tr!("notice-too-many-offers", time = Countdown(*wait)))
            }
            Self::NoOffersWithTheDead => bad(tr!("notice-no-offers-with-the-dead")),
            Self::NoOffer(name, ending) => bad(match ending {
                Some(OfferEnding::Accepted) => tr!("notice-offer-accepted", name),
                Some(OfferEnding::Declined) => tr!("notice-offer-declined", name),
                Some(OfferEnding::Expired) => tr!("notice-offer-expired", name),
                Some(OfferEnding::Left) => tr!("notice-offer-left", name),
                Some(OfferEnding::Dead) => tr!("notice-offer-dead", name),
                Some(OfferEnding::Withdrawn) => tr!("notice-offer-withdrawn", name),
                Some(OfferEnding::Lapsed) => tr!("notice-offer-lapsed", name),
                Some(OfferEnding::Superseded) => tr!("notice-offer-superseded", name),
                _ => tr!("notice-no-offer-from", name),
            }),
            Self::NoOfferTo(name) => bad(tr!("notice-no-offer-to", name)),
            Self::NoOffersToTheIgnored(name) => bad(tr!("notice-no-offers-to-the-ignored", name)),
            Self::OffersRefused(name) => bad(tr!("notice-offers-refused", name)),
            Self::TakingOffers(true) => (Tone::Plain, tr!("notice-offers-on")),
            Self::TakingOffers(false) => (Tone::Plain, tr!("notice-offers-off")),
            Self::OfferHeld(name) => (Tone::Plain, tr!("notice-offer-held", name)),
            Self::OnAVisit => bad(tr!("notice-on-a-visit")),
            Self::VisitCalledOff(name) => (Tone::Plain, tr!("notice-visit-called-off", name)),
            Self::TooManyLookups(wait) => {
                bad(tr!("notice-too-many-lookups", time = Countdown(*wait)))
            }
            Self::BadSpeech(why) => bad(why.to_string()),
            Self::TooManyLines(wait) => bad(tr!("notice-too-many-lines", time = Countdown(*wait))),
            Self::Muted(left, reason) => {
                let muted = match left {
                    Some(left) => tr!("notice-muted-for", time = duration::words(*left)),
                    None => tr!("notice-muted"),
                };
                bad(reason
                    .iter()
                    .fold(muted, |sentence, reason| tr!("notice-with-reason", sentence, reason)))
            }
            Self::Moderation(news) => (Tone::Good, news.words()),
            Self::Unmuted => (Tone::Good, tr!("notice-unmuted")),
            Self::Ignoring(name) => (Tone::Plain, tr!("notice-ignoring", name)),
            Self::NotIgnoring(name) => (Tone::Plain, tr!("notice-not-ignoring", name)),
            Self::IgnoringTooMany(most) => bad(tr!("notice-ignoring-too-many", most)),
            Self::TurnedBack(setback) => bad(setback.to_string()),
            Self::BetweenWorlds => bad(tr!("notice-between-worlds")),
            Self::Evacuated(world) => (Tone::Plain, tr!("notice-evacuated", world)),
            Self::Greeting(words) => (Tone::Good, words.to_string()),
            Self::RealmOutOfReach => bad(tr!("notice-realm-out-of-reach")),
            Self::SavingFails => bad(tr!("notice-saving-fails")),
            Self::SavingWorks => (Tone::Good, tr!("notice-saving-works")),
            Self::Link(Ok(code)) => (Tone::Good, code.words()),
            Self::Link(Err(why)) => bad(why.to_string()),
            Self::Party(news) => (Tone::Plain, news.to_string()),
            Self::Copy(news) => (Tone::Plain, news.to_string()),
            Self::PartyRefused(why) => bad(why.to_string()),
            Self::GiftGiven(to, gift) => {
                (Tone::Plain, tr!("notice-gift-given", to, gift = gift.words(catalogue)))
            }
            Self::GiftReceived(from, gift) => {
                (Tone::Good, tr!("notice-gift-received", from, gift = gift.words(catalogue)))
            }
            Self::GiftRefused(why) => bad(why.words(catalogue)),
        }
    }
}

//! Lines for the player's message log, and their words.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::copies::CopyNews;
use crate::{
    game::{
        catalogue::{Catalogue, HearthId, ItemId, QuestId, Stacks},
        chat::{BadSpeech, Speech},
        duration,
        gift::{Gift, GiftError},
        linking::{LinkCode, LinkRefusal},
        marks::{BadMarkName, MarkName},
        name::PlayerName,
        party::{PartyError, PartyNews},
        realm::Setback,
        sheet::LostHome,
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
    /// For so long, or until an operator lifts it.
    Muted(Option<Duration>),
    Unmuted,
    Ignoring(PlayerName),
    NotIgnoring(PlayerName),
    /// So many.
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

impl Notice {
    pub fn words(&self, catalogue: &Catalogue) -> (Tone, String) {
        let quest = |id| catalogue.quests.get(id).map_or("an errand", |quest| &quest.name);
        let stacks = |stacks| catalogue.describe(stacks).join(", ");
        let bad = |words: String| (Tone::Bad, words);
        match self {
            Self::Received(item, count) => {
                (Tone::Plain, format!("You receive {count} × {}.", catalogue.item_name(item)))
            }
            Self::LevelReached(skill, level) => {
                let skill = catalogue.skills.get(skill).map_or(skill.as_str(), |skill| &skill.name);
                (Tone::Good, format!("Your {skill} level is now {}.", level.0))
            }
            Self::QuestStarted(id) => (Tone::Good, format!("Quest started: {}.", quest(id))),
            Self::QuestDone(id) => (Tone::Good, format!("Quest completed: {}.", quest(id))),
            Self::QuestRequires(unmet) => bad(format!("To begin this quest you need: {}.", unmet.join(", "))),
            Self::Banished(monster) => {
                bad(format!("{monster} banishes you. A friend's summons is the quick way back."))
            }
            Self::Bound(id) => {
                let hearth = catalogue.hearths.get(id).map_or("here", |hearth| &hearth.name);
                (Tone::Good, format!("Your home is now {hearth}."))
            }
            Self::Unbound(id) => {
                let hearth = catalogue.hearths.get(id).map_or("Your old hearth", |it| &it.name);
                (Tone::Plain, format!("{hearth} is no longer your home."))
            }
            Self::NoHearthInReach => (Tone::Bad, "There is no hearth within reach.".into()),
            Self::TooBusyToBind => {
                (Tone::Bad, "You can't bind your home while fighting or teleporting.".into())
            }
            Self::BindRequires(unmet) => {
                (Tone::Bad, format!("To make your home here you need: {}.", unmet.join(", ")))
            }
            Self::CannotEquip(item) => {
                (Tone::Bad, format!("You have no {} to wear.", catalogue.item_name(item)))
            }
            Self::Swapped(old, new) => {
                let [old, new] = [old, new].map(|item| catalogue.item_name(item));
                (Tone::Plain, format!("{new} takes the place of {old}, which is in your bag."))
            }
            Self::TooFarToTalk(giver) => bad(format!("{giver} is too far away to talk to.")),
            Self::Repaid(price) => (Tone::Good, format!("You are given back {}.", stacks(price))),
            Self::GateRepaid(runes) => (
                Tone::Good,
                format!(
                    "The server closed your gate before anyone used it, so you are given back {}.",
                    stacks(runes)
                ),
            ),
            Self::Teleblocked(length) => {
                (Tone::Bad, format!("A spell blocks your teleports for {}.", Countdown(*length)))
            }
            Self::Died => (Tone::Bad, "You have died.".into()),
            Self::HomeLost(lost) => {
                let fallback = catalogue.place_at(&catalogue.origins.home.space, catalogue.origins.home.position);
                let fallback = fallback.map_or("where everyone's does", |place| &place.name);
                (Tone::Bad, format!("{lost} Home leads to {fallback} instead."))
            }
            Self::CastFailed(reason, None) => (Tone::Bad, reason.to_string()),
            Self::CastFailed(reason, Some(lost)) => (Tone::Bad, format!("{lost} {reason}")),
            Self::Displaced => (
                Tone::Bad,
                "The world has changed where you stood, so you have been sent home.".into(),
            ),
            Self::PointGone => bad("That place is no more, so you are going home.".into()),
            Self::Discovered(place) => (Tone::Good, format!("You have discovered {place}.")),
            Self::Marked(name) => (Tone::Good, format!("You mark this spot as {name}.")),
            Self::MarkMoved(name, from) => {
                (Tone::Good, format!("You move the mark {name} here, from its old spot ({from})."))
            }
            Self::Unmarked(name) => (Tone::Plain, format!("You forget the mark {name}.")),
            Self::NoSuchMark(name) => bad(format!("You have no mark called {name}.")),
            Self::BadMarkName => bad(BadMarkName.to_string()),
            &Self::TooManyMarks { most, held } => {
                let most_marks = if most == 1 { "1 mark".into() } else { format!("{most} marks") };
                bad(match held.saturating_sub(most) {
                    0 => format!("You can keep {most_marks}. Forget one first, or use its name again."),
                    over => format!(
                        "You can keep {most_marks}, and have {held}. Forget {} first, or use a name again.",
                        over + 1
                    ),
                })
            }
            Self::TooBusyToMark => {
                bad("You can't set a mark while fighting or teleporting.".into())
            }
            Self::NoMarksIn(zone) => bad(format!("You can't set a mark in {zone}.")),
            Self::NotOffered => bad("This world has no such teleport.".into()),
            Self::NotOnline(name) => bad(format!("{name} is not online.")),
            Self::NoSuchPlayer(name) => bad(format!("There is no player called {name}.")),
            Self::NotYourself => bad("That is you. Name another player.".into()),
            Self::OfferOpenAlready(name) => bad(format!("You have asked {name} already.")),
            Self::TooManyOffers(wait) => {
                bad(format!("You have made too many offers. Try again in {}.", Countdown(*wait)))
            }
            Self::NoOffersWithTheDead => {
                bad("No offer can be made while either of you is dead.".into())
            }
            Self::NoOffer(name, ending) => bad(match ending {
                Some(OfferEnding::Accepted) => format!("You have accepted {name}'s offer already."),
                Some(OfferEnding::Declined) => format!("You have declined {name}'s offer."),
                Some(OfferEnding::Expired) => format!("{name}'s offer has expired."),
                Some(OfferEnding::Left) => format!("{name}'s offer ended when one of you left."),
                Some(OfferEnding::Dead) => format!("{name}'s offer ended when one of you died."),
                Some(OfferEnding::Withdrawn) => format!("{name} has withdrawn that offer."),
                Some(OfferEnding::Lapsed) => {
                    format!("{name}'s summons has lapsed, since they have moved on.")
                }
                Some(OfferEnding::Superseded) => {
                    format!("{name}'s offer ended when they accepted yours.")
                }
                _ => format!("You have no offer from {name}."),
            }),
            Self::NoOfferTo(name) => bad(format!("You have no offer open to {name}.")),
            Self::NoOffersToTheIgnored(name) => {
                bad(format!("You are ignoring {name}. Stop that before you make them an offer."))
            }
            Self::OffersRefused(name) => bad(format!("{name} has turned offers off.")),
            Self::TakingOffers(true) => {
                (Tone::Plain, "Offers are on: players may ask to visit or summon you.".into())
            }
            Self::TakingOffers(false) => {
                (Tone::Plain, "Offers are off: nobody outside your party may make you one.".into())
            }
            Self::OfferHeld(name) => {
                (Tone::Plain, format!("{name} cannot meet you just now. The offer stays open."))
            }
            Self::OnAVisit => {
                bad("You are on your way to a player yourself. The offer stays open.".into())
            }
            Self::VisitCalledOff(name) => (Tone::Plain, format!("{name} is not coming after all.")),
            Self::TooManyLookups(wait) => bad(format!(
                "You have named too many players who are not in this world. Try again in {}.",
                Countdown(*wait)
            )),
            Self::BadSpeech(why) => bad(why.to_string()),
            Self::TooManyLines(wait) => {
                bad(format!("You are talking too fast. Try again in {}.", Countdown(*wait)))
            }
            Self::Muted(None) => bad("You are muted.".into()),
            Self::Muted(Some(left)) => bad(format!("You are muted for {}.", duration::words(*left))),
            Self::Unmuted => (Tone::Good, "You are no longer muted.".into()),
            Self::Ignoring(name) => (Tone::Plain, format!("You are ignoring {name}.")),
            Self::NotIgnoring(name) => (Tone::Plain, format!("You are not ignoring {name}.")),
            Self::IgnoringTooMany(most) => {
                bad(format!("You can ignore {most} players. Stop ignoring one first."))
            }
            Self::TurnedBack(setback) => bad(setback.to_string()),
            Self::BetweenWorlds => bad(
                "The realm's database is out of reach. Your character is safe, and arrives as soon as it is back."
                    .into(),
            ),
            Self::Evacuated(world) => {
                (Tone::Plain, format!("This world is closing, so you are taken to {world}."))
            }
            Self::Greeting(words) => (Tone::Good, words.to_string()),
            Self::RealmOutOfReach => bad("The other worlds cannot be reached just now.".into()),
            Self::SavingFails => bad(
                "Your character cannot be saved: its storage is full or failing. Your play is kept in memory until that is mended."
                    .into(),
            ),
            Self::SavingWorks => (Tone::Good, "Saving works again, and nothing was lost.".into()),
            Self::Link(Ok(code)) => (Tone::Good, code.words()),
            Self::Link(Err(why)) => bad(why.to_string()),
Self::Party(news) => (Tone::Plain, news.to_string()),
Self::Copy(news) => (Tone::Plain, news.to_string()),
            Self::PartyRefused(why) => bad(why.to_string()),
Self::GiftGiven(to, gift) => (Tone::Plain, format!("You hand {to} {}.", gift.words(catalogue))),
Self::GiftReceived(from, gift) => (Tone::Good, format!("{from} hands you {}.", gift.words(catalogue))),
Self::GiftRefused(why) => bad(why.words(catalogue)),
        }
    }
}

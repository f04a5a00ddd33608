//! Words what happens to the player.

use std::{collections::VecDeque, time::Duration};

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        chat::Voice,
        language::{tr, translated},
        name::PlayerName,
        protocol::{Offer, Tone},
        sheet::Sheet,
    },
    teleport::{
        OfferEnding, OfferKind, Registry, RouteId, TeleportCancelled, TeleportRefused, Teleported,
    },
};

use super::{
    offers::{OfferClosed, Offered},
    player::{Heard, Noticed},
};
use crate::{
    game::session::{Delayed, Screen},
    teleport::{Phrase, ServerChanged, StationExamined, TeleportAbandoned, TeleportWording},
};

const CAPACITY: usize = 50;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MessageLog>()
        .add_observer(|event: On<TeleportRefused>, mut log: Setbacks| {
            log.add(Phrase::Refusal(&event.refusal))
        })
        .add_observer(|event: On<TeleportCancelled>, mut log: Setbacks| {
            log.add(Phrase::Cancellation(event.reason))
        })
        .add_observer(|event: On<TeleportAbandoned>, mut log: Setbacks| {
            log.add(Phrase::Abandoned(*event))
        })
        .add_observer(|event: On<StationExamined>, mut log: ResMut<MessageLog>| {
            log.add(Tone::Plain, &event.0.description)
        })
        .add_observer(|event: On<Delayed>, mut log: ResMut<MessageLog>| log.add(Tone::Bad, &*event))
        .add_observer(word_crossing)
        .add_observer(word_arrival)
        .add_observer(word_notice)
        .add_observer(word_speech)
        .add_observer(word_offer)
        .add_observer(word_ending)
        .add_systems(OnEnter(Screen::Playing), name_world)
        .add_systems(OnEnter(Screen::Title), |mut log: ResMut<MessageLog>| *log = default());
}

#[derive(Resource, Default)]
pub struct MessageLog {
    /// Oldest first.
    pub entries: VecDeque<Entry>,
    /// Whom a reply goes to.
    pub last_whisperer: Option<PlayerName>,
}

pub struct Entry {
    pub tone: Tone,
    /// `None` for the game's own words.
    pub voice: Option<Voice>,
    pub text: String,
    /// The real time at which it came on screen.
    pub shown_at: Option<Duration>,
}

impl MessageLog {
    pub fn add(&mut self, tone: Tone, text: impl ToString) {
        self.push(Entry { tone, voice: None, text: text.to_string(), shown_at: None });
    }

    fn push(&mut self, entry: Entry) {
        self.entries.push_back(entry);
        self.entries.drain(..self.entries.len().saturating_sub(CAPACITY));
    }
}

/// Logs why a teleport has come to nothing.
#[derive(SystemParam)]
struct Setbacks<'w> {
    log: ResMut<'w, MessageLog>,
    wording: Res<'w, TeleportWording>,
}

impl Setbacks<'_> {
    fn add(&mut self, phrase: Phrase) {
        self.log.add(Tone::Bad, self.wording.say(phrase));
    }
}

/// What stands before a line. No name has a space or a bracket, so none can pass for another's.
pub fn heading(voice: &Voice) -> String {
    let heading = match voice {
        Voice::Say(name) => format!("{name}:"),
        Voice::Whisper(name) => tr!("voice-whisper", name),
        Voice::WhisperTo(name) => tr!("voice-whisper-to", name),
        Voice::Announcement => tr!("voice-announcement"),
        Voice::Tell(Some(name)) => tr!("voice-moderator", name),
        Voice::Tell(None) => tr!("voice-server-to-you"),
        Voice::Party(name) => tr!("voice-party", name),
    };
    heading + " "
}

/// What an offer asks of the player who may answer it.
pub fn question(Offer { from, kind, place, gift, .. }: &Offer, catalogue: &Catalogue) -> String {
    if let Some(gift) = gift {
        return tr!("offered-gift", from, gift = gift.words(catalogue));
    }
    match (kind, place.as_deref().map(translated)) {
        (OfferKind::Party, _) => tr!("offered-party", from),
        (OfferKind::Lead, Some(place)) => tr!("offered-lead", from, place),
        (OfferKind::Summon, Some(place)) => tr!("offered-summon-to", from, place),
        (OfferKind::Summon, None) => tr!("offered-summon", from),
        _ => tr!("offered-visit", from),
    }
}

/// What an offer asks, to the player who made it.
pub fn request(Offer { to, kind, gift, .. }: &Offer, catalogue: &Catalogue) -> String {
    if let Some(gift) = gift {
        return tr!("offering-gift", to, gift = gift.words(catalogue));
    }
    match kind {
        OfferKind::Party => tr!("offering-party", to),
        OfferKind::Lead => tr!("offering-lead", to),
        OfferKind::Summon => tr!("offering-summon", to),
        _ => tr!("offering-visit", to),
    }
}

pub fn ending(closed: &OfferClosed) -> String {
    let other = if closed.is_incoming { &closed.offer.from } else { &closed.offer.to };
    let direction = if closed.is_incoming { "incoming" } else { "outgoing" };
    match closed.reason {
        OfferEnding::Accepted => tr!("offer-closed-accepted", other, direction),
        OfferEnding::Declined => tr!("offer-closed-declined", other, direction),
        OfferEnding::Left => tr!("offer-closed-left", other, direction),
        OfferEnding::Dead => tr!("offer-closed-dead", other, direction),
        OfferEnding::Withdrawn => tr!("offer-closed-withdrawn", other, direction),
        OfferEnding::Lapsed => tr!("offer-closed-lapsed", other, direction),
        OfferEnding::Superseded if closed.offer.kind == OfferKind::Party => {
            tr!("offer-closed-same-party", other, direction)
        }
        OfferEnding::Superseded => tr!("offer-closed-superseded", other, direction),
        _ => tr!("offer-closed-expired", other, direction),
    }
}

fn word_speech(heard: On<Heard>, mut log: ResMut<MessageLog>) {
    if let Voice::Whisper(from) = &heard.0 {
        log.last_whisperer = Some(from.clone());
    }
    log.push(Entry {
        tone: Tone::Plain,
        voice: Some(heard.0.clone()),
        text: heard.1.to_string(),
        shown_at: None,
    });
}

fn word_offer(offered: On<Offered>, catalogue: Res<Catalogue>, mut log: ResMut<MessageLog>) {
    match offered.is_incoming {
        true => log.add(Tone::Good, question(&offered.offer, &catalogue)),
        false => log.add(Tone::Plain, request(&offered.offer, &catalogue)),
    }
}

fn word_ending(closed: On<OfferClosed>, mut log: ResMut<MessageLog>) {
    log.add(Tone::Plain, ending(&closed));
}

fn name_world(registry: Res<Registry>, mut log: ResMut<MessageLog>) {
    if let Some(world) = registry.world() {
        log.add(Tone::Plain, tr!("arrival-in-world", world));
    }
}

fn word_crossing(_: On<ServerChanged>, registry: Res<Registry>, mut log: ResMut<MessageLog>) {
    if let Some(world) = registry.world() {
        log.add(Tone::Plain, tr!("arrival-crossed", world));
    }
}

fn word_arrival(
    moved: On<Teleported>,
    sheets: Query<&Sheet>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
    mut log: ResMut<MessageLog>,
) {
    if moved.is_in_view {
        return;
    }
    let point = moved.landing.position;
    let space = catalogue.spaces.get(&moved.space.id).map(|space| space.name.as_str());
    let landmark = || {
        space.or_else(|| sheets.get(moved.entity).ok()?.landmark_at(&moved.space, point, &registry))
    };
    log.add(
        Tone::Plain,
        match catalogue
            .place_at(&moved.space, point)
            .map(|place| place.name.as_str())
            .or_else(landmark)
        {
            Some(place) if moved.route == RouteId::RESPAWN => tr!("arrival-respawn", place),
            Some(place) => tr!("arrival-at", place),
            None => tr!("arrival-in-the-wilds"),
        },
    );
}

fn word_notice(
    noticed: On<Noticed>,
    catalogue: Res<Catalogue>,
    wording: Res<TeleportWording>,
    mut log: ResMut<MessageLog>,
) {
    let (tone, text) = noticed.0.words_with(&catalogue, |it| wording.say(Phrase::Interruption(it)));
    log.add(tone, text);
}

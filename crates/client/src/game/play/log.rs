//! Words what happens to the player.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        chat::Voice,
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
    teleport::{ServerChanged, StationExamined, TeleportAbandoned},
};

const CAPACITY: usize = 50;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MessageLog>()
        .add_observer(|event: On<TeleportRefused>, mut log: ResMut<MessageLog>| {
            log.add(Tone::Bad, &event.refusal)
        })
        .add_observer(|event: On<TeleportCancelled>, mut log: ResMut<MessageLog>| {
            log.add(Tone::Bad, event.reason)
        })
        .add_observer(|event: On<TeleportAbandoned>, mut log: ResMut<MessageLog>| {
            log.add(Tone::Bad, *event)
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

/// What stands before a line. No name has a space or a bracket, so none can pass for another's.
pub fn heading(voice: &Voice) -> String {
    match voice {
        Voice::Say(name) => format!("{name}: "),
        Voice::Whisper(name) => format!("{name} whispers: "),
        Voice::WhisperTo(name) => format!("To {name}: "),
        Voice::Announcement => "[Server] ".into(),
        Voice::Party(name) => format!("[Party] {name}: "),
    }
}

/// What an offer asks of the player who may answer it.
pub fn question(Offer { from, kind, place, gift, .. }: &Offer, catalogue: &Catalogue) -> String {
    if let Some(gift) = gift {
        return format!("{from} offers you {}.", gift.words(catalogue));
    }
    match (kind, place) {
        (OfferKind::Party, _) => format!("{from} invites you to a party."),
        (OfferKind::Lead, Some(place)) => format!("{from} is leading the party to {place}."),
        (OfferKind::Summon, Some(place)) => format!("{from} asks you to come over: {place}."),
        (OfferKind::Summon, None) => format!("{from} asks you to come over."),
        _ => format!("{from} asks to visit you."),
    }
}

/// What an offer asks, to the player who made it.
pub fn request(Offer { to, kind, gift, .. }: &Offer, catalogue: &Catalogue) -> String {
    if let Some(gift) = gift {
        return format!("You offer {to} {}.", gift.words(catalogue));
    }
    match kind {
        OfferKind::Party => format!("You invite {to} to your party."),
        OfferKind::Lead => format!("You ask {to} along."),
        OfferKind::Summon => format!("You ask {to} to come to you."),
        _ => format!("You ask to visit {to}."),
    }
}

pub fn ending(closed: &OfferClosed) -> String {
    let other = if closed.is_incoming { &closed.offer.from } else { &closed.offer.to };
    let offer = if closed.is_incoming {
        format!("{other}'s offer")
    } else {
        format!("Your offer to {other}")
    };
    match closed.reason {
        OfferEnding::Accepted if closed.is_incoming => format!("You accept {offer}."),
        OfferEnding::Accepted => format!("{other} accepts."),
        OfferEnding::Declined if closed.is_incoming => format!("You decline {offer}."),
        OfferEnding::Declined => format!("{other} declines."),
        OfferEnding::Left => format!("{offer} has ended, since one of you left."),
        OfferEnding::Dead => format!("{offer} has ended, since one of you died."),
        OfferEnding::Withdrawn if closed.is_incoming => format!("{other} withdraws their offer."),
        OfferEnding::Withdrawn => format!("You withdraw your offer to {other}."),
        OfferEnding::Lapsed if closed.is_incoming => {
            format!("{offer} has lapsed, since they have moved on.")
        }
        OfferEnding::Lapsed => format!("{offer} has lapsed, since you have moved on."),
        OfferEnding::Superseded if closed.offer.kind == OfferKind::Party => {
            format!("{offer} has ended, since you share a party.")
        }
        OfferEnding::Superseded if closed.is_incoming => {
            format!("{offer} has ended, since they accepted yours.")
        }
        OfferEnding::Superseded => format!("{offer} has ended, since you accepted theirs."),
        _ => format!("{offer} has expired."),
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
        log.add(Tone::Plain, format!("You are in the world {world}."));
    }
}

fn word_crossing(_: On<ServerChanged>, registry: Res<Registry>, mut log: ResMut<MessageLog>) {
    if let Some(world) = registry.world() {
        log.add(Tone::Plain, format!("You cross to the world {world}."));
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
            Some(place) if moved.route == RouteId::RESPAWN => format!("You wake at the {place}."),
            Some(place) => format!("You arrive at {place}."),
            None => "You arrive in the wilds.".into(),
        },
    );
}

fn word_notice(noticed: On<Noticed>, catalogue: Res<Catalogue>, mut log: ResMut<MessageLog>) {
    let (tone, text) = noticed.0.words(&catalogue);
    log.add(tone, text);
}

//! Words what happens to the player.

use std::collections::VecDeque;

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, net::Notice},
    teleport::{Countdown, RouteId, TeleportCancelled, TeleportRefused, Teleported},
};

use super::{player::Noticed, session::Screen};
use crate::teleport::{StationExamined, TeleportAbandoned};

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
        .add_observer(word_arrival)
        .add_observer(word_notice)
        .add_systems(OnEnter(Screen::Title), |mut log: ResMut<MessageLog>| log.entries.clear());
}

#[derive(Resource, Default)]
pub struct MessageLog {
    /// Oldest first.
    pub entries: VecDeque<(Tone, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

impl MessageLog {
    pub fn add(&mut self, tone: Tone, text: impl ToString) {
        self.entries.push_back((tone, text.to_string()));
        self.entries.drain(..self.entries.len().saturating_sub(CAPACITY));
    }
}

fn word_arrival(moved: On<Teleported>, catalogue: Res<Catalogue>, mut log: ResMut<MessageLog>) {
    let place = catalogue.place_at(moved.landing.position).map(|place| &place.name);
    log.add(
        Tone::Plain,
        match place {
            Some(place) if moved.route == RouteId::RESPAWN => format!("You wake at the {place}."),
            Some(place) => format!("You arrive at {place}."),
            None => "You arrive.".into(),
        },
    );
}

fn word_notice(noticed: On<Noticed>, catalogue: Res<Catalogue>, mut log: ResMut<MessageLog>) {
    let (tone, text) = words(&noticed.0, &catalogue);
    log.add(tone, text);
}

pub(super) fn words(notice: &Notice, catalogue: &Catalogue) -> (Tone, String) {
    let quest = |id| catalogue.quests.get(id).map_or("an errand", |quest| &quest.name);
    match notice {
        Notice::Received(item, count) => {
            (Tone::Plain, format!("You receive {count} × {}.", catalogue.item_name(item)))
        }
        Notice::LevelReached(skill, level) => {
            let skill = catalogue.skills.get(skill).map_or(skill.as_str(), |skill| &skill.name);
            (Tone::Good, format!("Your {skill} level is now {}.", level.0))
        }
        Notice::QuestStarted(id) => (Tone::Good, format!("Quest started: {}.", quest(id))),
        Notice::QuestDone(id) => (Tone::Good, format!("Quest completed: {}.", quest(id))),
        Notice::Bound(id) => {
            let hearth = catalogue.hearths.get(id).map_or("here", |hearth| &hearth.name);
            (Tone::Good, format!("Your home is now {hearth}."))
        }
        Notice::NoHearthInReach => (Tone::Bad, "There is no hearth within reach.".into()),
        Notice::TooBusyToBind => {
            (Tone::Bad, "You can't bind your home while fighting or teleporting.".into())
        }
        Notice::BindRequires(unmet) => {
            (Tone::Bad, format!("To make your home here you need: {}.", unmet.join(", ")))
        }
        Notice::CannotEquip(item) => {
            (Tone::Bad, format!("You have no {} to wear.", catalogue.item_name(item)))
        }
        Notice::Teleblocked(length) => {
            (Tone::Bad, format!("A spell blocks your teleports for {}.", Countdown(*length)))
        }
        Notice::Died => (Tone::Bad, "You have died.".into()),
    }
}

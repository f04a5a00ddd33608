//! Words what happens to the player.

use std::collections::VecDeque;

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, protocol::Tone},
    teleport::{RouteId, TeleportCancelled, TeleportRefused, Teleported},
};

use super::player::Noticed;
use crate::{
    game::session::Screen,
    teleport::{StationExamined, TeleportAbandoned},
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
        .add_observer(word_arrival)
        .add_observer(word_notice)
        .add_systems(OnEnter(Screen::Title), |mut log: ResMut<MessageLog>| log.entries.clear());
}

#[derive(Resource, Default)]
pub struct MessageLog {
    /// Oldest first.
    pub entries: VecDeque<(Tone, String)>,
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
    let (tone, text) = noticed.0.words(&catalogue);
    log.add(tone, text);
}

//! A bot's part in looking into another world, and in crossing to it.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use farstep_shared::{
    game::{
        address::ServerAddress,
        protocol::{
            Login, Look, TurnBack,
            snapshot::{Changes, Glimpse},
        },
        secret::{Binding, Secret},
    },
    teleport::Journey,
};

use super::bot::{Bot, decode};

impl Bot {
    /// Whether another world has shown it a view in the last second.
    pub fn is_looking(&self) -> bool {
        self.glimpsed_at.is_some_and(|at| self.now - at < Duration::from_secs(1))
    }

    /// The address of the world that its journey is bound for, or that it may look into.
    pub(super) fn other_world(&self) -> Option<&ServerAddress> {
        let ahead = self.journey.as_ref().and_then(|it| it.world_ahead(self.world.as_ref()));
        let to =
            ahead.or(self.outlook.as_ref().filter(|it| it.pass.is_ok()).map(|it| &it.world))?;
        self.worlds.iter().find(|card| card.name == *to).map(|card| &card.address)
    }

    pub(super) fn pass(&self) -> Option<&Secret> {
        self.outlook.as_ref()?.pass.as_ref().ok()
    }

    pub(super) fn show_pass(&self, pass: Secret) -> (usize, Bytes) {
        self.playbook.look.wrap(&Look(pass))
    }

    /// Reads a message from the other world, unless it is that world's answer to a ticket. Returns whether it did.
    pub(super) fn glimpse(&mut self, channel: usize, bytes: Bytes) -> bool {
        if Some(channel) != self.playbook.changes {
            return Some(channel) == self.playbook.walkers;
        }
        let Some(changes) = decode::<Changes>(bytes).filter(|it| it.glimpse.is_some()) else {
            return false;
        };
        let is_shown = matches!(changes.glimpse, Some(Glimpse::Edition(_) | Glimpse::Live));
        self.glimpsed_at = is_shown.then_some(self.now);
        self.populated_abroad = changes.populated.or(self.populated_abroad);
        true
    }

    /// Its login for that world, once it has the ticket.
    pub(super) fn show_ticket(
        &self,
        binding: impl FnOnce() -> Option<Binding>,
    ) -> Option<(usize, Bytes)> {
        let ticket = Some(self.ticket.clone()?);
        Some(self.playbook.login.wrap(&Login { ticket, ..self.credentials.login(binding()?) }))
    }

    /// `words` are what the other world said as it hung up.
    pub(super) fn turn_back(&mut self, words: Option<String>) {
        self.ticket = None;
        let attempt = self.journey.as_ref().map(Journey::attempt);
        self.outbox.extend(attempt.map(|it| self.playbook.turn_back.wrap(&TurnBack(it, words))));
    }

    /// What it has heard from the old world says nothing of the new one.
    pub(super) fn change_server(&mut self) {
        (self.asked, self.outlook, self.quarry, self.ticket) = default();
        self.populated = self.populated_abroad.take();
    }

    pub(super) fn take_redirection(&mut self) -> Option<ServerAddress> {
        self.sent_to.take()
    }

    pub(super) fn has_ticket(&self) -> bool {
        self.ticket.is_some()
    }
}

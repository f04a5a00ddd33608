//! Whether the other worlds can take every player of this one, and where each must go so that they do.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::{
    game::{name::NameKey, net::Connection, realm::WorldCard},
    teleport::WorldId,
};
use thiserror::Error;

use crate::{
    game::{
        play::{account::Account, admin_actions::AdminActions, roster::Roster},
        realm::worlds::Worlds,
    },
    teleport::Owner,
};

#[derive(Debug, Error)]
#[error(
    "a drain would disconnect {stranded} of this world's {players} players: {}. To stop all the same, use stop or SIGTERM",
    reasons.join("; ")
)]
pub struct WouldDisconnect {
    stranded: usize,
    players: usize,
    /// What each other world lacks.
    reasons: Vec<String>,
}

/// The players and the room for them as a drain begins, less what has been allotted since.
#[derive(Default)]
pub struct Forecast {
    players: BTreeMap<NameKey, Needs>,
    /// How many of each kind are among those players.
    crowd: BTreeMap<Needs, usize>,
    refuges: BTreeMap<WorldId, Refuge>,
}

/// What a player needs of a world, besides room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Needs {
    page: bool,
    no_allow_list: bool,
}

/// Another world, as a place for this one's players.
struct Refuge {
    room: usize,
    has_page: bool,
    /// `None` if it has not answered.
    has_allow_list: Option<bool>,
}

impl Refuge {
    fn lack(&self, needs: Needs) -> Option<&'static str> {
        match self.has_allow_list {
            None => Some("did not answer"),
            _ if needs.page && !self.has_page => Some("has no page for browsers"),
            Some(true) if needs.no_allow_list => Some("takes only those on the allow-list"),
            _ => None,
        }
    }
}

impl Forecast {
    /// `has_allow_list` says whether that is in force in a world, or gives `None` if the world has not answered.
    pub fn new(world: &World, has_allow_list: impl Fn(&WorldId) -> Option<bool>) -> Self {
        let (worlds, mut forecast) = (world.resource::<Worlds>(), Self::default());
        for card in worlds.others() {
            let room = match worlds.obstacle(&card.name) {
                Some(_) => 0,
                None => card.capacity.saturating_sub(card.players) as usize,
            };
            let (has_page, has_allow_list) = (card.web.is_some(), has_allow_list(&card.name));
            forecast.refuges.insert(card.name.clone(), Refuge { room, has_page, has_allow_list });
        }
        for character in world.resource::<Roster>().characters().map(|it| world.entity(it)) {
            if let Ok((account, owner)) = character.get_components::<(&Account, &Owner)>()
                && let Some(client) = owner.0.entity()
            {
                let no_allow_list = !world.resource::<AdminActions>().allows(&account.name);
                let needs = Needs { page: is_page(world, client), no_allow_list };
                forecast.players.insert(account.name.key(), needs);
                *forecast.crowd.entry(needs).or_default() += 1;
            }
        }
        forecast
    }

    pub fn check(&self, worlds: &Worlds) -> Result<(), WouldDisconnect> {
        let stranded = self.count_stranded(None);
        if stranded == 0 {
            return Ok(());
        }
        let reason = |(name, refuge): (&WorldId, &Refuge)| {
            let lack = self.crowd.keys().find_map(|&needs| refuge.lack(needs));
            match (worlds.obstacle_or_full(name), lack) {
                (Some(why), _) => format!("{name} takes nobody, since {why}"),
                (None, Some(lack)) => format!("{name} {lack}"),
                (None, None) => format!("{name} has room for {}", refuge.room),
            }
        };
        let mut reasons: Vec<_> = self.refuges.iter().map(reason).collect();
        if reasons.is_empty() {
            reasons.push("no other world is running".into());
        }
        Err(WouldDisconnect { stranded, players: self.players.len(), reasons })
    }

    /// Leaves only the worlds that suit this player and need not keep the place for another, if there are any such.
    pub(super) fn narrow(&self, name: &NameKey, worlds: &mut Vec<&WorldCard>) {
        let Some(&needs) = self.players.get(name) else { return };
        let stranded = self.count_stranded(None);
        let is_harmless = |card: &&WorldCard| {
            self.refuges.get(&card.name).is_some_and(|it| it.room > 0 && it.lack(needs).is_none())
                && self.count_stranded(Some((needs, &card.name))) <= stranded
        };
        if worlds.iter().any(is_harmless) {
            worlds.retain(is_harmless);
        }
    }

    pub(super) fn allot(&mut self, name: &NameKey, to: &WorldId) {
        let Some(needs) = self.players.remove(name) else { return };
        self.crowd.entry(needs).and_modify(|count| *count -= 1);
        self.refuges.entry(to.clone()).and_modify(|it| it.room = it.room.saturating_sub(1));
    }

    /// How many would find no place, after one such player has gone to this world. By Hall's theorem, it is the most by
    /// which any choice of kinds of player outnumbers the room that is open to them.
    fn count_stranded(&self, after: Option<(Needs, &WorldId)>) -> usize {
        let (gone, to) = after.unzip();
        let shortfall = |choice: u32| {
            let numbered = || self.crowd.iter().zip(0..);
            let kinds = || numbered().filter(|(_, bit)| choice >> bit & 1 == 1).map(|it| it.0);
            let players = kinds().map(|(&kind, count)| count - usize::from(Some(kind) == gone));
            let room = (self.refuges.iter())
                .filter(|(_, refuge)| kinds().any(|(&kind, _)| refuge.lack(kind).is_none()))
                .map(|(name, refuge)| refuge.room - usize::from(Some(name) == to));
            players.sum::<usize>().saturating_sub(room.sum())
        };
        (0..1 << self.crowd.len()).map(shortfall).max().unwrap_or(0)
    }
}

pub(super) fn is_page(world: &World, client: Entity) -> bool {
    world.get::<Connection>(client).and_then(Connection::info).is_some_and(|info| info.is_page)
}

//! Gives each bot a real connection of its own.

use std::{
    collections::BTreeMap,
    error::Error,
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use farstep_shared::game::{
    net::{Connection, Ending, dial, websocket},
    secret::Secret,
};

use super::{bot::Bot, dialler::Dialler, playbook::Playbook, player::Player, tally::Tally};

/// Logins under way at once. It is below the server's default limit for one address.
const JOINING_AT_ONCE: usize = 16;

pub struct Swarm {
    playbook: Arc<Playbook>,
    addresses: Vec<SocketAddr>,
    /// Whether the addresses are of a page's port.
    uses_websockets: bool,
    /// The one that answered the first bot.
    server: Option<SocketAddr>,
    dialler: Dialler,
    players: Vec<Player>,
    tally: Tally,
    /// How many connections ended for each reason.
    losses: BTreeMap<String, u32>,
    last_step: Instant,
    /// Sets this run's names apart from those of earlier runs, whose keys are gone.
    mark: u16,
    started: u32,
    /// The bots stand still until the storm.
    awaits_storm: bool,
}

impl Swarm {
    pub fn new(playbook: Playbook, addresses: Vec<SocketAddr>, awaits_storm: bool) -> Self {
        Self {
            dialler: Dialler::new(playbook.terms.clone()),
            playbook: playbook.into(),
            addresses,
            uses_websockets: false,
            server: None,
            players: Vec::new(),
            tally: Tally::default(),
            losses: BTreeMap::new(),
            last_step: Instant::now(),
            mark: fastrand::u16(..),
            started: 0,
            awaits_storm,
        }
    }

    /// Bots call the first address as a page's port that has no TLS.
    pub fn use_websockets(&mut self) {
        (self.uses_websockets, self.server) = (true, self.addresses.first().copied());
    }

    /// Dials for more bots, a few at a time, until `count` have been started.
    pub fn grow_to(&mut self, count: u32) -> Result<(), Box<dyn Error>> {
        let answered =
            || Some(self.players.first()?.connection.session()?.connection.remote_address());
        self.server = self.server.or_else(answered);
        let at_once = if self.server.is_some() { JOINING_AT_ONCE } else { 1 };
        let joining = self.players.len() - self.playing() as usize;
        for _ in (self.started..count).take(at_once.saturating_sub(joining)) {
            self.started += 1;
            let name = format!("bot-{:04x}-{}", self.mark, self.started).parse()?;
            let mut bot =
                Bot::new(self.playbook.clone(), name, Secret::generate()?, self.started.into());
            if self.awaits_storm {
                bot.stay();
            }
            let connection = self.dial()?;
            self.players.push(Player::new(bot, connection));
        }
        Ok(())
    }

    fn dial(&mut self) -> std::io::Result<Connection> {
        match self.server {
            Some(server) if self.uses_websockets => {
                Ok(websocket::dial(server, self.playbook.terms.clone()))
            }
            Some(server) => self.dialler.dial(server),
            None => Ok(dial::dial(self.addresses.clone(), None, self.playbook.terms.clone())),
        }
    }

    pub fn step(&mut self) {
        let delta = std::mem::replace(&mut self.last_step, Instant::now()).elapsed();
        self.players.retain_mut(|player| {
            let Err(ending) = player.step(delta, &mut self.dialler, &mut self.tally) else {
                return true;
            };
            *self.losses.entry(explain(ending)).or_default() += 1;
            false
        });
    }

    pub fn playing(&self) -> u32 {
        self.players.iter().filter(|player| player.bot.has_joined()).count() as u32
    }

    pub fn losses(&self) -> &BTreeMap<String, u32> {
        &self.losses
    }

    /// Sends everyone home, within one second.
    pub fn storm(&mut self) {
        for player in &mut self.players {
            player.bot.go_home_in(Duration::from_secs(1).mul_f32(0.9 * fastrand::f32()));
        }
    }

    /// What has happened since the last call.
    pub fn take_tally(&mut self) -> Tally {
        std::mem::take(&mut self.tally)
    }

    pub fn log_out(&mut self) {
        self.players
            .drain(..)
            .for_each(|mut player| player.connection.hang_up("logged out".into()));
    }
}

fn explain(ending: Ending) -> String {
    match ending {
        Ending::Said(words) => words.replace(char::is_control, ""),
        Ending::Breach(breach) => format!("The server {breach}."),
        Ending::Busy => "The server has no place for another connection.".into(),
        Ending::KeyChanged(_) | Ending::Lost => "The server does not answer.".into(),
    }
}

//! Gives each bot a real connection of its own.

use std::{
    collections::{BTreeMap, VecDeque},
    error::Error,
    net::SocketAddr,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use farstep_shared::game::{
    STEP,
    net::{Connection, Ending, dial, websocket},
    secret::Secret,
};

use super::{bot::Bot, dialler::Dialler, playbook::Playbook, player::Player, tally::Tally};

/// Logins under way at once. It is the server's default limit for one address.
const JOINING_AT_ONCE: usize = 32;
/// A login is several exchanges, and none of them need wait for the bots' next step.
const JOINING_PACE: Duration = Duration::from_millis(5);
/// How long no bot calls after the server has had no place for one.
const CROWDED_PAUSE: Duration = Duration::from_millis(100);

pub struct Swarm {
    playbook: Arc<Playbook>,
    addresses: Vec<SocketAddr>,
    /// Whether the addresses are of a page's port.
    uses_websockets: bool,
    /// The one that answered the first bot.
    server: Option<SocketAddr>,
    dialler: Dialler,
    /// Those that are to call again.
    waiting: VecDeque<Bot>,
    next_call: Instant,
    joining: Vec<Player>,
    players: Vec<Player>,
    tally: Tally,
    /// How many connections ended for each reason.
    losses: BTreeMap<String, u32>,
    /// When the players, and those that are joining, were last stepped.
    last_steps: [Instant; 2],
    next_step: Instant,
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
            waiting: VecDeque::new(),
            next_call: Instant::now(),
            joining: Vec::new(),
            players: Vec::new(),
            tally: Tally::default(),
            losses: BTreeMap::new(),
            last_steps: [Instant::now(); 2],
            next_step: Instant::now(),
            mark: fastrand::u16(..),
            started: 0,
            awaits_storm,
        }
    }

    /// Bots call the first address as a page's port that has no TLS.
    pub fn use_websockets(&mut self) {
        (self.uses_websockets, self.server) = (true, self.addresses.first().copied());
    }

    /// Makes one step, and spends the wait for it on logins, until `count` bots have been started and have had their
    /// answers.
    pub fn step_towards(&mut self, count: u32) -> Result<(), Box<dyn Error>> {
        if self.joining.is_empty() {
            self.last_steps[1] = Instant::now();
        }
        loop {
            self.dial_more(count)?;
            thread::sleep(JOINING_PACE.min(self.time_to_step()));
            self.step_joining();
            if self.time_to_step().is_zero() {
                self.step();
                return Ok(());
            }
            if self.joining.is_empty() && self.waiting.is_empty() && self.started >= count {
                return Ok(());
            }
        }
    }

    fn time_to_step(&self) -> Duration {
        self.next_step.saturating_duration_since(Instant::now())
    }

    fn dial_more(&mut self, count: u32) -> Result<(), Box<dyn Error>> {
        let answered =
            || Some(self.players.first()?.connection.session()?.connection.remote_address());
        self.server = self.server.or_else(answered);
        let at_once = match self.server {
            _ if self.is_shut_out() || Instant::now() < self.next_call => 0,
            Some(_) => JOINING_AT_ONCE,
            None => 1,
        };
        while self.joining.len() < at_once {
            let bot = match self.waiting.pop_front() {
                Some(bot) => bot,
                None if self.started < count => self.make_bot()?,
                None => break,
            };
            let connection = self.dial()?;
            self.joining.push(Player::new(bot, connection));
        }
        Ok(())
    }

    /// Whether the server has refused or dropped every bot that has had its answer. It will not let in the rest.
    pub fn is_shut_out(&self) -> bool {
        self.players.is_empty() && self.waiting.is_empty() && !self.losses.is_empty()
    }

    fn make_bot(&mut self) -> Result<Bot, Box<dyn Error>> {
        self.started += 1;
        let name = format!("bot-{:04x}-{}", self.mark, self.started).parse()?;
        let mut bot =
            Bot::new(self.playbook.clone(), name, Secret::generate()?, self.started.into());
        if self.awaits_storm {
            bot.stay();
        }
        Ok(bot)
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

    /// One that the server has no place for just now calls again, as a player's game does.
    fn step_joining(&mut self) {
        let delta = std::mem::replace(&mut self.last_steps[1], Instant::now()).elapsed();
        for mut player in std::mem::take(&mut self.joining) {
            match player.step(delta, &mut self.dialler, &mut self.tally) {
                Ok(()) if player.bot.has_joined() => self.players.push(player),
                Ok(()) => self.joining.push(player),
                Err(ending) if ending.is_crowded() && self.server.is_some() => {
                    self.next_call = Instant::now() + CROWDED_PAUSE;
                    self.requeue(player)
                }
                Err(ending) => *self.losses.entry(explain(ending)).or_default() += 1,
            }
        }
    }

    fn requeue(&mut self, Player { mut bot, .. }: Player) {
        bot.log_in_again();
        self.waiting.push_back(bot);
    }

    /// Has everyone log in anew, as after a restart.
    pub fn call_again(&mut self) {
        std::mem::take(&mut self.players).into_iter().for_each(|player| self.requeue(player));
    }

    /// Waits until a step is due, and makes it.
    pub fn step(&mut self) {
        thread::sleep(self.time_to_step());
        self.next_step = (self.next_step + STEP).max(Instant::now());
        let delta = std::mem::replace(&mut self.last_steps[0], Instant::now()).elapsed();
        self.players.retain_mut(|player| {
            let Err(ending) = player.step(delta, &mut self.dialler, &mut self.tally) else {
                return true;
            };
            *self.losses.entry(explain(ending)).or_default() += 1;
            false
        });
    }

    pub fn playing(&self) -> u32 {
        self.players.len() as u32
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
            .chain(self.joining.drain(..))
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

use std::{collections::BTreeMap, time::Duration};

use farstep_shared::teleport::RouteId;

/// What a crowd of bots has been through.
#[derive(Default)]
pub struct Tally {
    /// How many teleports ended in each way.
    pub teleports: BTreeMap<RouteId, BTreeMap<&'static str, u32>>,
    /// For routes that move on the clock, visits aside: from when the move was due, by the bot's own clock, to the reveal.
    pub reveal_delays: Vec<Duration>,
    /// Orders to attack a monster.
    pub attacks: u32,
    pub gifts: u32,
    /// Resets of a copy, counted by each member who is told.
    pub resets: u32,
    /// From the server, and to it.
    pub down: Flow,
    pub up: Flow,
}

/// What was handed to the transport, or came from it.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    pub bytes: usize,
    /// One step's messages on one connection share a packet.
    pub packets: usize,
}

impl Flow {
    pub(super) fn add_step(&mut self, bytes: Option<usize>) {
        self.bytes += bytes.unwrap_or_default();
        self.packets += usize::from(bytes.is_some());
    }
}

impl Tally {
    pub(super) fn count(&mut self, route: RouteId, outcome: &'static str) {
        *self.teleports.entry(route).or_default().entry(outcome).or_default() += 1;
    }
}

/// The least sample that this share of them does not exceed; zero if there are none.
pub fn percentile(samples: &[Duration], share: f64) -> Duration {
    let mut sorted = samples.to_vec();
    sorted.sort_unstable();
    let rank = (share * sorted.len() as f64).ceil() as usize;
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or_default()
}

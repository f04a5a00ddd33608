//! A seeded network, as bad as each of replicon's channels allows.

use std::{collections::VecDeque, sync::mpsc::TryRecvError, time::Duration};

use bevy_replicon::prelude::*;

use crate::teleport::link::{Link, Packet};

/// What the network and the machine do to one client.
#[derive(Clone, Debug, Default)]
pub struct LinkConditions {
    /// The time that a message takes in each direction.
    pub delay: Duration,
    /// Up to this much more for each message, so that channels overtake one another.
    pub jitter: Duration,
    /// The chance that a message is lost, from 0 to 1. A reliable one then comes a round trip late.
    /// An unreliable one never comes, and is as likely to come twice.
    pub loss: f32,
    /// The client's messages wait until this is unset.
    pub uplink_blocked: bool,
    /// The server's messages wait until this is unset.
    pub downlink_blocked: bool,
    /// The client runs no frames. Its next one is as long as the freeze.
    pub frozen: bool,
}

/// One connection under [`LinkConditions`], for a harness of your own.
pub struct Wire {
    server_side: Link,
    client_side: Link,
    up: Lane,
    down: Lane,
    rng: fastrand::Rng,
}

impl Wire {
    /// Returns the wire, the server's end and the client's end.
    pub fn new(channels: &RepliconChannels, seed: u64) -> (Self, Link, Link) {
        let ((server_end, server_side), (client_end, client_side)) = (Link::pair(), Link::pair());
        let (up, down) =
            (Lane::new(channels.client_channels()), Lane::new(channels.server_channels()));
        (
            Self { server_side, client_side, up, down, rng: fastrand::Rng::with_seed(seed) },
            server_end,
            client_end,
        )
    }

    /// Carries what is due at `now`. Returns whether both ends are still there.
    pub fn relay(&mut self, conditions: &LinkConditions, now: Duration) -> bool {
        self.up.collect(&mut self.client_side, conditions, now, &mut self.rng);
        self.down.collect(&mut self.server_side, conditions, now, &mut self.rng);
        let up_open = conditions.uplink_blocked || self.up.deliver(&self.server_side, now);
        let down_open = conditions.downlink_blocked || self.down.deliver(&self.client_side, now);
        up_open && down_open
    }
}

struct Lane {
    /// Each channel's guarantee, and when its latest message is due.
    channels: Vec<(Channel, Duration)>,
    /// Sorted by when each is due.
    in_flight: VecDeque<(Duration, Packet)>,
    sender_gone: bool,
}

impl Lane {
    fn new(channels: &[Channel]) -> Self {
        let channels = channels.iter().map(|&kind| (kind, Duration::ZERO)).collect();
        Self { channels, in_flight: VecDeque::new(), sender_gone: false }
    }

    fn collect(
        &mut self,
        from: &mut Link,
        conditions: &LinkConditions,
        now: Duration,
        rng: &mut fastrand::Rng,
    ) {
        loop {
            let packet = match from.receive() {
                Ok(packet) => packet,
                Err(error) => return self.sender_gone = error == TryRecvError::Disconnected,
            };
            let (lost, repeated) = (rng.f32() < conditions.loss, rng.f32() < conditions.loss);
            let mut due = || now + conditions.delay + conditions.jitter.mul_f32(rng.f32());
            let resent =
                if lost { 2 * conditions.delay + conditions.jitter } else { Duration::ZERO };
            let channel = match packet {
                Packet::Message { channel, .. } => self.channels.get_mut(channel),
                Packet::Close { .. } => None,
            };
            let arrivals = match channel {
                Some((Channel::Unreliable, _)) => [(!lost).then(&mut due), repeated.then(due)],
                Some((Channel::Ordered, latest)) => {
                    *latest = (due() + resent).max(*latest);
                    [Some(*latest), None]
                }
                Some((Channel::Unordered, _)) | None => [Some(due() + resent), None],
            };
            for due in arrivals.into_iter().flatten() {
                let index = self.in_flight.partition_point(|(other, _)| *other <= due);
                self.in_flight.insert(index, (due, packet.clone()));
            }
        }
    }

    /// Returns whether anything more can come.
    fn deliver(&mut self, to: &Link, now: Duration) -> bool {
        while let Some((_, packet)) = self.in_flight.pop_front_if(|(due, _)| *due <= now) {
            to.send(packet);
        }
        !(self.sender_gone && self.in_flight.is_empty())
    }
}

//! Stands between every connection and the game. It runs on the simulation's clock, above the
//! transport, so in-process tests meet the same limits as real clients.

use std::{cmp::Reverse, collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use bevy_replicon::{prelude::*, shared::message::registry::RemoteMessageRegistry};
use farstep_shared::{
    game::protocol::{Crowded, LOGIN_CHANNEL, Look, SILENCE_LIMIT},
    teleport::protocol::TeleportClientMessage,
};

use super::{
    dismissal::{Dismiss, Dismissal},
    looks::{Looker, Pass},
    peer::Peer,
};

/// A stalled network delivers this much of a client's traffic at once.
const BURST: Duration = Duration::from_secs(5);
/// A client that is fetching the content has time to do so at this many bytes a second.
const SLOWEST_FETCH: u64 = 32 << 10;
/// An honest client has sent its login by this long after its first packet.
const HANDSHAKE_TIME: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<ConnectedClient, Meter>().add_systems(
        PreUpdate,
        (screen_messages, enforce_deadlines, limit_pending)
            .chain()
            .after(ServerSystems::ReceivePackets)
            .before(ServerSystems::Receive),
    );
}

/// What connections may ask of the server. Each is well above what real play needs.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Limits {
    pub players: u32,
    pub message_bytes: u32,
    pub messages_per_second: u32,
    pub login_time: Duration,
    pub pending: u32,
    pub pending_per_address: u32,
    pub new_characters_per_hour: u32,
    pub exempt_loopback: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            players: 1000,
            message_bytes: 2048,
            messages_per_second: 120,
            login_time: Duration::from_secs(10),
            pending: 256,
            pending_per_address: 32,
            new_characters_per_hour: 10,
            exempt_loopback: true,
        }
    }
}

/// Counts something against a rate, forgiving a burst.
#[derive(Default)]
struct Allowance {
    spent: f32,
}

impl Allowance {
    /// Whether one more is still within the rate.
    fn spend(&mut self, per_second: u32) -> bool {
        self.spent += 1.0;
        self.spent <= per_second as f32 * BURST.as_secs_f32()
    }

    fn recover(&mut self, time: Duration, per_second: u32) {
        self.spent = (self.spent - per_second as f32 * time.as_secs_f32()).max(0.0);
    }
}

#[derive(Component, Default)]
pub(super) struct Meter {
    age: Duration,
    /// Added to the time that it has to log in.
    extra_time: Duration,
    silence: Duration,
    messages: Allowance,
    /// Whether a login of its own awaits an answer, or has been accepted.
    sent_login: bool,
    /// Whether that login has a ticket.
    is_crossing: bool,
    /// Its age at its first login.
    first_login: Option<Duration>,
    offence: Option<Dismissal>,
}

/// A pending connection's claim to a place, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// A login is being served. The longest wait goes first, so that none is thrown out half done.
    Asking(Reverse<Duration>),
    /// The connection is this old, and may be about to log in.
    New(Duration),
    /// The client is getting the content or another key, and sent its first login this long ago.
    Preparing(Reverse<Duration>),
    /// The connection is this old, and has sent no login.
    Idle(Duration),
}

impl Meter {
    fn standing(&self) -> Standing {
        match self.first_login.map(|then| Reverse(self.age - then)) {
            Some(wait) if self.sent_login => Standing::Asking(wait),
            Some(wait) => Standing::Preparing(wait),
            None if self.age < HANDSHAKE_TIME => Standing::New(self.age),
            None => Standing::Idle(self.age),
        }
    }

    /// Starts its time to log in afresh, since the wait is not its fault.
    pub fn excuse(&mut self) {
        self.extra_time = self.extra_time.max(self.age);
    }

    /// Lets its orders through before its login has been answered, for the plugin to keep.
    pub fn allow_orders(&mut self) {
        self.is_crossing = true;
    }

    pub fn allow_another_login(&mut self) {
        self.sent_login = false;
    }

    /// Lets the client fetch this many bytes and log in again. Asking twice gains it no more time.
    pub fn allow_fetch(&mut self, size: u64) {
        self.allow_another_login();
        self.extra_time = self.extra_time.max(Duration::from_secs(size.div_ceil(SLOWEST_FETCH)));
    }
}

fn screen_messages(
    limits: Res<Limits>,
    (channels, registry): (Res<RepliconChannels>, Res<RemoteMessageRegistry>),
    mut messages: ResMut<ServerMessages>,
    mut clients: Query<(&mut Meter, Has<AuthorizedClient>)>,
) {
    let looks = registry.client_message_channel::<Look>();
    let orders = registry.client_message_channel::<TeleportClientMessage>();
    for channel in 0..channels.client_channels().len() {
        let received: Vec<_> = messages.drain_received(channel).collect();
        for (client, bytes) in received {
            let Ok((mut meter, logged_in)) = clients.get_mut(client) else { continue };
            meter.silence = Duration::ZERO;
            let is_login = channel == LOGIN_CHANNEL;
            if is_login {
                meter.first_login = meter.first_login.or(Some(meter.age));
            }
            if bytes.len() > limits.message_bytes as usize {
                meter.offence = Some(Dismissal::Oversized);
            } else if !meter.messages.spend(limits.messages_per_second) {
                meter.offence = Some(Dismissal::Flooding);
            } else if is_login && std::mem::replace(&mut meter.sent_login, true) {
                meter.offence = Some(Dismissal::Nonsense);
            }
            let is_early = Some(channel) == looks || (Some(channel) == orders && meter.is_crossing);
            if meter.offence.is_none() && (logged_in || is_login || is_early) {
                messages.insert_received(client, channel, bytes);
            }
        }
    }
}

fn enforce_deadlines(
    mut commands: Commands,
    time: Res<Time>,
    limits: Res<Limits>,
    clients: Query<(Entity, &Peer, &mut Meter, Has<AuthorizedClient>, Has<Pass>, Has<Looker>)>,
) {
    for (entity, peer, mut meter, logged_in, has_pass, is_looking) in clients {
        meter.age += time.delta();
        if is_looking {
            meter.excuse();
        }
        meter.silence += time.delta();
        meter.messages.recover(time.delta(), limits.messages_per_second);
        let lapse = if *peer == Peer::Host {
            // A host's long frame is no reason to end its own game.
            None
        } else if logged_in {
            (meter.silence > SILENCE_LIMIT).then_some(Dismissal::Silent)
        } else {
            let why = if has_pass { Dismissal::NotVouchedFor } else { Dismissal::SlowLogin };
            (meter.age > limits.login_time + meter.extra_time).then_some(why)
        };
        if let Some(why) = meter.offence.take().or(lapse) {
            commands.trigger(Dismiss { entity, why });
        }
    }
}

/// The places are shared evenly among addresses, and within each by [`Standing`]. An honest client
/// logs in at once, so idlers cannot crowd it out, and it calls again if it is turned away.
fn limit_pending(
    mut commands: Commands,
    limits: Res<Limits>,
    pending: Query<(Entity, &Peer, &Meter), (Without<AuthorizedClient>, Without<Looker>)>,
) {
    let mut best_first: Vec<_> =
        pending.iter().filter(|(_, peer, _)| **peer != Peer::Host).collect();
    best_first.sort_by_key(|(entity, _, meter)| (meter.standing(), *entity));

    let mut seen = BTreeMap::new();
    let mut rank = |peer: &Peer| *seen.entry(peer.address()).and_modify(|it| *it += 1).or_insert(1);
    let mut ranked: Vec<_> = best_first
        .into_iter()
        .map(|(entity, peer, meter)| (!meter.sent_login, rank(peer), entity))
        .collect();
    ranked.sort_by_key(|&(is_idle, rank, _)| (is_idle, rank));

    let mut kept = 0;
    for (_, rank, entity) in ranked {
        if kept < limits.pending && rank <= limits.pending_per_address {
            kept += 1;
        } else {
            commands.trigger(Dismiss { entity, why: Dismissal::TooManyPending(Crowded) });
        }
    }
}

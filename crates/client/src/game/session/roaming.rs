//! Finds the way to a world that will have the player: when sent on, when turned away by a crowd, and
//! when its own has died.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        address::ServerAddress,
        language::tr,
        protocol::ServerMessage,
        realm::{WorldCard, WorldState},
        secret::Digest,
    },
    teleport::{
        Registry, WorldId,
        link::{HangUp, Standby},
    },
};
use thiserror::Error;

use super::{
    crossing::Crossing,
    remote::Remote,
    state::{Connect, CurrentConnection, Dropped, Failed, Failure, Screen, Session},
    worlds::Worlds,
};

/// How often one login may be sent on, and how many worlds one search may ask.
const MOST_HOPS: u8 = 8;
const MOST_TRIES: usize = 4;
/// How long a client waits for a place, which those ahead of it may need for fetching the content.
const LONGEST_QUEUE: Duration = Duration::from_secs(300);
/// The mean pause before calling again. It doubles each time, from the first of these to the second.
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(4)];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Search>()
        .add_observer(|_: On<Connect>, mut search: ResMut<Search>| *search = default())
        .add_observer(note_call)
        .add_observer(look_elsewhere)
        .add_systems(Update, call_again)
        .add_systems(PreUpdate, hear.after(ClientSystems::Receive))
        .add_systems(Last, notice_stranding);
}

/// Why the player is not in the world yet, in the player's words.
#[derive(Event, Clone, Debug, Error, PartialEq)]
pub enum Delayed {
    #[error("{}", tr!("loading-searching"))]
    Searching,
    #[error("{}", tr!("loading-waiting", world = _0))]
    Waiting(WorldId),
    #[error("{}", tr!("loading-crowded"))]
    Crowded,
}

/// Since the last welcome.
#[derive(Resource, Default)]
struct Search {
    hops: u8,
    tries: usize,
    waits_for: Option<WorldId>,
    /// The latest that was called.
    remote: Option<Remote>,
    /// How often a crowd has turned the player away, and when it first did, by the real clock.
    crowded: Option<(u32, Duration)>,
}

/// Stands in for a connection until this time, by the real clock.
#[derive(Component)]
struct CallAgain(Remote, Duration);

impl Search {
    /// `None` once the player has waited too long.
    fn queue(&mut self, session: &Session, now: Duration) -> Option<CallAgain> {
        let (times, since) = self.crowded.get_or_insert((0, now));
        let mean = PAUSES[0].saturating_mul(2_u32.saturating_pow(*times)).min(PAUSES[1]);
        // Those who were turned away together come back apart.
        let pause = mean.mul_f32(0.5 + f32::from(lot(session, *times)) / 256.0);
        *times += 1;
        let remote = self.remote.clone().filter(|_| now < *since + LONGEST_QUEUE)?;
        Some(CallAgain(Remote { key: session.key.or(remote.key), ..remote }, now + pause))
    }
}

fn note_call(
    add: On<Add, Remote>,
    remotes: Query<&Remote, With<CurrentConnection>>,
    mut search: ResMut<Search>,
) {
    if let Ok(remote) = remotes.get(add.entity) {
        search.remote = Some(remote.clone());
    }
}

fn call_again(mut commands: Commands, time: Res<Time<Real>>, queued: Single<(Entity, &CallAgain)>) {
    let (entity, CallAgain(remote, due)) = *queued;
    if time.elapsed() >= *due {
        commands.entity(entity).try_remove::<CallAgain>().try_insert(remote.clone());
    }
}

fn hear(
    mut commands: Commands,
    mut server_messages: MessageReader<ServerMessage>,
    mut search: ResMut<Search>,
    session: Res<Session>,
    connection: Single<(Entity, Option<&Remote>), With<CurrentConnection>>,
) {
    let (entity, remote) = *connection;
    let mut sent_to = None;
    for message in server_messages.read() {
        match message {
            ServerMessage::Welcome(_) => *search = default(),
            ServerMessage::GoTo(world) => sent_to = Some(world.clone()),
            ServerMessage::Waiting(world) if search.waits_for.as_ref() != Some(world) => {
                search.waits_for = Some(world.clone());
                commands.trigger(Delayed::Waiting(world.clone()));
            }
            _ => (),
        }
    }
    match sent_to {
        None => (),
        Some(_) if search.hops == MOST_HOPS => {
            commands.trigger(Failed::new(Failure::SentInCircles))
        }
        Some(world) if cfg!(target_family = "wasm") && world.web.is_none() => {
            commands.trigger(Failed::new(Failure::NoPage(world.name)))
        }
        Some(WorldCard { address, .. }) => {
            search.hops += 1;
            commands.trigger(HangUp { entity, reason: "sent on".into() });
            commands.entity(entity).try_despawn();
            // If that world has died meanwhile, this one will wait for it to lapse.
            let others = remote.map(|remote| remote.address.clone()).into_iter().collect();
            commands.spawn((CurrentConnection, Remote { address, others, key: session.key }));
        }
    }
}

/// A connection lost while another world was awaited starts no search. That wait can end with no world.
fn notice_stranding(
    mut commands: Commands,
    (screen, next): (Res<State<Screen>>, Res<NextState<Screen>>),
    (worlds, session): (Res<Worlds>, Res<Session>),
    connections: Query<(), Or<(With<CurrentConnection>, With<Standby>)>>,
) {
    let is_staying = matches!(*next, NextState::Unchanged)
        && matches!(screen.get(), Screen::Entering | Screen::Playing);
    if is_staying && session.login.is_some() && !worlds.0.is_empty() && connections.is_empty() {
        commands.trigger(Dropped(Failure::Lost.into()));
    }
}

fn look_elsewhere(
    dropped: On<Dropped>,
    mut commands: Commands,
    (crossing, worlds, registry, session): (
        Res<Crossing>,
        Res<Worlds>,
        Res<Registry>,
        Res<Session>,
    ),
    standby: Query<(), With<Standby>>,
    time: Res<Time<Real>>,
    mut search: ResMut<Search>,
    mut screen: ResMut<NextState<Screen>>,
) {
    if crossing.awaits_answer() && !standby.is_empty() {
        return;
    }
    let is_first = search.crowded.is_none();
    if dropped.0.is_crowded()
        && let Some(call) = search.queue(&session, time.elapsed())
    {
        commands.spawn((CurrentConnection, call));
        if is_first {
            commands.trigger(Delayed::Crowded);
        }
        return;
    }
    let is_lost = matches!(*dropped.0, Failure::Lost) || crossing.has_ticket();
    // A dial that nobody answered has tried every world already.
    let may_go_on = search.tries > 0 && !matches!(*dropped.0, Failure::Unreachable(_));
    let mut addresses = in_order(&worlds, registry.world(), &session, search.tries);
    let has_hope = (is_lost || may_go_on) && search.tries < MOST_TRIES;
    let Some(address) = addresses.next().filter(|_| has_hope) else {
        return commands.trigger(Failed(dropped.0.clone()));
    };
    commands.spawn((
        CurrentConnection,
        Remote { address, others: addresses.collect(), key: session.key },
    ));
    NextState::set_if_neq(&mut screen, Screen::Entering);
    if search.tries == 0 {
        commands.trigger(Delayed::Searching);
    }
    search.tries += 1;
}

/// Those that were up come first. Each player starts at another of them, and each try at the next.
fn in_order(
    worlds: &Worlds,
    lost: Option<&WorldId>,
    session: &Session,
    tries: usize,
) -> impl Iterator<Item = ServerAddress> + use<> {
    let (mut likely, unlikely): (Vec<_>, Vec<_>) = worlds
        .0
        .iter()
        .cloned()
        .partition(|it| it.state == WorldState::Up && it.compatible && Some(&it.name) != lost);
    let turn = usize::from(lot(session, 0)) + tries;
    let turn = turn.checked_rem(likely.len()).unwrap_or_default();
    likely.rotate_left(turn);
    likely.into_iter().chain(unlikely).map(|world| world.address)
}

/// A number that differs from player to player and from draw to draw, and is the same in every run.
fn lot(session: &Session, draw: u32) -> u8 {
    let name = session.attempt.as_ref().map(|attempt| attempt.name.as_str()).unwrap_or_default();
    <[u8; 32]>::from(Digest::of(name.as_bytes()))[draw as usize % 32]
}

//! The client's part in a teleport to another world.
//!
//! It dials that world as the journey starts. Behind the cover it shows its ticket there, and plays on
//! that connection from the first word that comes back. Replicon stays connected throughout.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::{postcard_utils, prelude::*};
use farstep_shared::{
    game::{
        net::{Connection, Ending, transport::Active},
        protocol::{LOGIN_CHANNEL, Login, ServerMessage, TurnBack},
        realm::WorldCard,
        secret::{Binding, Secret},
    },
    teleport::{
        Attempt, Registry, WarmPoint,
        link::{HangUp, Link, Standby},
    },
};

use super::{
    download::Download,
    remote::Remote,
    state::{CurrentConnection, Session},
    worlds::Worlds,
};
use crate::teleport::{
    CoverHold, ServerChanged, TeleportClientSystems, TeleportStatus, Transition,
};

const REDIAL_PAUSE: Duration = Duration::from_millis(500);
/// A server closes a connection that has not logged in after 10 s, so a long cast gets a fresh one.
const LONGEST_STANDBY: Duration = Duration::from_secs(7);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Crossing>()
        .add_systems(OnExit(ClientState::Connected), |mut crossing: ResMut<Crossing>| {
            *crossing = default()
        })
        .add_systems(
            PreUpdate,
            (
                watch_standby.before(ClientSystems::ReceivePackets),
                stay_connected.after(ClientSystems::ReceivePackets),
                hear.after(ClientSystems::Receive),
            ),
        )
        .add_systems(
            Update,
            (
                await_the_other_world.in_set(TeleportClientSystems::Warm),
                (dial_ahead, show_ticket, lift_cover).chain().after(TeleportClientSystems::Advance),
            ),
        );
}

#[derive(Resource, Default)]
pub(super) struct Crossing {
    /// From when it comes until one of the two worlds says welcome.
    ticket: Option<Ticket>,
    /// By the real clock.
    dialled_at: Option<Duration>,
    /// The other world has had no place for this journey's call. To call again before the ticket has come
    /// would only take a neighbour's.
    is_crowded_out: bool,
}

struct Ticket {
    attempt: Attempt,
    to: WorldCard,
    secret: Secret,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Held,
    Shown,
    /// The connection in use is the other world's.
    Swapped,
    TurnedBack,
}

impl Crossing {
    /// The character is between worlds, so what the old one says as it hangs up is no last word.
    pub fn has_ticket(&self) -> bool {
        self.ticket.is_some()
    }

    /// The other world may yet answer, whatever becomes of the old one.
    pub fn awaits_answer(&self) -> bool {
        self.stage() == Some(Stage::Shown)
    }

    fn stage(&self) -> Option<Stage> {
        self.ticket.as_ref().map(|ticket| ticket.stage)
    }
}

fn hear(mut server_messages: MessageReader<ServerMessage>, mut crossing: ResMut<Crossing>) {
    for message in server_messages.read() {
        match message {
            ServerMessage::Ticket(attempt, to, secret) => {
                let (attempt, to, secret) = (*attempt, to.clone(), secret.clone());
                crossing.ticket = Some(Ticket { attempt, to, secret, stage: Stage::Held });
            }
            ServerMessage::Welcome(_) => crossing.ticket = None,
            _ => (),
        }
    }
}

/// Keeps a second connection for exactly as long as a journey needs one.
fn dial_ahead(
    mut commands: Commands,
    (time, status, worlds, session): (
        Res<Time<Real>>,
        Res<TeleportStatus>,
        Res<Worlds>,
        Res<Session>,
    ),
    mut crossing: ResMut<Crossing>,
    standby: Option<Single<(Entity, &Remote), With<Standby>>>,
) {
    let age = crossing.dialled_at.map_or(Duration::MAX, |then| time.elapsed() - then);
    let bound_for = status.journey().and_then(|journey| journey.world());
    crossing.is_crowded_out &= bound_for.is_some();
    let wanted = match &crossing.ticket {
        Some(ticket) => {
            Some(&ticket.to).filter(|_| matches!(ticket.stage, Stage::Held | Stage::Shown))
        }
        None if crossing.is_crowded_out || (standby.is_some() && age > LONGEST_STANDBY) => None,
        None => worlds.0.iter().find(|world| Some(&world.name) == bound_for),
    };
    match (wanted.map(|world| world.address.clone()), standby.as_deref()) {
        (Some(address), None) if age >= REDIAL_PAUSE => {
            commands.spawn((Standby, Remote { address, others: Vec::new(), key: session.key }));
            crossing.dialled_at = Some(time.elapsed());
        }
        (wanted, Some(&(entity, remote))) if wanted.as_ref() != Some(&remote.address) => {
            commands.entity(entity).despawn();
            crossing.dialled_at = None;
        }
        _ => (),
    }
}

fn show_ticket(
    mut commands: Commands,
    standby: Single<AnyOf<(&mut Connection, &Link)>, With<Standby>>,
    (status, transition, session): (Res<TeleportStatus>, Res<Transition>, Res<Session>),
    mut crossing: ResMut<Crossing>,
    holds: Query<(), With<HoldFor>>,
) -> Result {
    let is_due = |ticket: &&mut Ticket| {
        let is_current =
            status.journey().is_some_and(|journey| journey.attempt() == ticket.attempt);
        ticket.stage == Stage::Held && is_current && transition.cover() == 1.0
    };
    let Some(ticket) = crossing.ticket.as_mut().filter(is_due) else { return Ok(()) };
    let binding = match &standby.0 {
        Some(connection) => connection.binding(),
        None => Some(Binding::IN_PROCESS),
    };
    let Some((credentials, binding)) = session.login.as_ref().zip(binding) else { return Ok(()) };
    let mut bytes = Vec::new();
    postcard_utils::to_extend_mut(
        &Login { ticket: Some(ticket.secret.clone()), ..credentials.login(binding) },
        &mut bytes,
    )?;
    match standby.into_inner() {
        (Some(mut connection), _) => {
            connection.send(LOGIN_CHANNEL, &bytes);
            connection.flush();
        }
        (_, link) => link.ok_or("a standby has no connection")?.post(LOGIN_CHANNEL, bytes.into()),
    }
    ticket.stage = Stage::Shown;
    let fade_in = status.journey().map(|journey| journey.route().fade_in).unwrap_or_default();
    if holds.is_empty() {
        commands.spawn((HoldFor(ticket.attempt), CoverHold::new(fade_in)));
    }
    Ok(())
}

/// The swap can come at any moment from now on, and a late report from the old world could set the
/// journey back to before its fade.
#[derive(Component)]
struct HoldFor(Attempt);

fn lift_cover(
    mut commands: Commands,
    status: Res<TeleportStatus>,
    hold: Single<(Entity, &HoldFor)>,
) {
    let (entity, &HoldFor(attempt)) = *hold;
    if status.journey().is_none_or(|journey| journey.attempt() != attempt) {
        commands.entity(entity).despawn();
    }
}

fn watch_standby(
    mut commands: Commands,
    standby: Single<(Entity, AnyOf<(&mut Connection, &mut Link)>), With<Standby>>,
    current: Option<Single<Entity, With<CurrentConnection>>>,
    mut crossing: ResMut<Crossing>,
    mut registry: ResMut<Registry>,
    mut turn_backs: MessageWriter<TurnBack>,
) {
    let (entity, (connection, link)) = standby.into_inner();
    let has_mail = match (connection, link) {
        (Some(mut connection), _) => connection.peek(),
        (_, Some(mut link)) => {
            link.peek().map_err(|words| words.map_or(Ending::Lost, Ending::Said))
        }
        (None, None) => return,
    };
    let Crossing { ticket, is_crowded_out, .. } = &mut *crossing;
    match (ticket, &has_mail) {
        // With the old world gone, the new one's ending is the session's.
        (Some(ticket), _)
            if ticket.stage == Stage::Shown && (has_mail == Ok(true) || current.is_none()) =>
        {
            ticket.stage = Stage::Swapped;
            registry.set_world(Some(ticket.to.name.clone()));
            let old = current.map(Single::into_inner);
            commands.queue(move |world: &mut World| swap(world, old, entity));
        }
        (ticket, Err(ending)) => {
            commands.entity(entity).despawn();
            *is_crowded_out = ending.is_crowded();
            match ticket {
                // That world has not looked at the ticket, so it can be shown again.
                Some(ticket) if ending.is_crowded() => ticket.stage = Stage::Held,
                Some(ticket) => {
                    ticket.stage = Stage::TurnedBack;
                    turn_backs.write(TurnBack(ticket.attempt, ending.words().map(String::from)));
                }
                None => (),
            }
        }
        _ => (),
    }
}

fn swap(world: &mut World, old: Option<Entity>, new: Entity) {
    if let Some(entity) = old {
        world.trigger(HangUp { entity, reason: "crossed".into() });
        world.flush();
    }
    let mut new = world.entity_mut(new);
    new.remove::<Standby>().insert(CurrentConnection);
    if new.contains::<Connection>() {
        new.insert(Active);
    }
    world.resource_mut::<NextState<ClientState>>().reset();
    // What the old world never took is refused here, so the new one must not answer it too.
    world.resource_mut::<ClientMessages>().drain_sent().for_each(drop);
    world.trigger(ServerChanged);
}

fn stay_connected(
    crossing: Res<Crossing>,
    standby: Query<(), With<Standby>>,
    mut next: ResMut<NextState<ClientState>>,
) {
    if crossing.awaits_answer() && !standby.is_empty() {
        next.reset();
    }
}

/// No destination is finished while its world, or that world's content, is still to come.
fn await_the_other_world(
    crossing: Res<Crossing>,
    downloads: Query<(), With<Download>>,
    points: Query<&mut WarmPoint>,
) {
    if crossing.has_ticket() || !downloads.is_empty() {
        points
            .into_iter()
            .filter(|point| point.attempt().is_some())
            .for_each(|mut point| point.hold());
    }
}

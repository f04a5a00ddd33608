//! The client's part in a teleport to another world.
//!
//! It dials that world as the journey starts, unless it is looking into it already. Behind the cover, or in a gate that
//! fills the view, it shows its ticket there. It plays on that connection from the first word that is no part of a look.
//! Replicon stays connected throughout.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::{prelude::*, shared::message::registry::RemoteMessageRegistry};
use farstep_shared::{
    game::{
        net::{Connection, transport::Active},
        protocol::{LOGIN_CHANNEL, Login, ServerMessage, TurnBack},
        realm::WorldCard,
        secret::Secret,
    },
    teleport::{
        Attempt, Registry, Sequence, WarmPoint,
        link::{HangUp, Standby},
    },
};

use super::{
    content::{self, FarEdition},
    download::Download,
    looking::{Beyond, Looking},
    remote::Remote,
    standby::Line,
    state::{CurrentConnection, Session},
    worlds::Worlds,
};
use crate::teleport::{
    CoverHold, ServerChanged, TeleportClientSystems, TeleportStatus, Transition,
};

const REDIAL_PAUSE: Duration = Duration::from_millis(500);
/// For a world that is only to be looked into.
const LOOKERS_PAUSE: Duration = Duration::from_secs(2);
/// A server closes a connection after 10 s in which it has neither logged in nor been vouched for, so a long cast gets a
/// fresh one.
const LONGEST_STANDBY: Duration = Duration::from_secs(7);
/// Of the second connection's messages, so that no server can keep a frame from ending.
const MOST_IN_A_FRAME: usize = 1024;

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

/// The player is in another world now. The old one has not heard what was said after the order of this number.
#[derive(Event)]
pub struct Crossed(pub Sequence);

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
    speech: Sequence,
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
            ServerMessage::Ticket(attempt, to, speech, secret) => {
                let (attempt, to, speech, secret) = (*attempt, to.clone(), *speech, secret.clone());
                crossing.ticket = Some(Ticket { attempt, to, speech, secret, stage: Stage::Held });
            }
            ServerMessage::Welcome(_) => crossing.ticket = None,
            _ => (),
        }
    }
}

/// Keeps a second connection for exactly as long as a journey or a look needs one.
fn dial_ahead(
    mut commands: Commands,
    (time, status, worlds): (Res<Time<Real>>, Res<TeleportStatus>, Res<Worlds>),
    (session, beyond, registry): (Res<Session>, Res<Beyond>, Res<Registry>),
    mut crossing: ResMut<Crossing>,
    standby: Option<Single<(Entity, &Remote, &Looking)>>,
) {
    let active_at = crossing.dialled_at.max(standby.as_ref().and_then(|it| it.2.heard_at));
    let age = active_at.map_or(Duration::MAX, |then| time.elapsed() - then);
    let bound_for = status.journey().and_then(|journey| journey.world_ahead(registry.world()));
    crossing.is_crowded_out &= bound_for.is_some();
    let world = bound_for.or(beyond.pass().map(|(world, _)| world));
    let wanted = match &crossing.ticket {
        Some(ticket) => {
            Some(&ticket.to).filter(|_| matches!(ticket.stage, Stage::Held | Stage::Shown))
        }
        None if crossing.is_crowded_out || (standby.is_some() && age > LONGEST_STANDBY) => None,
        None => worlds.0.iter().find(|card| Some(&card.name) == world),
    };
    let pause = if bound_for.is_some() { REDIAL_PAUSE } else { LOOKERS_PAUSE };
    match (wanted.cloned(), standby.as_deref()) {
        (Some(WorldCard { name, address, .. }), None) if age >= pause => {
            let remote = Remote { address, others: Vec::new(), key: session.key };
            commands.spawn((Standby, remote, Looking::into_world(name)));
            crossing.dialled_at = Some(time.elapsed());
        }
        (wanted, Some(&(entity, remote, _)))
            if wanted.as_ref().is_none_or(|card| card.address != remote.address) =>
        {
            commands.entity(entity).despawn();
            crossing.dialled_at = None;
        }
        _ => (),
    }
}

fn show_ticket(
    mut commands: Commands,
    mut standby: Single<Line, With<Standby>>,
    (status, transition, session): (Res<TeleportStatus>, Res<Transition>, Res<Session>),
    mut crossing: ResMut<Crossing>,
    holds: Query<(), With<HoldFor>>,
) -> Result {
    let is_due = |ticket: &&mut Ticket| {
        let is_current =
            status.journey().is_some_and(|journey| journey.attempt() == ticket.attempt);
        ticket.stage == Stage::Held && is_current && transition.is_hidden()
    };
    let Some(ticket) = crossing.ticket.as_mut().filter(is_due) else { return Ok(()) };
    let Some((credentials, binding)) = session.login.as_ref().zip(standby.binding()) else {
        return Ok(());
    };
    let login = Login { ticket: Some(ticket.secret.clone()), ..credentials.login(binding) };
    standby.send(LOGIN_CHANNEL, &login)?;
    ticket.stage = Stage::Shown;
    let fade_in = status.journey().map(|journey| journey.route().fade_in).unwrap_or_default();
    if transition.cover() == 1.0 && holds.is_empty() {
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
    standby: Single<(Entity, Line, &mut Looking, &mut FarEdition)>,
    (time, channels): (Res<Time<Real>>, Res<RemoteMessageRegistry>),
    current: Option<Single<Entity, With<CurrentConnection>>>,
    mut crossing: ResMut<Crossing>,
    mut registry: ResMut<Registry>,
    mut turn_backs: MessageWriter<TurnBack>,
) {
    let (entity, mut line, mut looking, mut edition) = standby.into_inner();
    let mut has_mail = Ok(false);
    for _ in 0..MOST_IN_A_FRAME {
        let message = match line.peek() {
            Ok(Some(message)) => message,
            other => {
                has_mail = other.map(|_| false);
                break;
            }
        };
        match looking.read(message, &channels, (time.elapsed(), &mut edition)) {
            Some(glimpsed) => commands.trigger(glimpsed),
            None if crossing.awaits_answer() => {
                has_mail = Ok(true);
                break;
            }
            None => (),
        }
        line.skip();
    }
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
            commands.trigger(Crossed(ticket.speech));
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
    let mut connection = world.entity_mut(new);
    connection.remove::<Standby>().insert(CurrentConnection);
    if connection.contains::<Connection>() {
        connection.insert(Active);
    }
    world.resource_mut::<NextState<ClientState>>().reset();
    // What the old world never took is refused here, so the new one must not answer it too.
    world.resource_mut::<ClientMessages>().drain_sent().for_each(drop);
    world.trigger(ServerChanged);
    world.flush();
    // Only now, or what has been seen of this world would go too.
    world.entity_mut(new).remove::<(Looking, FarEdition)>();
    content::take_far(world);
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
    downloads: Query<Has<Standby>, With<Download>>,
    points: Query<&mut WarmPoint>,
) {
    for mut point in points.into_iter().filter(|point| point.attempt().is_some()) {
        let is_far = point.space.is_in_far_world();
        if crossing.has_ticket() || downloads.iter().any(|is_standby| is_standby == is_far) {
            point.hold();
        }
    }
}

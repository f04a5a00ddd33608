//! Looks into another world over the second connection, with the pass that the player's own world has given.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::{
    bytes::Bytes, postcard_utils, prelude::*, shared::message::registry::RemoteMessageRegistry,
};
use farstep_shared::{
    game::{
        landfall,
        protocol::{
            HEARTBEAT_INTERVAL, Heartbeat, Look, ServerMessage,
            snapshot::{Changes, Glimpse, Walkers},
        },
        realm::Outlook,
        secret::Secret,
    },
    teleport::{DestinationId, Obstacle, Registry, WorldId},
};

use super::{
    content::{FarContent, FarEdition},
    standby::Line,
};
use crate::teleport::{FarWorld, ServerChanged, TeleportClientSystems};

/// A world that is looked into speaks every 300 ms. One that has not for this long is veiled.
const SILENCE: Duration = Duration::from_millis(800);
/// A world that has shown nothing by this long after its pass came is said to be out of reach.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    let forget = |mut beyond: ResMut<Beyond>| *beyond = default();
    app.init_resource::<Beyond>()
        .add_observer(|_: On<Remove, Looking>, mut commands: Commands| {
            commands.trigger(Glimpsed::Nothing)
        })
        .add_observer(|_: On<ServerChanged>, mut beyond: ResMut<Beyond>| *beyond = default())
        .add_systems(OnExit(ClientState::Connected), forget)
        .add_systems(PreUpdate, hear.after(ClientSystems::Receive))
        .add_systems(Update, (show_pass, describe).before(TeleportClientSystems::Receive));
}

/// The other world that the player may look into.
#[derive(Resource, Default)]
pub struct Beyond {
    outlook: Option<Outlook>,
    /// When the pass came, by the real clock.
    since: Duration,
    obstacle: Option<Obstacle>,
}

impl Beyond {
    pub fn world(&self) -> Option<&WorldId> {
        self.outlook.as_ref().map(|it| &it.world)
    }

    /// Why it is veiled. `None` too while it is being dialled, or its content fetched.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.obstacle
    }

    pub fn is_behind(&self, gate: &DestinationId) -> bool {
        self.outlook.as_ref().is_some_and(|it| it.beyond_gate.as_ref() == Some(gate))
    }

    pub(super) fn pass(&self) -> Option<(&WorldId, &Secret)> {
        let outlook = self.outlook.as_ref()?;
        Some((&outlook.world, outlook.pass.as_ref().ok()?))
    }
}

/// The far world has shown this.
#[derive(Event)]
pub enum Glimpsed {
    Changes(Changes),
    Walkers(Walkers),
    /// Its connection has ended, and what it has shown is gone.
    Nothing,
}

/// On the second connection.
#[derive(Component)]
#[require(FarEdition)]
pub(super) struct Looking {
    world: WorldId,
    shown_pass: Option<Secret>,
    /// These two by the real clock.
    next_heartbeat: Duration,
    pub heard_at: Option<Duration>,
    is_refused: bool,
}

impl Looking {
    pub fn into_world(world: WorldId) -> Self {
        Self {
            world,
            shown_pass: None,
            next_heartbeat: Duration::ZERO,
            heard_at: None,
            is_refused: false,
        }
    }

    /// `None` if the message is no part of a look.
    pub fn read(
        &mut self,
        (channel, mut bytes): (usize, Bytes),
        channels: &RemoteMessageRegistry,
        (now, edition): (Duration, &mut FarEdition),
    ) -> Option<Glimpsed> {
        if Some(channel) == channels.server_message_channel::<Walkers>() {
            return postcard_utils::from_buf(&mut bytes).ok().map(Glimpsed::Walkers);
        }
        (Some(channel) == channels.server_message_channel::<Changes>()).then_some(())?;
        let changes: Changes = postcard_utils::from_buf(&mut bytes).ok()?;
        self.is_refused = changes.glimpse? == Glimpse::Refused;
        self.heard_at = match changes.glimpse? {
            Glimpse::Over => None,
            Glimpse::Live | Glimpse::Refused => Some(now),
            Glimpse::Edition(digest) => {
                edition.wanted = Some(digest);
                Some(now)
            }
        };
        Some(Glimpsed::Changes(changes))
    }
}

fn hear(
    time: Res<Time<Real>>,
    mut server_messages: MessageReader<ServerMessage>,
    mut beyond: ResMut<Beyond>,
) {
    for message in server_messages.read() {
        if let ServerMessage::Outlook(outlook) = message {
            *beyond = Beyond { outlook: outlook.clone(), since: time.elapsed(), obstacle: None };
        }
    }
}

fn show_pass(
    standby: Single<(Line, &mut Looking)>,
    (time, beyond, channels): (Res<Time<Real>>, Res<Beyond>, Res<RemoteMessageRegistry>),
) -> Result {
    let (mut line, mut looking) = standby.into_inner();
    let pass = beyond.pass().filter(|it| *it.0 == looking.world && line.binding().is_some());
    let Some((_, pass)) = pass else { return Ok(()) };
    let channel = |channel: Option<usize>| channel.ok_or("the protocol lacks a message");
    if looking.shown_pass.as_ref() != Some(pass) {
        looking.shown_pass = Some(pass.clone());
        line.send(channel(channels.client_message_channel::<Look>())?, &Look(pass.clone()))?;
    } else if time.elapsed() >= looking.next_heartbeat {
        looking.next_heartbeat = time.elapsed() + HEARTBEAT_INTERVAL;
        line.send(channel(channels.client_message_channel::<Heartbeat>())?, &Heartbeat)?;
    }
    Ok(())
}

/// Keeps the plugin's [`FarWorld`] up to date.
fn describe(
    mut commands: Commands,
    standby: Option<Single<(&Looking, &FarEdition)>>,
    (time, content, registry): (Res<Time<Real>>, Res<FarContent>, Res<Registry>),
    (mut beyond, far): (ResMut<Beyond>, Option<ResMut<FarWorld>>),
) {
    let Beyond { outlook: Some(outlook), since, obstacle } = &mut *beyond else {
        if far.is_some() {
            commands.remove_resource::<FarWorld>();
        }
        return;
    };
    let standby = standby.map(Single::into_inner).filter(|it| it.0.world == outlook.world);
    let silence = standby.and_then(|it| it.0.heard_at).map(|then| time.elapsed() - then);
    *obstacle = match (&outlook.pass, silence) {
        (Err(why), _) => Some(*why),
        _ if standby.is_some_and(|it| it.0.is_refused) => Some(Obstacle::Refused),
        (_, Some(silence)) => (silence >= SILENCE).then_some(Obstacle::Down),
        (_, None) => (time.elapsed() >= *since + PATIENCE).then_some(Obstacle::Unreached),
    };
    let is_showing =
        silence.is_some() && obstacle.is_none() && standby.is_some_and(|it| it.1.is_in_hand);
    let update = |far: &mut FarWorld| {
        far.beyond_gate.clone_from(&outlook.beyond_gate);
        far.is_showing = is_showing;
    };
    match far.filter(|it| it.id == outlook.world && !content.is_changed() && !registry.is_changed())
    {
        Some(mut far) => update(&mut far),
        None => {
            let mut far = FarWorld::new(outlook.world.clone());
            if let Some(content) = content.0.clone() {
                let own = registry.atlas().clone();
                far = far.with_landfall(move |point| {
                    let destination = || landfall::destination_at(&own, &point);
                    let there = (&content.atlas, &content.catalogue, &content.grounds);
                    landfall::find(point.clone(), destination, there)
                });
            }
            update(&mut far);
            commands.insert_resource(far);
        }
    }
}

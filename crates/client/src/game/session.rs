//! From the title screen into the world and out again.

mod intro;
pub mod keyring;
mod remote;

use std::{net::SocketAddr, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_server::game::embedded::Embedded;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        console::Printer,
        name::PlayerName,
        net::{HEARTBEAT_INTERVAL, Heartbeat, Login, ServerAddress},
        secret::{Digest, Secret},
        world::Ground,
    },
    teleport::{
        Atlas, Registry,
        link::{HangUp, LinkClosed},
    },
};

use super::Profile;
pub use intro::Curtain;
use keyring::{Keyring, Realm};
pub use remote::transport_plugin;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_resource::<Session>()
        .add_plugins((intro::plugin, remote::plugin))
        .add_observer(connect)
        .add_observer(leave)
        .add_observer(lose_connection)
        .add_observer(fail)
        .add_systems(OnEnter(ClientState::Connected), log_in.after(ClientSystems::Receive))
        .add_systems(OnEnter(Screen::Title), forget_the_content)
        .add_systems(Update, beat.run_if(in_state(ClientState::Connected)));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Title,
    /// Connecting, logging in and loading, behind the curtain.
    Entering,
    Playing,
    /// The last view stays up, with the reason and an offer to reconnect.
    Disconnected,
}

#[derive(Clone, Debug)]
pub enum Server {
    /// Embedded, and listening for others if it has an address.
    Own(Option<SocketAddr>),
    Remote(ServerAddress),
    /// Whoever asked spawns a `Link` with [`Connection`].
    Linked,
}

/// Starts a session.
#[derive(Event, Clone, Debug)]
pub struct Connect {
    pub server: Server,
    pub name: PlayerName,
    /// The operator's one-time code.
    pub claim: Option<Secret>,
    /// A changed server key that the player has confirmed.
    pub trust: Option<Digest>,
}

/// Logs out, and returns to the title screen.
#[derive(Event)]
pub struct Leave;

/// The session has ended against the player's will, or could not start.
#[derive(Event, Clone, Debug)]
pub struct Failed(pub String);

/// The entity that carries the session's messages.
#[derive(Component)]
pub struct Connection;

#[derive(Resource, Default)]
pub struct Session {
    /// What reconnecting would repeat.
    pub attempt: Option<Connect>,
    pub embedded: Option<Embedded>,
    /// Why the last attempt ended.
    pub failure: Option<String>,
}

fn connect(
    connect: On<Connect>,
    mut commands: Commands,
    profile: Res<Profile>,
    printer: Res<Printer>,
    mut session: ResMut<Session>,
    mut screen: ResMut<NextState<Screen>>,
) {
    // An old embedded server has to let go of the save first.
    *session = Session { attempt: Some(connect.clone()), ..default() };
    screen.set(Screen::Entering);
    commands.remove_resource::<remote::Handshake>();
    match &connect.server {
        Server::Own(address) => {
            let Profile { content, source, settings, data } = profile.clone();
            match Embedded::start(content, source, settings, &data, *address, &printer) {
                Ok((embedded, link)) => {
                    session.embedded = Some(embedded);
                    commands.spawn((Connection, link));
                }
                Err(why) => commands.trigger(Failed(why)),
            }
        }
        Server::Remote(address) => {
            _ = commands.spawn((Connection, remote::Dialling::new(address.clone())))
        }
        Server::Linked => (),
    }
}

fn log_in(
    mut commands: Commands,
    session: Res<Session>,
    profile: Res<Profile>,
    protocol: Res<ProtocolHash>,
    ground: Res<Ground>,
    handshake: Option<Res<remote::Handshake>>,
    mut logins: MessageWriter<Login>,
) {
    let Some(attempt) = &session.attempt else { return };
    let keyring = Keyring::new(&profile.data);
    let realm = handshake.map_or(Ok(Realm::Local), |handshake| handshake.pin(&keyring));
    match realm.and_then(|realm| keyring.key(realm, &attempt.name)) {
        Ok(key) => {
            logins.write(Login {
                protocol: *protocol,
                version: env!("CARGO_PKG_VERSION").into(),
                landscape: ground.island.fingerprint,
                name: attempt.name.to_string(),
                key,
                claim: attempt.claim.clone(),
            });
        }
        Err(why) => commands.trigger(Failed(why)),
    }
}

fn beat(time: Res<Time<Real>>, mut due: Local<Duration>, mut heartbeats: MessageWriter<Heartbeat>) {
    if time.elapsed() >= *due {
        *due = time.elapsed() + HEARTBEAT_INTERVAL;
        heartbeats.write(Heartbeat);
    }
}

fn lose_connection(
    closed: On<LinkClosed>,
    mut commands: Commands,
    state: Res<State<ClientState>>,
    handshake: Option<Res<remote::Handshake>>,
) {
    /// More than any honest server says.
    const LONGEST: usize = 400;
    let said = closed
        .reason
        .as_ref()
        .map(|reason| reason.chars().filter(|c| !c.is_control()).take(LONGEST).collect());
    let handshake = handshake.as_deref().filter(|_| *state != ClientState::Connected);
    let why = said.or_else(|| handshake.map(remote::Handshake::failure));
    commands.entity(closed.entity).try_remove::<Connection>();
    commands
        .trigger(Failed(why.unwrap_or_else(|| "The connection to the server was lost.".into())));
}

fn fail(
    failed: On<Failed>,
    mut commands: Commands,
    mut session: ResMut<Session>,
    mut screen: ResMut<NextState<Screen>>,
) {
    session.failure = Some(failed.0.clone());
    session.embedded = None;
    screen.set(Screen::Disconnected);
    commands.run_system_cached(hang_up);
}

fn leave(
    _: On<Leave>,
    mut commands: Commands,
    mut session: ResMut<Session>,
    mut screen: ResMut<NextState<Screen>>,
) {
    commands.run_system_cached(hang_up);
    screen.set(Screen::Title);
    session.failure = session.embedded.take().and_then(|mut embedded| embedded.stop().err());
}

fn hang_up(mut commands: Commands, connections: Query<Entity, With<Connection>>) {
    for entity in connections {
        commands.trigger(HangUp { entity, reason: "logged out".into() });
        commands.entity(entity).try_despawn();
    }
}

fn forget_the_content(world: &mut World) {
    Registry::install(world, Atlas::default());
    world.insert_resource(Catalogue::default());
}

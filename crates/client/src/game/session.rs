//! From the title screen into the world and out again.

pub mod keyring;
mod profile;
mod remote;
mod state;

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_server::game::embed::Embedded;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        console::Printer,
        protocol::{HEARTBEAT_INTERVAL, Heartbeat, Login},
        world::Ground,
    },
    teleport::{
        Atlas, Registry,
        link::{HangUp, LinkClosed},
    },
};

use keyring::{KeyScope, Keyring};
pub use profile::Profile;
pub use remote::transport_plugin;
pub use state::{Connect, Connection, Failed, Failure, Leave, Screen, Server, Session};

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_resource::<Session>()
        .add_plugins(remote::plugin)
        .add_observer(connect)
        .add_observer(leave)
        .add_observer(lose_connection)
        .add_observer(fail)
        .add_systems(OnEnter(ClientState::Connected), log_in.after(ClientSystems::Receive))
        .add_systems(OnEnter(Screen::Title), forget_the_content)
        .add_systems(Update, beat.run_if(in_state(ClientState::Connected)));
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
                Err(why) => commands.trigger(Failed::new(why)),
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
    let scope = handshake.map_or(Ok(KeyScope::Local), |handshake| handshake.pin(&keyring));
    match scope.and_then(|scope| Ok(keyring.key(scope, &attempt.name)?)) {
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
        Err(why) => commands.trigger(Failed::new(why)),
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
        .map(|reason| reason.chars().filter(|c| !c.is_control()).take(LONGEST).collect())
        .map(Failure::Dismissed);
    let handshake = handshake.as_deref().filter(|_| *state != ClientState::Connected);
    let why = said.or_else(|| handshake.map(remote::Handshake::failure));
    commands.entity(closed.entity).try_remove::<Connection>();
    commands.trigger(Failed::new(why.unwrap_or(Failure::Lost)));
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
    session.failure = session
        .embedded
        .take()
        .and_then(|mut embedded| embedded.stop().err())
        .map(|why| Failed::new(why).0);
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

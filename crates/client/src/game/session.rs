//! From the title screen into the world and out again.

mod cache;
pub mod characters;
mod content;
mod crossing;
mod download;
pub mod keyring;
mod locale;
mod login;
mod looking;
#[cfg(not(target_family = "wasm"))]
mod lookup;
#[cfg(target_family = "wasm")]
mod pages;
mod profile;
mod remote;
mod roaming;
#[cfg(target_family = "wasm")]
pub mod solo_save;
mod standby;
mod state;
mod wording;
mod worlds;

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
pub use content::{Contents, Downloaded, FarContent, LocalContent};
pub use crossing::Crossed;
pub use download::{Download, Progress};
use farstep_server::game::embed::Embedded;
use farstep_shared::{
    game::{
        console::Printer,
        protocol::{HEARTBEAT_INTERVAL, Heartbeat},
    },
    teleport::link::{HangUp, LinkClosed, Standby},
};
use keyring::Keyring;
pub use locale::{ChooseLanguage, Locale, start_in};
pub use looking::{Beyond, Glimpsed};
#[cfg(not(target_family = "wasm"))]
use lookup::plugin as dial_plugin;
#[cfg(target_family = "wasm")]
use pages::plugin as dial_plugin;
pub use profile::Profile;
pub use remote::Remote;
pub use roaming::Delayed;
use state::Dropped;
pub use state::{Connect, CurrentConnection, Failed, Failure, Leave, Screen, Server, Session};
pub use wording::wording;
pub use worlds::Worlds;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_resource::<Session>()
        .add_plugins((
            remote::plugin,
            dial_plugin,
            content::plugin,
            worlds::plugin,
            crossing::plugin,
            login::plugin,
            looking::plugin,
            roaming::plugin,
        ))
        .add_observer(connect)
        .add_observer(leave)
        .add_observer(lose_connection)
        .add_observer(fail)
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
    match &connect.server {
        Server::Own(address) => {
            let Profile { content, source, settings, data } = profile.clone();
            match Embedded::start(content, source, settings, &data, *address, &printer) {
                Ok((embedded, link)) => {
                    commands.spawn((
                        CurrentConnection,
                        link,
                        LocalContent(embedded.shared_content.clone()),
                    ));
                    session.embedded = Some(embedded);
                }
                Err(why) => commands.trigger(Failed::new(why)),
            }
        }
        Server::Remote(address) => {
            match Remote::named(address.clone(), connect.trust, &Keyring::new(&profile.data)) {
                Ok(remote) => _ = commands.spawn((CurrentConnection, remote)),
                Err(why) => commands.trigger(Failed::new(why)),
            }
        }
        Server::Linked => (),
    }
}

fn beat(time: Res<Time<Real>>, mut due: Local<Duration>, mut heartbeats: MessageWriter<Heartbeat>) {
    if time.elapsed() >= *due {
        *due = time.elapsed() + HEARTBEAT_INTERVAL;
        heartbeats.write(Heartbeat);
    }
}

fn lose_connection(closed: On<LinkClosed>, mut commands: Commands) {
    commands.entity(closed.entity).try_remove::<CurrentConnection>();
    commands.trigger(Dropped(closed.reason.as_deref().map_or(Failure::Lost, Failure::said).into()));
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

fn hang_up(
    mut commands: Commands,
    connections: Query<Entity, Or<(With<CurrentConnection>, With<Standby>)>>,
    mut crossing: ResMut<crossing::Crossing>,
    mut state: ResMut<NextState<ClientState>>,
) {
    // Between two worlds the client counts as connected, with no connection whose end would change that.
    *crossing = default();
    NextState::set_if_neq(&mut state, ClientState::Disconnected);
    for entity in connections {
        commands.trigger(HangUp { entity, reason: "logged out".into() });
        commands.entity(entity).try_despawn();
    }
}

//! A game that is not Farstep, with Farstep's teleports: a flat world, mana in place of runes, a
//! requirement of its own and two routes. `teleports.rs` joins the two, and `extras.rs` adds the rest.
//!
//! ```sh
//! cargo run --example flatland               # one App: replicon's listen server
//! cargo run --example flatland -- --apart    # a server App and a client App
//! ```

mod back;
mod blink;
mod extras;
mod hero;
mod levels;
mod party;
mod places;
mod teleports;
#[cfg(test)]
mod tests;
mod view;

use std::{thread, time::Duration};

use bevy::{app::ScheduleRunnerPlugin, prelude::*, state::app::StatesPlugin};
use bevy_farstep::{
    client::HomeOrbPlugin,
    prelude::*,
    shared::link::{Link, LinkPlugin},
};
use bevy_replicon::prelude::*;

fn main() -> AppExit {
    let is_apart = std::env::args().any(|argument| argument == "--apart");
    let mut teleports = TeleportPlugins.build().disable::<HomeOrbPlugin>();
    if is_apart {
        teleports = teleports.disable::<TeleportServerPlugin>();
    }
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, RepliconPlugins, teleports, shared, client, view::plugin));
    if is_apart {
        // Any replicon backend would do. This one needs no socket.
        let (near, far) = Link::pair();
        app.add_plugins(LinkPlugin).world_mut().spawn(near);
        thread::spawn(|| run_server(far));
    } else {
        app.add_plugins(server).world_mut().spawn(hero::new(ClientId::Server));
    }
    app.run()
}

fn run_server(link: Link) {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))))
        .add_plugins((
            StatesPlugin,
            AssetPlugin::default(),
            RepliconPlugins,
            LinkPlugin,
            TeleportPlugin,
            TeleportServerPlugin,
        ))
        .add_plugins((shared, server))
        .insert_resource(NextState::Pending(ServerState::Running));
    app.world_mut().spawn(link.client());
    app.run();
}

fn shared(app: &mut App) {
    app.add_plugins((hero::protocol, teleports::shared, extras::shared, party::shared));
}

fn server(app: &mut App) {
    app.add_plugins((teleports::server, blink::server, back::server, extras::server, hero::plugin));
    app.add_plugins((levels::server, party::server));
}

fn client(app: &mut App) {
    app.add_plugins((teleports::client, extras::client));
}

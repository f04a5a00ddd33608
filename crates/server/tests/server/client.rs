//! A puppet for the harness. It takes the real client's commands and prints its events, but predicts
//! nothing, fades nothing and is ready at once. What it shows is only what the server has sent.

mod commands;
mod hearing;

use std::{path::PathBuf, sync::mpsc::Sender};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        self,
        address::ServerAddress,
        console::{self, Printer},
        content::{Content, SharedContent},
        name::PlayerName,
        protocol::{Credentials, Heartbeat, Login, ServerMessage},
        secret::{Binding, Digest, Secret},
    },
    teleport::{
        OrderStamp,
        link::{HangUp, Link},
    },
};
use farstep_testkit::harness::ClientKind;
use serde_json::{Value, json};

use hearing::Knowledge;

/// What it brings to every login. Puppets with the same data folder have the same key.
#[derive(Resource)]
struct Kit {
    key: Secret,
    login: Option<(PlayerName, Option<Secret>, Digest)>,
}

pub struct Puppet;

impl ClientKind for Puppet {
    fn build(app: &mut App, data: PathBuf, _: Content, printer: Printer) -> Sender<String> {
        let key = Secret::from_code(&data.to_string_lossy());
        app.add_plugins((
            game::replicon().disable::<ServerPlugin>().disable::<ServerMessagePlugin>(),
            game::plugin,
        ))
        .insert_resource(Kit { key, login: None })
        .insert_resource(printer)
        .add_plugins(hearing::plugin)
        .add_systems(OnEnter(ClientState::Connected), log_in.after(ClientSystems::Receive))
        .add_systems(Update, insist)
        .add_systems(Update, |mut beats: MessageWriter<Heartbeat>| _ = beats.write(Heartbeat));
        commands::attach(app)
    }

    /// It takes its content from the server's content beforehand.
    fn connect(
        world: &mut World,
        link: Link,
        shared_content: SharedContent,
        name: PlayerName,
        claim: Option<Secret>,
    ) -> Entity {
        world.resource_mut::<Kit>().login =
            Some((name, claim, shared_content.content().edition.digest));
        world.spawn(link).id()
    }

    fn log_out(world: &mut World) {
        let entity = world.query_filtered::<Entity, With<Link>>().single(world).unwrap();
        world.trigger(HangUp { entity, reason: "logged out".into() });
    }

    fn stamp(world: &mut World) -> OrderStamp {
        world.resource_mut::<Knowledge>().stamp()
    }

    fn status(world: &mut World) -> Value {
        let body = hearing::own_body(world);
        let knowledge = world.resource::<Knowledge>();
        json!({
            "connected": body.is_some(),
            "position": body.map(|body| console::position(knowledge.locate(body))),
            "health": body.map(|body| body.health.current),
            "party": knowledge.party,
        })
    }

    fn is_at_rest(world: &mut World) -> bool {
        let body = hearing::own_body(world);
        let knowledge = world.resource::<Knowledge>();
        knowledge.is_idle()
            && body.is_some_and(|it| it.jumps == knowledge.jumps() && !it.progress.walking)
    }

    /// It has no view in which a cut could be seen.
    fn watch(_: &mut World, _: &PlayerName) {}

    /// It dials no other world.
    fn plug_in(
        _: &mut World,
        _: impl FnMut(Entity, Vec<ServerAddress>) -> Option<(Link, SharedContent)>,
    ) {
    }
}

/// The latest login that was sent.
#[derive(Resource)]
struct Sent(Login);

/// Asked for another key, it has only the same one to try.
fn insist(
    mut server_messages: MessageReader<ServerMessage>,
    sent: If<Res<Sent>>,
    mut logins: MessageWriter<Login>,
) {
    let asked = server_messages.read().filter(|it| matches!(it, ServerMessage::Formerly(_)));
    logins.write_batch(asked.map(|_| sent.0.0.clone()));
}

fn log_in(
    mut commands: Commands,
    mut kit: ResMut<Kit>,
    protocol: Res<ProtocolHash>,
    mut logins: MessageWriter<Login>,
) {
    let (name, claim, content) = kit.login.take().unwrap();
    let mut credentials = Credentials::new(*protocol, content, name.to_string(), kit.key.clone());
    credentials.claim = claim;
    let login = credentials.login(Binding::IN_PROCESS);
    logins.write(login.clone());
    commands.insert_resource(Sent(login));
}

//! Keeps the client on its server's content, terrain included.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        content::{Content, SharedContent},
        net::{Connection, fetching::BulkError},
        protocol::ServerMessage,
        secret::Digest,
        world::Grounds,
    },
    teleport::{Atlas, Registry, Space},
};

use super::{
    cache::Cache,
    download::{Download, DownloadError, Progress},
    profile::Profile,
    state::{CurrentConnection, Failed, Screen},
};
use crate::teleport::Transition;

/// Each reload during a download can spoil it, but an honest server does not reload for ever.
const MOST_SPOILT: u8 = 5;

pub(super) fn plugin(app: &mut App) {
    let own = app.world().resource::<Profile>().content.clone();
    let bare = own.grounds.furnished(&default(), &default());
    app.insert_resource(bare.island().clone())
        .insert_resource(bare)
        .insert_resource(Held(own.into()))
        .init_resource::<Catalogue>()
        .register_required_components::<CurrentConnection, ContentRequest>()
        .add_systems(OnEnter(ClientState::Connected), install.after(ClientSystems::Receive))
        .add_systems(OnEnter(Screen::Title), forget)
        .add_systems(
            PreUpdate,
            (hear, finish_download, obtain).chain().after(ClientSystems::Receive),
        );
}

/// The content that the client has in hand: its own at first, and then its latest server's.
#[derive(Resource)]
pub(super) struct Held(pub Arc<Content>);

/// On a connection to a server in this process, whose content needs no fetching.
#[derive(Component)]
pub struct LocalContent(pub SharedContent);

/// The login was put off for the sake of the content, and should be made again.
#[derive(Event)]
pub(super) struct ReadyToLogIn;

/// A server's content has been put together.
#[derive(Event)]
pub struct Downloaded(pub Progress);

/// The terrain or the props are not those that have been drawn so far.
#[derive(Event)]
pub struct LandChanged;

/// What the server has asked for, and the client has yet to do.
#[derive(Component, Default)]
struct ContentRequest {
    edition: Option<Digest>,
    login: bool,
    spoilt: u8,
}

fn hear(
    mut server_messages: MessageReader<ServerMessage>,
    mut requests: Query<&mut ContentRequest>,
) {
    for message in server_messages.read() {
        if let ServerMessage::FetchFirst(edition) | ServerMessage::Content(edition) = message
            && let Ok(mut request) = requests.single_mut()
        {
            request.edition = Some(*edition);
            request.login = matches!(message, ServerMessage::FetchFirst(_));
        }
    }
}

/// One download at a time, however often the server changes its mind.
fn obtain(
    mut commands: Commands,
    current: Single<
        (Entity, &mut ContentRequest, Option<&Connection>, Option<&LocalContent>),
        Without<Download>,
    >,
    held: Res<Held>,
    profile: Res<Profile>,
) {
    let (entity, mut request, connection, shared_content) = current.into_inner();
    if let Some(edition) = request.edition.take().filter(|&it| it != held.0.edition.digest) {
        if let Some(session) = connection.and_then(Connection::session) {
            let in_hand = [held.0.edition.clone(), profile.content.edition.clone()];
            // A browser has a cache of its own.
            let cache = cfg!(not(target_family = "wasm")).then(|| Cache::new(&profile.data));
            let download = Download::start(session.clone(), edition, in_hand, cache);
            commands.entity(entity).try_insert(download);
            return;
        }
        if let Some(shared_content) = shared_content {
            adopt(&mut commands, shared_content.0.content());
        }
    }
    if std::mem::take(&mut request.login) {
        commands.trigger(ReadyToLogIn);
    }
}

fn finish_download(
    mut commands: Commands,
    current: Single<(Entity, &mut ContentRequest, &mut Download)>,
) {
    let (entity, mut request, mut download) = current.into_inner();
    let Some(outcome) = download.outcome() else { return };
    commands.entity(entity).try_remove::<Download>();
    match outcome {
        Ok(content) => {
            request.spoilt = 0;
            adopt(&mut commands, content.into());
            commands.trigger(Downloaded(download.progress()));
        }
        // The server names its newer edition: after the reload, or in answer to the next login.
        Err(DownloadError::Transfer(BulkError::Gone)) if request.spoilt < MOST_SPOILT => {
            request.spoilt += 1
        }
        Err(why) => commands.trigger(Failed::new(why)),
    }
}

fn adopt(commands: &mut Commands, content: Arc<Content>) {
    commands.insert_resource(Held(content));
    commands.queue(install);
}

fn install(world: &mut World) {
    let content = world.resource::<Held>().0.clone();
    show(world, &content.grounds, content.atlas.clone(), content.catalogue.clone());
}

fn forget(world: &mut World) {
    let grounds = world.resource::<Profile>().content.grounds.clone();
    world.resource_mut::<Transition>().show_space(Space::MAIN);
    show(world, &grounds, Atlas::default(), Catalogue::default());
}

fn show(world: &mut World, grounds: &Grounds, atlas: Atlas, catalogue: Catalogue) {
    // The lands on show have their cells built already.
    let shown = world.resource::<Grounds>();
    let is_same = shown.fingerprint() == grounds.fingerprint();
    let grounds = if is_same { shown } else { grounds }.furnished(&atlas, &catalogue);
    world.insert_resource(grounds.of(world.resource::<Transition>().space()).clone());
    world.insert_resource(grounds);
    world.insert_resource(catalogue);
    Registry::install(world, atlas);
    if !is_same {
        world.trigger(LandChanged);
    }
}

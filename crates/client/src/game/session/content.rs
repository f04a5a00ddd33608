//! Keeps the client on its server's content, terrain included, and gets that of a world that it looks into.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        content::{Content, Localised, SharedContent},
        language::{self, LanguageIdentifier},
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
    locale::{ChooseLanguage, speak},
    profile::Profile,
    state::{CurrentConnection, Failed, Screen},
};
use crate::teleport::Transition;

/// Each reload during a download can spoil it, but an honest server does not reload for ever.
const MOST_SPOILT: u8 = 5;

pub(super) fn plugin(app: &mut App) {
    let own = app.world().resource::<Profile>().content.clone();
    let bare = own.grounds.furnished(&default(), &default());
    speak(app.world_mut(), own.localised(&wanted()).language, &own.translations);
    app.insert_resource(bare.island().clone())
        .insert_resource(bare)
        .insert_resource(Held(own.into()))
        .init_resource::<Catalogue>()
        .init_resource::<FarContent>()
        .init_resource::<Spare>()
        .register_required_components::<CurrentConnection, ContentRequest>()
        .add_systems(OnEnter(ClientState::Connected), install.after(ClientSystems::Receive))
        .add_systems(OnEnter(Screen::Title), forget)
        .add_observer(change_language)
        .add_systems(
            PreUpdate,
            (hear, finish_download, obtain, obtain_far, choose_far)
                .chain()
                .after(ClientSystems::Receive),
        );
}

/// The content that the client has in hand: its own at first, and then its latest server's.
#[derive(Resource)]
pub(super) struct Held(pub Arc<Content>);

/// The content of the world that the player looks into, while that is in hand and is not the same.
#[derive(Resource, Default)]
pub struct FarContent(pub Option<Arc<Content>>);

/// Another world's content, kept so that going back and forth reads it once.
#[derive(Resource, Default)]
struct Spare(Option<Arc<Content>>);

impl Spare {
    fn get(&self, edition: Digest) -> Option<Arc<Content>> {
        self.0.clone().filter(|it| it.edition.digest == edition)
    }
}

/// On the second connection.
#[derive(Component, Default)]
pub(super) struct FarEdition {
    pub wanted: Option<Digest>,
    pub is_in_hand: bool,
    /// A fetch that fails leaves the world veiled. A crossing then tries again, and gives the reason.
    tried: Option<Digest>,
}

/// The content of the player's own world, and of the far one.
#[derive(SystemParam)]
pub struct Contents<'w> {
    catalogue: Res<'w, Catalogue>,
    far: Res<'w, FarContent>,
}

/// The atlas is `None` for the player's own world, whose `Registry` has it. The function puts a space in the worlds that have this content.
pub type Side<'a> = (&'a Catalogue, Option<&'a Atlas>, fn(Space) -> Space);

impl Contents<'_> {
    pub fn catalogue(&self, space: &Space) -> &Catalogue {
        let far = self.far.0.as_ref().filter(|_| space.is_in_far_world());
        far.map_or(&self.catalogue, |content| &content.catalogue)
    }

    pub fn sides(&self) -> Vec<Side<'_>> {
        match &self.far.0 {
            None => vec![(&self.catalogue, None, Space::in_both_worlds)],
            Some(far) => vec![
                (&self.catalogue, None, Space::in_own_world),
                (&far.catalogue, Some(&far.atlas), Space::in_far_world),
            ],
        }
    }

    pub fn is_changed(&self) -> bool {
        self.catalogue.is_changed() || self.far.is_changed()
    }
}

/// On a connection to a server in this process, whose content needs no fetching.
#[derive(Component)]
pub struct LocalContent(pub SharedContent);

/// The login was put off for the sake of the content, and should be made again.
#[derive(Event)]
pub(super) struct ReadyToLogIn;

/// A server's content has been put together.
#[derive(Event)]
pub struct Downloaded(pub Progress);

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

/// The editions that are here.
#[derive(SystemParam)]
struct Stock<'w> {
    held: Res<'w, Held>,
    spare: ResMut<'w, Spare>,
    profile: Res<'w, Profile>,
}

impl Stock<'_> {
    fn fetch(&self, connection: Option<&Connection>, edition: Digest) -> Option<Download> {
        let in_hand = [self.held.0.edition.clone(), self.profile.content.edition.clone()];
        // A browser has a cache of its own.
        let cache = cfg!(not(target_family = "wasm")).then(|| Cache::new(&self.profile.data));
        Some(Download::start(connection?.session()?.clone(), edition, in_hand, cache))
    }
}

/// One download at a time, however often the server changes its mind.
fn obtain(
    mut commands: Commands,
    current: Single<
        (Entity, &mut ContentRequest, Option<&Connection>, Option<&LocalContent>),
        Without<Download>,
    >,
    stock: Stock,
) {
    let (entity, mut request, connection, shared_content) = current.into_inner();
    if let Some(edition) = request.edition.take().filter(|&it| it != stock.held.0.edition.digest) {
        if let Some(content) = stock.spare.get(edition) {
            adopt(&mut commands, content);
        } else if let Some(download) = stock.fetch(connection, edition) {
            commands.entity(entity).try_insert(download);
            return;
        } else if let Some(shared_content) = shared_content {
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

fn obtain_far(
    mut commands: Commands,
    standby: Single<(
        Entity,
        &mut FarEdition,
        (Option<&Connection>, Option<&LocalContent>),
        Option<&mut Download>,
    )>,
    mut stock: Stock,
) {
    let (entity, mut edition, (connection, shared_content), download) = standby.into_inner();
    if let Some(mut download) = download {
        let Some(outcome) = download.outcome() else { return };
        commands.entity(entity).try_remove::<Download>();
        if let Ok(content) = outcome {
            stock.spare.0 = Some(content.into());
            commands.trigger(Downloaded(download.progress()));
        }
    } else if let Some(wanted) = edition.wanted.filter(|&it| it != stock.held.0.edition.digest)
        && stock.spare.get(wanted).is_none()
        && edition.tried.replace(wanted) != Some(wanted)
    {
        match stock.fetch(connection, wanted) {
            Some(download) => _ = commands.entity(entity).try_insert(download),
            None => stock.spare.0 = shared_content.map(|it| it.0.content()),
        }
    }
}

fn choose_far(
    mut edition: Option<Single<&mut FarEdition>>,
    (held, spare): (Res<Held>, Res<Spare>),
    (mut far, mut grounds): (ResMut<FarContent>, ResMut<Grounds>),
) {
    let wanted = edition.as_ref().and_then(|it| it.wanted);
    let is_the_same = wanted == Some(held.0.edition.digest);
    let content = wanted.filter(|_| !is_the_same).and_then(|it| spare.get(it));
    if let Some(edition) = &mut edition {
        edition.is_in_hand = is_the_same || content.is_some();
    }
    let digest = |content: &Option<Arc<Content>>| content.as_ref().map(|it| it.edition.digest);
    if digest(&content) != digest(&far.0) {
        grounds.set_far(content.as_ref().map(|it| &it.grounds));
        far.0 = content;
    }
}

/// The far world has become the player's own.
pub(super) fn take_far(world: &mut World) {
    if let Some(content) = world.resource::<FarContent>().0.clone() {
        world.resource_mut::<FarContent>().0 = None;
        hold(world, content);
    }
}

fn adopt(commands: &mut Commands, content: Arc<Content>) {
    commands.queue(|world: &mut World| hold(world, content));
}

fn hold(world: &mut World, content: Arc<Content>) {
    let before = std::mem::replace(&mut world.resource_mut::<Held>().0, content);
    // A reload in the player's own world leaves the far one's as it is.
    if world.resource::<FarContent>().0.is_none() {
        world.resource_mut::<Spare>().0 = Some(before);
    }
    install(world);
}

fn install(world: &mut World) {
    let content = world.resource::<Held>().0.clone();
    let Localised { language, atlas, catalogue } = content.localised(&wanted());
    speak(world, language, &content.translations);
    show(world, &content.grounds, atlas, catalogue);
}

fn wanted() -> LanguageIdentifier {
    language::current().wanted.clone()
}

/// The ground stays as it is, since only names change.
fn change_language(choice: On<ChooseLanguage>, mut commands: Commands, held: Res<Held>) {
    let (content, tag) = (held.0.clone(), choice.0.clone());
    commands.queue(move |world: &mut World| {
        let Localised { language, atlas, catalogue } = content.localised(&tag);
        speak(world, language, &content.translations);
        world.insert_resource(catalogue);
        Registry::install(world, atlas);
    });
}

fn forget(world: &mut World) {
    let grounds = world.resource::<Profile>().content.grounds.clone();
    world.resource_mut::<Transition>().show_space(Space::MAIN);
    show(world, &grounds, Atlas::default(), Catalogue::default());
}

fn show(world: &mut World, grounds: &Grounds, atlas: Atlas, catalogue: Catalogue) {
    let mut grounds = grounds.sharing_with(world.resource()).furnished(&atlas, &catalogue);
    grounds.set_far(world.resource::<FarContent>().0.as_ref().map(|it| &it.grounds));
    world.insert_resource(grounds.of(world.resource::<Transition>().space()).clone());
    world.insert_resource(grounds);
    world.insert_resource(catalogue);
    Registry::install(world, atlas);
}

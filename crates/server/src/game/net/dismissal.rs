//! Why connections are ended.

use std::sync::Arc;

use bevy::{log::tracing::field, prelude::*};
use bevy_replicon::prelude::ConnectedClient;
use farstep_shared::{
    game::{
        chat::Speech,
        content::SharedContent,
        language::{LanguageIdentifier, tr},
        name::{BadName, NameTaken, PlayerName},
        net::{Breach, Connection, Ending, transport::ConnectionEnded},
        protocol::Crowded,
    },
    teleport::link::HangUp,
};
use thiserror::Error;

use super::peer::Peer;
use crate::{
    game::play::ban::Ban,
    teleport::{InvalidOrder, Owner},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dismiss).add_observer(dismiss_for_nonsense).add_observer(dismiss_for_breach);
}

/// The name that a connection has asked to play as, rightly or not.
#[derive(Component)]
pub struct AskedName(pub PlayerName);

/// The language in which a connection has asked to be told why it ends.
#[derive(Component)]
pub struct AskedLanguage(pub LanguageIdentifier);

/// Ends a connection, with one log line and the reason in words for the player.
#[derive(EntityEvent)]
pub struct Dismiss {
    pub entity: Entity,
    pub why: Dismissal,
}

/// The words travel as text, so that a client of any version can show them.
#[derive(Clone, Debug, Error)]
pub enum Dismissal {
    #[error("{}", tr!("dismissal-version", server = env!("CARGO_PKG_VERSION"), client = _0))]
    Version(String),
    #[error("{}", tr!("dismissal-outdated", server = env!("CARGO_PKG_VERSION")))]
    Outdated,
    #[error("{}", tr!("dismissal-full"))]
    Full,
    #[error(transparent)]
    WrongKey(NameTaken),
    #[error("{}", tr!("dismissal-wrong-code"))]
    WrongCode,
    #[error("{}", tr!("dismissal-nothing-to-claim", name = _0))]
    NothingToClaim(PlayerName),
    #[error(transparent)]
    BadName(#[from] BadName),
    #[error("{}", tr!("dismissal-name-like-a-flag"))]
    NameLikeAFlag,
    #[error("{}", tr!("dismissal-piled-accents"))]
    PiledAccents,
    #[error("{}", tr!("dismissal-name-like-another", name = _0))]
    NameLikeAnother(PlayerName),
    #[error("{}", kicked(_0.as_ref()))]
    Kicked(Option<Speech>),
    #[error("{}", tr!("dismissal-registration-closed", name = _0))]
    RegistrationClosed(PlayerName),
    #[error("{}", tr!("dismissal-banned", terms = _0.to_string()))]
    Banned(Ban),
    #[error("{}", tr!("dismissal-address-banned", terms = _0.to_string()))]
    AddressBanned(Ban),
    #[error("{}", tr!("dismissal-not-allowed", name = _0))]
    NotAllowed(PlayerName),
    #[error("{}", tr!("dismissal-renamed", name = _0))]
    Renamed(PlayerName),
    #[error("{}", tr!("dismissal-taken-over"))]
    TakenOver,
    #[error("{}", tr!("dismissal-key-reset"))]
    KeyReset,
    #[error("{}", tr!("dismissal-unreadable-save"))]
    UnreadableSave,
    #[error("{}", tr!("dismissal-no-database"))]
    NoDatabase,
    #[error("{}", tr!("dismissal-draining"))]
    Draining,
    #[error("{}", tr!("dismissal-closing"))]
    Closing,
    #[error("{}", tr!("dismissal-bad-ticket"))]
    BadTicket,
    #[error("{}", tr!("dismissal-in-another-world"))]
    InAnotherWorld,
    #[error("{}", tr!("dismissal-stopping"))]
    Stopping,
    #[error("{}", tr!("dismissal-stopping-unsaved"))]
    StoppingUnsaved,
    #[error("{}", tr!("dismissal-stopping-saves-kept"))]
    StoppingWithSavesKept,
    #[error("{}", tr!("dismissal-stopping-saves-waiting"))]
    StoppingWithSavesWaiting,
    #[error("{}", tr!("dismissal-rewound"))]
    Rewound,
    #[error("{}", tr!("dismissal-needs-code", name = _0))]
    NeedsCode(PlayerName),
    #[error("{}", tr!("dismissal-too-many-characters"))]
    TooManyCharacters,
    #[error(transparent)]
    TooManyPending(Crowded),
    #[error("{}", tr!("dismissal-slow-login"))]
    SlowLogin,
    #[error("{}", tr!("dismissal-not-vouched-for"))]
    NotVouchedFor,
    #[error("{}", tr!("dismissal-silent"))]
    Silent,
    #[error("{}", tr!("dismissal-flooding"))]
    Flooding,
    #[error("{}", tr!("dismissal-oversized"))]
    Oversized,
    #[error("{}", tr!("dismissal-nonsense"))]
    Nonsense,
    #[error("{}", tr!("dismissal-too-many-streams"))]
    TooManyStreams,
    #[error("{}", tr!("dismissal-not-reading"))]
    NotReading,
    #[error("{}", tr!("dismissal-foreign-page"))]
    ForeignPage,
}

fn kicked(reason: Option<&Speech>) -> String {
    match reason {
        Some(reason) => tr!("dismissal-kicked-for", reason),
        None => tr!("dismissal-kicked"),
    }
}

impl Dismissal {
    /// A page has no command line, and nothing to install.
    fn words_for_a_page(&self) -> String {
        match self {
            Self::Version(_) | Self::Outdated => tr!("dismissal-version-page"),
            Self::KeyReset => tr!("dismissal-key-reset-page"),
            Self::NeedsCode(name) => tr!("dismissal-needs-code-page", name),
            same => same.to_string(),
        }
    }
}

impl From<Breach> for Dismissal {
    fn from(breach: Breach) -> Self {
        match breach {
            Breach::OlderVersion => Self::Outdated,
            Breach::Oversized => Self::Oversized,
            Breach::Nonsense => Self::Nonsense,
            Breach::Flooding => Self::Flooding,
            Breach::TooManyStreams => Self::TooManyStreams,
            Breach::NotReading => Self::NotReading,
            Breach::ForeignPage => Self::ForeignPage,
        }
    }
}

/// Ends every connection, logged in or not.
pub fn dismiss_everyone(world: &mut World, why: Dismissal) {
    let clients: Vec<_> =
        world.query_filtered::<Entity, With<ConnectedClient>>().iter(world).collect();
    for entity in clients {
        world.trigger(Dismiss { entity, why: why.clone() });
    }
}

#[derive(Component)]
struct Dismissed;

fn dismiss(
    dismiss: On<Dismiss>,
    mut commands: Commands,
    peers: Query<(&Peer, Option<&AskedName>, Option<&Connection>), Without<Dismissed>>,
    (languages, content): (Query<&AskedLanguage>, Res<SharedContent>),
) {
    let Ok((peer, name, connection)) = peers.get(dismiss.entity) else { return };
    let is_page = connection.and_then(Connection::info).is_some_and(|info| info.is_page);
    let words = || if is_page { dismiss.why.words_for_a_page() } else { dismiss.why.to_string() };
    let reason = words();
    info!(name = name.map(|name| field::display(&name.0)), %peer, reason, "disconnected");
    let reason = languages.get(dismiss.entity).map_or(reason, |asked| {
        Arc::new(content.content().translations.language(&asked.0)).scope(words)
    });
    commands.entity(dismiss.entity).try_insert(Dismissed);
    commands.trigger(HangUp { entity: dismiss.entity, reason });
}

fn dismiss_for_nonsense(order: On<InvalidOrder>, mut commands: Commands, owners: Query<&Owner>) {
    if let Some(entity) = owners.get(order.entity).ok().and_then(|owner| owner.0.entity()) {
        commands.trigger(Dismiss { entity, why: Dismissal::Nonsense });
    }
}

fn dismiss_for_breach(ended: On<ConnectionEnded>, mut commands: Commands) {
    if let Ending::Breach(breach) = ended.ending {
        commands.trigger(Dismiss { entity: ended.entity, why: breach.into() });
    }
}

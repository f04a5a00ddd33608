//! Why connections are ended.

use bevy::{log::tracing::field, prelude::*};
use farstep_shared::{
    game::{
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

/// Ends a connection, with one log line and the reason in words for the player.
#[derive(EntityEvent)]
pub struct Dismiss {
    pub entity: Entity,
    pub why: Dismissal,
}

/// The words travel as text, so that a client of any version can show them.
#[derive(Clone, Debug, Error)]
pub enum Dismissal {
    #[error("This server runs another version of Farstep: it has {server}, and you have {0}. Install the server's version.", server = env!("CARGO_PKG_VERSION"))]
    Version(String),
    #[error("This server runs a newer version of Farstep ({}). Update your game to join it.", env!("CARGO_PKG_VERSION"))]
    Outdated,
    #[error("The server is full. Try again later.")]
    Full,
    #[error(transparent)]
    WrongKey(NameTaken),
    #[error(
        "That claim code is wrong, has expired or has been used. Get a new one from /link on a device that has the character, or from the operator."
    )]
    WrongCode,
    #[error(
        "There is no character called {0} for that code to claim. Check the name or, to make a new character, give no code."
    )]
    NothingToClaim(PlayerName),
    #[error(transparent)]
    BadName(#[from] BadName),
    #[error("A new name cannot begin with -. Choose another.")]
    NameLikeAFlag,
    #[error("That name has too many accents on one letter. Choose another.")]
    PiledAccents,
    #[error("The name {0} looks too much like another player's. Choose another.")]
    NameLikeAnother(PlayerName),
    #[error("You were kicked from the server.")]
    Kicked,
    #[error("You are banned from this server{0}")]
    Banned(Ban),
    #[error("Your address is banned from this server{0}")]
    AddressBanned(Ban),
    #[error(
        "This server is only for the players on its list, and {0} is not on it. Ask its operator to add you."
    )]
    NotAllowed(PlayerName),
    #[error("The operator is renaming your character to {0}. Reconnect to play on.")]
    Renamed(PlayerName),
    #[error("Your character has logged in from somewhere else.")]
    TakenOver,
    #[error("The operator has reset your key. Log in again with --claim CODE.")]
    KeyReset,
    #[error("The server cannot read your character's save. Please tell the operator.")]
    UnreadableSave,
    #[error("The realm's database is out of reach, so nobody can log in. Try again shortly.")]
    NoDatabase,
    #[error("This world is closing, and no other has room. Try again shortly.")]
    Draining,
    #[error("This world is closing.")]
    Closing,
    #[error("That ticket is forged, too old or used already.")]
    BadTicket,
    #[error("Your character is now in another world of this realm.")]
    InAnotherWorld,
    #[error("The server is stopping. Your character is saved.")]
    Stopping,
    #[error("The server is stopping, and cannot save. Your latest play may be lost.")]
    StoppingUnsaved,
    #[error(
        "The server is stopping while it cannot save. Your latest play is kept, and is saved when it starts again."
    )]
    StoppingWithSavesKept,
    #[error(
        "The server is stopping while its database is away. Your latest play is kept on this world, and is saved when it starts again. If you log in at another world before that, you go on from your last save."
    )]
    StoppingWithSavesWaiting,
    #[error(
        "The realm's database has been set back to an earlier state, so this world is stopping. You will go on from what the database has."
    )]
    Rewound,
    #[error(
        "The name {0} is kept for a player whom the operator has given a code. If that is you, start once with --claim CODE."
    )]
    NeedsCode(PlayerName),
    #[error("Too many new characters have come from your address. Try again in an hour.")]
    TooManyCharacters,
    #[error(transparent)]
    TooManyPending(Crowded),
    #[error("Your client took too long to log in.")]
    SlowLogin,
    #[error("No world of this realm vouches for that pass, so it shows nothing.")]
    NotVouchedFor,
    #[error("Nothing was heard from your client for too long.")]
    Silent,
    #[error("Your client sent too many messages.")]
    Flooding,
    #[error("Your client sent a message that is too large.")]
    Oversized,
    #[error("Your client sent a message that makes no sense.")]
    Nonsense,
    #[error("Your client opened too many streams.")]
    TooManyStreams,
    #[error("Your client has fallen too far behind what the server sends.")]
    NotReading,
    #[error("This page belongs to another site, so it cannot join this server.")]
    ForeignPage,
}

impl Dismissal {
    /// A page has no command line, and nothing to install.
    fn words_for_a_page(&self) -> String {
        match self {
            Self::Version(_) | Self::Outdated => {
                "This server runs another version of Farstep than this page. Reload the page."
                    .into()
            }
            Self::KeyReset => {
                "The operator has reset your key. Log in again with their code.".into()
            }
            Self::NeedsCode(name) => format!(
                "The name {name} is kept for a player whom the operator has given a code. If that is you, log in with the code."
            ),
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

#[derive(Component)]
struct Dismissed;

fn dismiss(
    dismiss: On<Dismiss>,
    mut commands: Commands,
    peers: Query<(&Peer, Option<&AskedName>, Option<&Connection>), Without<Dismissed>>,
) {
    let Ok((peer, name, connection)) = peers.get(dismiss.entity) else { return };
    let is_page = connection.and_then(Connection::info).is_some_and(|info| info.is_page);
    let reason = if is_page { dismiss.why.words_for_a_page() } else { dismiss.why.to_string() };
    info!(name = name.map(|name| field::display(&name.0)), %peer, reason, "disconnected");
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

//! Proves to a server who the player is, with each key in turn that may open the character.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    name::{NameTaken, PlayerName},
    net::Connection,
    protocol::{Credentials, Login, ServerMessage},
    secret::{Binding, Secret},
};

use super::{
    characters::{Character, Characters},
    content::{Held, ReadyToLogIn},
    keyring::{Key, KeyScope, Keyring},
    profile::Profile,
    remote::Remote,
    state::{CurrentConnection, Failed, Failure, Server, Session},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|_: On<ReadyToLogIn>, mut commands: Commands| {
        commands.run_system_cached(log_in)
    })
    .add_systems(OnEnter(ClientState::Connected), log_in.after(ClientSystems::Receive))
    .add_systems(PreUpdate, hear.after(ClientSystems::Receive));
}

/// On a connection whose login awaits its answer.
#[derive(Component)]
struct Trying {
    scope: KeyScope,
    binding: Binding,
    key: Key,
    /// The name under which `key` is kept.
    key_name: PlayerName,
    /// Those that the character has not opened to.
    wrong_keys: Vec<Secret>,
}

fn log_in(
    mut commands: Commands,
    mut session: ResMut<Session>,
    (profile, protocol, held): (Res<Profile>, Res<ProtocolHash>, Res<Held>),
    current: Single<(Entity, Option<&Remote>, Option<&Connection>), With<CurrentConnection>>,
    mut logins: MessageWriter<Login>,
) {
    let Some(attempt) = session.attempt.clone() else { return };
    let ((entity, remote, connection), keyring) = (*current, Keyring::new(&profile.data));
    Characters::open(&profile.data);
    let server = match remote.zip(connection) {
        Some((remote, connection)) => pin(remote, connection, &keyring, &mut session),
        None => Ok((KeyScope::Local, Binding::IN_PROCESS)),
    };
    let found = server.and_then(|(scope, binding)| {
        Ok((scope, binding, keyring.key_to_offer(scope, &attempt.name, attempt.claim.is_some())?))
    });
    let (scope, binding, secret) = match found {
        Ok(found) => found,
        Err(why) => return commands.trigger(Failed::new(why)),
    };
    let (content, name) = (held.0.edition.digest, attempt.name);
    let mut credentials = Credentials::new(*protocol, content, name.to_string(), secret.clone());
    credentials.claim = attempt.claim;
    credentials.has_other_keys = keyring.keys(scope, &name).iter().any(|it| it.secret != secret);
    logins.write(session.login.insert(credentials).login(binding));
    let (key, wrong_keys) = (Key { secret, is_own: true }, Vec::new());
    commands.entity(entity).try_insert(Trying { scope, binding, key, key_name: name, wrong_keys });
}

/// Remembers the key that the server has proved, for the address that the player gave. An address that a
/// server gave is never pinned, or one realm could pin its key on another's address.
fn pin(
    remote: &Remote,
    connection: &Connection,
    keyring: &Keyring,
    session: &mut Session,
) -> Result<(KeyScope, Binding), Failure> {
    let proved = connection.info().and_then(|it| it.server_key).zip(connection.binding());
    let (key, binding) = proved.ok_or(Failure::Lost)?;
    if session.key.replace(key).is_none() {
        keyring.pin(&remote.address, key)?;
    }
    Ok((KeyScope::Server(key), binding))
}

fn hear(
    mut commands: Commands,
    mut server_messages: MessageReader<ServerMessage>,
    mut session: ResMut<Session>,
    profile: Res<Profile>,
    mut current: Option<Single<(Entity, &mut Trying), With<CurrentConnection>>>,
    mut logins: MessageWriter<Login>,
) {
    for message in server_messages.read() {
        let Some((entity, trying)) = current.as_deref_mut() else { continue };
        match message {
            ServerMessage::Formerly(names) => {
                match trying.next_login(names, &mut session, &Keyring::new(&profile.data)) {
                    Some(login) => _ = logins.write(login),
                    None => commands.trigger(Failed::new(NameTaken(trying.key_name.clone()))),
                }
            }
            ServerMessage::Welcome(name) => {
                trying.succeed(name, &mut session, &profile);
                commands.entity(*entity).try_remove::<Trying>();
            }
            _ => (),
        }
    }
}

impl Trying {
    /// With the next key that is kept under any of the character's names.
    fn next_login(
        &mut self,
        names: &[PlayerName],
        session: &mut Session,
        keyring: &Keyring,
    ) -> Option<Login> {
        self.wrong_keys.push(self.key.secret.clone());
        let keys_of = |name| keyring.keys(self.scope, name).into_iter().map(move |key| (name, key));
        let untried: Vec<_> = (names.iter().flat_map(keys_of))
            .filter(|(_, key)| !self.wrong_keys.contains(&key.secret))
            .collect();
        let (name, key) = untried.first()?;
        let credentials = session.login.as_mut()?;
        credentials.key = key.secret.clone();
        credentials.has_other_keys = untried.iter().any(|(_, other)| other.secret != key.secret);
        (self.key, self.key_name) = (key.clone(), PlayerName::clone(name));
        Some(credentials.login(self.binding))
    }

    /// Only now is the key known to be the right one for the name that the character has today.
    fn succeed(&self, name: &PlayerName, session: &mut Session, profile: &Profile) {
        let Session { attempt: Some(attempt), login: Some(credentials), .. } = session else {
            return;
        };
        let address = match &attempt.server {
            Server::Remote(address) => Some(address.clone()),
            Server::Own(_) | Server::Linked => None,
        };
        let (characters, scope) = (Characters::open(&profile.data), self.scope);
        let kept = Keyring::new(&profile.data).prefer(scope, name, &self.key);
        if let Err(why) =
            kept.and(characters.add(&Character { name: name.clone(), scope, address }))
        {
            warn!("{why}");
        }
        for former in [&attempt.name, &self.key_name] {
            if former.key() != name.key() {
                characters.remove(scope, former);
            }
        }
        (credentials.name, attempt.name) = (name.to_string(), name.clone());
        // A code works once, and a crossing has no time for other keys.
        (credentials.claim, attempt.claim, credentials.has_other_keys) = (None, None, false);
    }
}

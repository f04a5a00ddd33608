//! Follows a character that an operator has renamed, whichever of its names the player gives.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    name::{NameTaken, PlayerName},
    protocol::{Dispatch, Login},
};

use super::{
    keyring::{KeyScope, Keyring},
    profile::Profile,
    state::{Failed, Session},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, hear.after(ClientSystems::Receive));
}

fn hear(
    mut commands: Commands,
    mut dispatches: MessageReader<Dispatch>,
    mut session: ResMut<Session>,
    profile: Res<Profile>,
    mut logins: MessageWriter<Login>,
) {
    for dispatch in
        dispatches.read().filter(|it| matches!(it, Dispatch::Welcome(_) | Dispatch::Formerly(_)))
    {
        let Session { attempt: Some(attempt), login: Some(login), key, wrong_keys, .. } =
            &mut *session
        else {
            continue;
        };
        let (keyring, scope) =
            (Keyring::new(&profile.data), key.map_or(KeyScope::Local, KeyScope::Server));
        let is_new = |name: &PlayerName| {
            login.name.parse().is_ok_and(|it: PlayerName| it.key() != name.key())
        };
        match dispatch {
            Dispatch::Formerly(names) => {
                wrong_keys.push(login.key.clone());
                let mut keys =
                    names.iter().filter_map(|name| Some((name, keyring.find(scope, name).ok()??)));
                match keys.find(|(_, key)| !wrong_keys.contains(key)) {
                    Some((name, key)) => {
                        (login.name, login.key) = (name.to_string(), key);
                        logins.write(login.clone());
                    }
                    None => commands.trigger(Failed::new(NameTaken(attempt.name.clone()))),
                }
            }
            // Only now is the key known to be the right one for that name.
            Dispatch::Welcome(name) if is_new(name) => {
                if let Err(why) = keyring.replace(scope, name, &login.key) {
                    warn!("{why}");
                }
                (login.name, attempt.name) = (name.to_string(), name.clone());
            }
            _ => (),
        }
    }
}

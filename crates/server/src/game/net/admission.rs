//! Who may be here, by address and by name: at login, and again whenever the rules change.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{chat::Speech, name::PlayerName};

use super::{
    dismissal::{Dismiss, Dismissal},
    peer::{Migrated, Peer},
};
use crate::{
    game::play::{account::Account, admin_actions::AdminActions, step::GameSystems},
    teleport::Owner,
};

pub(super) fn plugin(app: &mut App) {
    let is_due = resource_changed::<AdminActions>
        .or_eager(resource_changed::<Admission>)
        .or_eager(any_match_filter::<Changed<Migrated>>);
    app.add_systems(FixedUpdate, turn_out.run_if(is_due).in_set(GameSystems::Connect));
}

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Admission {
    /// Whether only the names that have been allowed get in.
    pub allow_list: bool,
    /// Whether a name that has no character, and no code from `allow`, may make one.
    pub new_characters: bool,
    pub greeting: Option<Speech>,
}

impl Default for Admission {
    fn default() -> Self {
        Self { allow_list: false, new_characters: true, greeting: None }
    }
}

impl Admission {
    /// A ban on the address that a connection called from counts, and so does one on where it is now.
    pub(super) fn check(
        &self,
        (peer, migrated): (Peer, Option<&Migrated>),
        name: &PlayerName,
        admin_actions: &AdminActions,
        now: Duration,
    ) -> Result<(), Dismissal> {
        let first = if let Peer::Remote(socket) = peer { Some(socket) } else { None };
        let mut sockets = first.into_iter().chain(migrated.map(|it| it.0));
        if let Some(ban) = sockets.find_map(|socket| admin_actions.ban_on(socket.ip(), now)) {
            Err(Dismissal::AddressBanned(ban))
        } else if self.allow_list && peer != Peer::Host && !admin_actions.allows(name) {
            Err(Dismissal::NotAllowed(name.clone()))
        } else {
            Ok(())
        }
    }
}

fn turn_out(
    mut commands: Commands,
    (time, admission, admin_actions): (Res<Time>, Res<Admission>, Res<AdminActions>),
    players: Query<(&Account, &Owner)>,
    peers: Query<(&Peer, Option<&Migrated>)>,
) {
    for (account, owner) in players {
        if let Some(entity) = owner.0.entity()
            && let Ok((&peer, migrated)) = peers.get(entity)
            && let Err(why) =
                admission.check((peer, migrated), &account.name, &admin_actions, time.elapsed())
        {
            commands.trigger(Dismiss { entity, why });
        }
    }
}

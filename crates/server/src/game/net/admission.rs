//! Who may be here, by address and by name: at login, and again whenever the rules change.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{chat::Speech, name::PlayerName};

use super::{
    dismissal::{Dismiss, Dismissal},
    peer::Peer,
};
use crate::{
    game::play::{account::Account, rulings::Rulings, step::GameSystems},
    teleport::Owner,
};

pub(super) fn plugin(app: &mut App) {
    let is_due = resource_changed::<Rulings>.or_eager(resource_changed::<Admission>);
    app.add_systems(FixedUpdate, turn_out.run_if(is_due).in_set(GameSystems::Connect));
}

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Admission {
    /// Whether only the names that have been allowed get in.
    pub allow_list: bool,
    pub greeting: Option<Speech>,
}

impl Admission {
    pub(super) fn check(
        &self,
        (peer, name): (Peer, &PlayerName),
        rulings: &Rulings,
        now: Duration,
    ) -> Result<(), Dismissal> {
        if let Peer::Remote(socket) = peer
            && let Some(ban) = rulings.ban_on(socket.ip(), now)
        {
            Err(Dismissal::AddressBanned(ban))
        } else if self.allow_list && peer != Peer::Host && !rulings.allows(name) {
            Err(Dismissal::NotAllowed(name.clone()))
        } else {
            Ok(())
        }
    }
}

fn turn_out(
    mut commands: Commands,
    (time, admission, rulings): (Res<Time>, Res<Admission>, Res<Rulings>),
    players: Query<(&Account, &Owner)>,
    peers: Query<&Peer>,
) {
    for (account, owner) in players {
        if let Some(entity) = owner.0.entity()
            && let Ok(&peer) = peers.get(entity)
            && let Err(why) = admission.check((peer, &account.name), &rulings, time.elapsed())
        {
            commands.trigger(Dismiss { entity, why });
        }
    }
}

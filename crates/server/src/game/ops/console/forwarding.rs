//! A command follows its character to the world that has it.

use bevy::prelude::*;
use farstep_shared::game::{name::PlayerName, realm::WorldState};

use super::{error::CommandError, queue::Reply};
use crate::game::{
    play::claim::Unavailable,
    realm::post::{self, Subject},
};

/// How many worlds a command follows its character through.
const MOST_HOPS: u8 = 3;

/// Asks the world that has the character or, if none can be asked, replies with why it is unavailable.
pub(super) fn pass_on(
    world: &mut World,
    name: PlayerName,
    why: Unavailable,
    subject: Subject,
    reply: Reply,
) {
    match why {
        Unavailable::Elsewhere(name, there)
            if there.state != WorldState::Down && reply.hops < MOST_HOPS =>
        {
            post::ask(world, there.name, subject, |_, answer| match answer {
                Ok(answer) => reply.relay(answer),
                Err(why) => reply.send(Err(CommandError::Unanswered(name, why))),
            });
        }
        Unavailable::Unreadable(why) => reply.send(Err(CommandError::Unreadable(name, why))),
        why => reply.send(Err(CommandError::Unavailable(name, why.into()))),
    }
}

//! Whether whoever has given a command may. It is checked when the command is carried out, in each world that it reaches.

use bevy::prelude::*;
use farstep_shared::game::{console, moderation::Role, name::PlayerName};

use super::{error::CommandError, queue::Reply};
use crate::{
    game::{
        net::peer::Peer,
        ops::commands::{CharacterCommand, Command, least_role},
        play::{admin_actions::AdminActions, happenings::Actor, roster::Roster},
    },
    teleport::Owner,
};

/// A player who hosts the server in their own process is an admin.
pub(super) fn role(world: &World, name: &PlayerName) -> Option<Role> {
    let client =
        world.resource::<Roster>().get(name).and_then(|it| world.get::<Owner>(it)?.0.entity());
    let is_host = client.is_some_and(|it| world.get(it) == Some(&Peer::Host));
    is_host.then_some(Role::Admin).or(world.resource::<AdminActions>().role(name))
}

/// `None` for the operator, who is above every role.
pub(super) fn role_of(world: &World, by: &Actor) -> Option<Role> {
    role(world, by.player()?)
}

pub(super) fn parse(world: &World, reply: &Reply) -> Result<Command, CommandError> {
    let Some(name) = reply.by.player() else { return Ok(console::parse(&reply.line)?) };
    let held = role(world, name).ok_or(CommandError::NeedsRole(Role::Moderator, None))?;
    let command: Command = console::parse(&reply.line)?;
    let needed = least_role(reply.line.split_whitespace().next().unwrap_or_default());
    if command.names_a_file() {
        return Err(CommandError::NamesAFile);
    } else if held < needed {
        return Err(CommandError::NeedsRole(needed, Some(held)));
    }
    match &command {
        Command::Character(it)
            if it.only_reads() || matches!(it, CharacterCommand::Tell { .. }) => {}
        Command::Character(it) if it.name().key() == name.key() => {
            let is_barred = it.is_sanction() || matches!(it, CharacterCommand::Role { .. });
            return if is_barred { Err(CommandError::OnOneself) } else { Ok(command) };
        }
        Command::Character(it) => check_rank(world, &reply.by, it.name())?,
        Command::Disallow { name } => check_rank(world, &reply.by, name)?,
        _ => (),
    }
    Ok(command)
}

/// Fails if the character that has or had this name has a role as high as the actor's.
pub(super) fn check_rank(world: &World, by: &Actor, name: &PlayerName) -> Result<(), CommandError> {
    let name = world.resource::<AdminActions>().today(name);
    match role(world, name) {
        Some(theirs) if by.player().is_some() && role_of(world, by) <= Some(theirs) => {
            Err(CommandError::Outranked(name.clone(), theirs))
        }
        _ => Ok(()),
    }
}

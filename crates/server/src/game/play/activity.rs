//! What a character is busy with, a walk or a fight, and the one way to stop it.

use bevy::prelude::*;
use farstep_shared::{game::world::Intent, teleport::TeleportStarted};

use crate::teleport::Owner;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|started: On<TeleportStarted>, mut commands: Commands| {
        if !started.is_in_view {
            commands.entity(started.entity).queue_silenced(halt);
        }
    })
    // A character does nothing more of its own once its player has gone.
    .add_observer(|gone: On<Discard, Owner>, mut commands: Commands| {
        commands.entity(gone.entity).queue_silenced(halt);
    });
}

#[derive(Component)]
#[relationship(relationship_target = AttackedBy)]
pub struct Attacking(pub Entity);

/// How a player's attack differs from a plain chase.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum Tactic {
    /// The next blow is one, if that is ready by then.
    Fireball,
    /// It strikes back, and follows nobody.
    StandGround,
}

/// Removing it makes every attacker lose its target.
#[derive(Component)]
#[relationship_target(relationship = Attacking)]
pub struct AttackedBy(Vec<Entity>);

/// Ends a character's walk and its attack.
pub fn halt(mut character: EntityWorldMut) {
    character.insert(Intent::Stand).remove::<(Attacking, Tactic)>();
}

/// [`halt`], and nothing attacks it any more.
pub fn disengage(mut character: EntityWorldMut) {
    character.remove::<AttackedBy>();
    halt(character);
}

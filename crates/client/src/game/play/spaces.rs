//! Keeps the client's `Ground` on the space in view, and marks what is in any other.

use bevy::prelude::*;
use farstep_shared::{
    game::world::{Ground, Grounds},
    teleport::Space,
};

use super::frame::GameSystems;
use crate::teleport::{LocalTraveller, Presence, TeleportClientSystems, Transition};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            follow_view.after(TeleportClientSystems::Advance).before(GameSystems::Predict),
            mark_elsewhere.after(GameSystems::Place).before(TeleportClientSystems::Draw),
        ),
    );
}

/// On whatever is in another space than the view: beyond a gate, or at a journey's end. It cannot be clicked,
/// heard, named or walked into.
#[derive(Component)]
pub struct Elsewhere;

fn follow_view(transition: Res<Transition>, grounds: Res<Grounds>, mut ground: ResMut<Ground>) {
    let shown = grounds.of(transition.space());
    if ground.space != shown.space {
        ground.clone_from(shown);
    }
}

fn mark_elsewhere(
    mut commands: Commands,
    transition: Res<Transition>,
    things: Query<(Entity, AnyOf<(&Space, &Presence)>, Has<Elsewhere>), Without<LocalTraveller>>,
) {
    for (entity, (space, presence), was_elsewhere) in things {
        let space = presence.map(Presence::space).or(space);
        match (was_elsewhere, space.is_some_and(|it| !it.covers(transition.space()))) {
            (false, true) => _ = commands.entity(entity).try_insert(Elsewhere),
            (true, false) => _ = commands.entity(entity).try_remove::<Elsewhere>(),
            _ => (),
        }
    }
}

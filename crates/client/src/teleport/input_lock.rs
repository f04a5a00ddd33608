use bevy::{ecs::system::SystemParam, prelude::*};

/// The player may give no orders while any entity has this component. Give each reason for a lock its own
/// entity, so that releasing one lock leaves the others in place.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
pub struct InputLock;

/// Asks whether anything holds an [`InputLock`].
#[derive(SystemParam)]
pub struct InputLocks<'w, 's>(Query<'w, 's, (), With<InputLock>>);

impl InputLocks<'_, '_> {
    /// Whether the player's orders should be ignored.
    pub fn any(&self) -> bool {
        !self.0.is_empty()
    }
}

use bevy::{ecs::system::SystemParam, prelude::*};

/// The player may give no orders while any entity has this. Each holder keeps its own, so one
/// letting go never frees another's, and a lock cannot outlive its entity.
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

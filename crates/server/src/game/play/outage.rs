use bevy::prelude::*;

/// Whether the store is refusing saves. What counts only once it is saved is refused meanwhile.
#[derive(Resource, Default, PartialEq)]
pub struct SavingFails(pub bool);

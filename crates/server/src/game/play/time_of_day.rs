use std::time::Duration;

use bevy::prelude::*;

/// The time since 1970, as of this step. It is for what must run on while a character, or the server, is away.
#[derive(Resource, Clone, Copy, Default)]
pub struct TimeOfDay(pub Duration);

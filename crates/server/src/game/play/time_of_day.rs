use std::time::Duration;

use bevy::prelude::*;

/// The time since 1970 by this machine's clock as the server started, and the steps since. So it runs on while the server
/// is stopped, and never jumps while it runs. It is no good for comparing with another world's.
#[derive(Resource, Clone, Copy, Default)]
pub struct TimeOfDay(pub Duration);

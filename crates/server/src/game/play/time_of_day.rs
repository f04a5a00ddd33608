use std::time::Duration;

use bevy::prelude::*;

/// The time since 1970 by this machine's clock, but never slower than the steps: setting the clock back delays nothing.
/// It is no good for comparing with another world's.
#[derive(Resource, Clone, Copy, Default)]
pub struct TimeOfDay(pub Duration);

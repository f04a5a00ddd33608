use std::time::Duration;

/// One pass of the server's simulation.
pub const STEP: Duration = Duration::from_millis(50);

/// The server sends a snapshot once in this many steps.
pub const STEPS_PER_SNAPSHOT: u32 = 2;

use std::time::Duration;

use farstep_server::game::{
    realm::database::{Batch, Reply, Request, RunId},
    store::StoreError,
};

use super::{fact::State, host::Host};

/// What a world runs on, and what is wrong with that.
#[derive(Default)]
pub struct Machine {
    pub host: Option<Host>,
    /// A request that is on its way, or its answer, and when that next moves.
    pub flight: Option<(Request, Option<Result<Reply, StoreError>>, Duration)>,
    /// Until when it is dead, paused, cut off from the database, or losing requests.
    pub dead: Duration,
    pub paused: Duration,
    pub cut: Duration,
    pub flaky: Duration,
    /// When the database last did what it was asked. That can be heard after a cut has begun.
    pub answered_at: Duration,
    /// When it began to close.
    pub closing: Option<Duration>,
    /// Each character that was in play as it closed.
    pub last_seen: Vec<(usize, State)>,
    /// The run that has stopped by itself, and what that has left in its data folder.
    pub stopped: Option<(RunId, Option<Batch>)>,
    /// Since when it has run with no fault, and with every answer prompt.
    pub calm_since: Duration,
}

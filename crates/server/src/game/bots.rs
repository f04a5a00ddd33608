//! Light players for load tests. A bot logs in, walks, takes every route and answers the server as
//! a real client would, but keeps no world: of what is replicated, it reads only what it must
//! acknowledge.

mod bot;
mod itinerary;
mod playbook;
pub(super) mod swarm;
mod tally;

pub use bot::{Bot, acknowledgement};
pub use playbook::Playbook;
pub use tally::{Tally, percentile};

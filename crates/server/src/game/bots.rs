//! Light players for load tests. A bot logs in, walks, takes every route and answers the server as
//! a real client would, but keeps no world and builds no cells.

mod abroad;
mod bot;
mod dialler;
mod itinerary;
mod party;
mod playbook;
mod player;
mod quarry;
mod swarm;
mod tally;

pub use bot::Bot;
pub use dialler::Dialler;
pub use playbook::Playbook;
pub use player::Player;
pub use swarm::Swarm;
pub use tally::{Tally, percentile};

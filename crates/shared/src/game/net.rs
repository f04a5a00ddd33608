//! Carries the protocol over the network: WebTransport, on QUIC's own streams and datagrams.
//!
//! A [`Line`] is the simulation's end of a connection, and its [`Carrier`] runs on the network's threads.

pub mod bulk;
mod carrier;
pub mod congestion;
mod copies;
pub mod dial;
mod ending;
mod line;
pub mod pin;
pub mod quic;
pub mod session;
pub mod transport;
mod tray;
pub mod wire;

pub use carrier::{Carrier, Terms};
pub use ending::{Breach, Ending};
pub use line::{Line, await_farewells};

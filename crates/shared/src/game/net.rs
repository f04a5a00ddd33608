//! Carries the protocol over the network: WebTransport, on QUIC's own streams and datagrams.
//!
//! A [`Connection`] is the simulation's end of a connection, and its [`ConnectionTask`] runs on the network's threads.

pub mod bulk;
pub mod congestion;
mod connection;
mod connection_task;
mod copies;
pub mod dial;
mod ending;
pub mod pin;
pub mod quic;
mod send_queue;
pub mod session;
pub mod transport;
pub mod wire;

pub use connection::{Connection, await_farewells};
pub use connection_task::{ConnectionTask, Terms};
pub use ending::{Breach, Ending};

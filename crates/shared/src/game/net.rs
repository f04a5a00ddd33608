//! Carries the protocol over the network.

mod address;
pub mod pin;
pub mod quic;
pub mod transport;

pub use address::{BadAddress, DEFAULT_PORT, NotFound, ServerAddress};

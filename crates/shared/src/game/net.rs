//! Carries the protocol over the network: WebTransport, on QUIC's own streams and datagrams, or else a WebSocket.
//!
//! A [`Connection`] is the simulation's end of a connection. Its [`ConnectionTask`] runs on the network's threads or,
//! in a browser, between frames.

#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(target_family = "wasm")]
mod browser_session;
#[cfg(not(target_family = "wasm"))]
pub mod bulk;
#[cfg(not(target_family = "wasm"))]
pub mod congestion;
mod connection;
mod connection_task;
#[cfg(not(target_family = "wasm"))]
mod copies;
#[cfg(not(target_family = "wasm"))]
pub mod dial;
mod ending;
pub mod fetching;
#[cfg(not(target_family = "wasm"))]
mod metered;
#[cfg(not(target_family = "wasm"))]
pub mod pin;
#[cfg(not(target_family = "wasm"))]
mod plain_socket;
#[cfg(not(target_family = "wasm"))]
pub mod quic;
#[cfg(not(target_family = "wasm"))]
mod quic_task;
mod send_queue;
#[cfg(not(target_family = "wasm"))]
pub mod session;
#[cfg(any(windows, test))]
mod steady_socket;
pub mod transport;
mod turns;
#[cfg(not(target_family = "wasm"))]
pub mod websocket;
pub mod wire;

#[cfg(not(target_family = "wasm"))]
pub use bulk::fetch;
#[cfg(not(target_family = "wasm"))]
pub use connection::await_farewells;
pub use connection::{Connection, ConnectionInfo, Transport};
pub use connection_task::{ConnectionTask, Terms};
pub use ending::{Breach, Ending};
#[cfg(not(target_family = "wasm"))]
pub use session::Session;
#[cfg(target_family = "wasm")]
pub use {browser::fetch, browser_session::Session};

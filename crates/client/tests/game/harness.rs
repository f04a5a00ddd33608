//! The shared harness, with real clients.

pub use farstep_testkit::harness::*;

pub use super::client::CellTime;

pub type Game = farstep_testkit::harness::Game<super::client::RealClient>;

//! The shared harness, with puppets for clients.

pub use farstep_testkit::harness::*;

pub type Game = farstep_testkit::harness::Game<super::client::Puppet>;

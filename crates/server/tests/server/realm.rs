//! A realm's state machine, its database, and its real processes. What players meet is among the
//! client's tests.

mod backups;
mod conformance;
mod connecting;
mod faults;
mod operators;
mod relay;
mod simulator;

//! A realm's state machine, its database, and its real processes. What players meet is among the
//! client's tests.

mod backups;
mod conformance;
mod operators;
mod simulator;

//! What an operator meets: starting, configuring, commanding, watching and stopping a server.

pub mod backups;
pub mod cli;
pub mod console;
mod http;
mod journal;
mod metrics;
mod probes;
mod reload;
pub mod runner;
pub mod settings;
pub mod setup;
mod strays;

//! What an operator meets: starting, configuring, commanding, watching and stopping a server.

#[cfg(not(target_family = "wasm"))]
pub mod backups;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
pub mod commands;
#[cfg(not(target_family = "wasm"))]
pub mod console;
#[cfg(not(target_family = "wasm"))]
mod countdown;
#[cfg(not(target_family = "wasm"))]
mod dashboard;
#[cfg(not(target_family = "wasm"))]
mod http;
#[cfg(not(target_family = "wasm"))]
pub(super) mod inspection;
#[cfg(not(target_family = "wasm"))]
mod journal;
#[cfg(not(target_family = "wasm"))]
mod land_map;
#[cfg(not(target_family = "wasm"))]
mod metrics;
#[cfg(not(target_family = "wasm"))]
mod probes;
#[cfg(not(target_family = "wasm"))]
mod reload;
#[cfg(not(target_family = "wasm"))]
pub mod runner;
pub mod settings;
#[cfg(not(target_family = "wasm"))]
pub mod setup;
pub(super) mod simulation;
#[cfg(not(target_family = "wasm"))]
mod strays;
#[cfg(not(target_family = "wasm"))]
mod trends;
#[cfg(not(target_family = "wasm"))]
mod who;

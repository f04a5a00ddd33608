//! The server with no renderer: its rules, its store, its settings, its command line and bad input.

mod cli;
mod client;
mod harness;
mod identity;
mod inputs;
mod process;
mod programs;
mod properties;
mod rules;
mod save_file;
mod settings;
mod sockets;
mod store;
mod stranger;

//! The server with no renderer: its rules, its store, its settings, its command line and bad input.

#[macro_use]
mod verdict;

mod backups;
mod cli;
mod client;
mod cluster;
mod counts;
mod ctl;
mod harness;
mod identity;
mod inputs;
mod long_run;
mod process;
mod programs;
mod properties;
mod realm;
mod realm_site;
mod restore;
mod rules;
mod save_file;
mod settings;
mod sockets;
mod store;
mod stranger;
mod travellers;

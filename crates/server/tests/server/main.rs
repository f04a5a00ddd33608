//! The server with no renderer: its rules, its store, its settings, its command line and bad input.

#[macro_use]
extern crate farstep_testkit;

mod backups;
mod cli;
mod client;
mod ctl;
mod harness;
mod identity;
mod inputs;
mod process;
mod properties;
mod realm;
mod restore;
mod rules;
mod save_file;
mod saved_history;
mod saved_parties;
mod schemas;
mod settings;
mod sockets;
mod store;

use farstep_testkit::{
    cluster, counts, long_run, programs, realm_site, stranger, travellers, verdict,
};

//! The game as its players and operators meet it: a real server and real clients, stepped on
//! virtual time. `binaries`, `data_folder`, `fetching`, `keys`, `strangers`, `realm::processes` and
//! some stories of `crowds` and `linking` alone run the programs themselves.

#[macro_use]
extern crate farstep_testkit;

mod binaries;
mod blink;
mod cases;
mod chat;
mod client;
mod combat;
mod crowds;
mod data_folder;
mod fetching;
mod harness;
mod history;
mod home;
mod keys;
mod languages;
mod latency;
mod linking;
mod logins;
mod moderators;
mod operating;
mod realm;
mod releases;
mod reloading;
mod rendered;
mod simulator;
mod spells;
mod stations;
mod strangers;
mod theatre;
mod transition;
mod walking;
mod watching;

use farstep_testkit::{cluster, glb, heavy_assets, programs, realm_site, stranger, verdict};

//! The game as its players and operators meet it: a real server and real clients, stepped on
//! virtual time. `binaries`, `data_folder` and `strangers` alone run the programs themselves.

mod binaries;
mod cases;
mod client;
mod combat;
mod data_folder;
#[path = "../../../server/tests/server/harness/mod.rs"]
mod harness;
mod home;
mod latency;
mod logins;
mod other_game;
#[path = "../../../server/tests/server/programs.rs"]
mod programs;
#[path = "../../../../releases/31c3d93/host.rs"]
mod released_host;
mod reloading;
mod rendered;
mod simulator;
mod spells;
mod stations;
mod strangers;
mod theatre;
mod transition;
mod walking;

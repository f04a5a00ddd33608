//! The game as its players and operators meet it: a real server and real clients, stepped on
//! virtual time. `binaries`, `data_folder`, `fetching` and `strangers` alone run the programs themselves.

mod binaries;
mod cases;
mod chat;
mod client;
mod combat;
mod data_folder;
mod fetching;
#[path = "../../../server/tests/server/harness/mod.rs"]
mod harness;
#[path = "../../../server/tests/server/heavy_assets.rs"]
mod heavy_assets;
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
#[path = "../../../server/tests/server/stranger.rs"]
mod stranger;
mod strangers;
mod theatre;
mod transition;
mod walking;

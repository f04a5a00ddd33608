//! The game as its players and operators meet it: a real server and real clients, stepped on
//! virtual time. `binaries`, `data_folder`, `fetching`, `keys`, `strangers`, `realm::processes` and
//! one story of `crowds` alone run the programs themselves.

#[macro_use]
#[path = "../../../server/tests/server/verdict.rs"]
mod verdict;

mod binaries;
mod cases;
mod chat;
mod client;
#[path = "../../../server/tests/server/cluster.rs"]
mod cluster;
mod combat;
#[path = "../../../server/tests/server/counts.rs"]
mod counts;
mod crowds;
mod data_folder;
mod fetching;
#[path = "../../../shared/tests/content/glb.rs"]
mod glb;
#[path = "../../../server/tests/server/harness/mod.rs"]
mod harness;
#[path = "../../../server/tests/server/heavy_assets.rs"]
mod heavy_assets;
mod home;
mod keys;
mod latency;
mod logins;
#[path = "../../../server/tests/server/long_run.rs"]
mod long_run;
mod other_game;
#[path = "../../../server/tests/server/programs.rs"]
mod programs;
mod realm;
#[path = "../../../server/tests/server/realm_site.rs"]
mod realm_site;
#[path = "../../../../releases/31c3d93/host.rs"]
mod released_host;
mod releases;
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

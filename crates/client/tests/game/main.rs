//! The game as its players and operators meet it: a real server and real clients, stepped on
//! virtual time. `binaries` and `strangers` alone run the programs themselves.

mod binaries;
mod cases;

mod combat;
mod harness;
mod home;
mod latency;
mod logins;
mod other_game;
mod programs;
mod quests;
mod reloading;
mod rendered;
mod saves;
mod simulator;
mod spells;
mod stations;
mod strangers;
mod theatre;
mod transition;
mod walking;

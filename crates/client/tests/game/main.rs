//! The game as its players and operators meet it: a real server and real clients, stepped on
//! virtual time. `binaries` alone runs the programs themselves.

mod binaries;
mod cases;
mod combat;
mod harness;
mod home;
mod logins;
mod quests;
mod reloading;
mod saves;
mod spells;
mod stations;
mod transition;
mod walking;

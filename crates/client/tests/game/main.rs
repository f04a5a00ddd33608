//! The game as its players and operators meet it: a real server and real clients, stepped on
//! virtual time. `binaries` and `strangers` alone run the programs themselves.

mod binaries;
mod cases;
mod chaos;
mod combat;
mod harness;
mod home;
mod logins;
mod other_game;
mod programs;
mod quests;
mod reloading;
mod saves;
mod spells;
mod stations;
mod strangers;
mod transition;
mod walking;

//! The server by itself: its save file, its settings, its command line and bad input.

mod cli;
mod identity;
mod inputs;
mod properties;
mod save_file;
mod settings;

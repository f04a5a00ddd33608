//! The island RPG's client. Each module may use those listed after it.
//!
//! | Module | Has |
//! |---|---|
//! | [`cli`], `browser` | the ways in: a command line, or a page |
//! | [`app`] | the `App` with no window |
//! | [`view`] | the world as drawn, the controls, the HUD and the screens |
//! | [`console`] | commands and events as lines of text |
//! | [`play`] | the player, neighbours, streaming and the log: all that runs headless |
//! | [`session`] | connecting, keys and embedded play |

pub mod app;
mod background;
#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
pub mod console;
#[cfg(windows)]
mod explorer;
pub mod play;
pub mod preferences;
mod sculpt;
pub mod session;
pub mod view;
#[cfg(not(target_family = "wasm"))]
mod watch;

//! The way in from a page. The page is the title screen, the console and the place where a failure is told.

mod game;
mod launch;
mod page;

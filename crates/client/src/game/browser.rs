//! The way in from a page. The page is the title screen, the console and the place where a failure is told.

mod launch;
mod page;

pub use launch::{DATA, Launch, Request};
pub use page::Page;

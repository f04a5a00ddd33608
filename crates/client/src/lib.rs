#![doc = include_str!("guide.md")]

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
pub mod teleport;

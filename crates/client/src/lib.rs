//! The player's half of Farstep. Start at [`teleport`].

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
pub mod teleport;

//! What a Farstep server and its clients have in common. Start at [`teleport`].

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
pub mod teleport;

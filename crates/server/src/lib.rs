//! The server's half of Farstep. Start at [`teleport`]; the guide is in `farstep_client`.

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
pub mod teleport;

//! Farstep, the game.

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    farstep_client::game::cli::main()
}

/// The page starts the game, through what the library exports to it.
#[cfg(target_family = "wasm")]
fn main() {
    use farstep_client as _;
}

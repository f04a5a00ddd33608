//! Farstep, the game.

#[cfg(not(target_family = "wasm"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    farstep_client::game::cli::main()
}

#[cfg(target_family = "wasm")]
mod exports;

/// The page starts the game, through [`exports`].
#[cfg(target_family = "wasm")]
fn main() {}

//! Farstep, the game.

fn main() -> std::process::ExitCode {
    farstep_client::game::cli::main()
}

//! Farstep's dedicated server.

fn main() -> std::process::ExitCode {
    farstep_server::game::ops::cli::main()
}

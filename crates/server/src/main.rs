//! Farstep's dedicated server.

/// Most messages are made on one thread and freed on another, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    farstep_server::game::ops::cli::main()
}

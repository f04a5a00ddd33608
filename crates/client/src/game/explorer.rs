//! The game as Windows starts it on a double click. It is a console program, so that a terminal waits for it and
//! lends it standard input; started from anywhere else, it gets a console that nobody wants.

use std::{
    env,
    fmt::Display,
    io::{self, IsTerminal},
    os::windows::process::CommandExt,
    process::{Command, Stdio},
};

use win32console::console::WinConsole;
use winsafe::{HWND, co::MB, prelude::Handle};

const DETACHED_PROCESS: u32 = 0x8;

/// If the console is this program's alone, starts the program again with none, and returns true. Merely leaving the
/// console would close the standard streams' handles, and the log would go to whichever file had their numbers next.
pub(super) fn restart_without_console() -> bool {
    let is_alone =
        |processes: Vec<u32>| processes.into_iter().filter(|&process| process != 0).count() == 1;
    let restart = |program| {
        Command::new(program)
            .args(env::args_os().skip(1))
            .creation_flags(DETACHED_PROCESS)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    };
    [io::stdin().is_terminal(), io::stdout().is_terminal(), io::stderr().is_terminal()] == [true; 3]
        && WinConsole::get_process_list().is_ok_and(is_alone)
        && env::current_exe().and_then(restart).is_ok()
}

/// Shows why the game has failed, if there is no console to say it in.
pub(super) fn show_failure(why: &impl Display) {
    if WinConsole::get_process_list().is_err() {
        _ = HWND::NULL.MessageBox(&why.to_string(), "Farstep", MB::ICONERROR | MB::SETFOREGROUND);
    }
}

use std::{
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use bevy::prelude::*;

use super::{Answer, Line};

/// Where lines go. Sending never blocks, however slowly they are read.
#[derive(Resource, Clone)]
pub struct Printer(pub Sender<Line>);

impl Printer {
    pub fn stdout(json: bool) -> (Self, Output) {
        let (sender, lines) = mpsc::channel::<Line>();
        let finishing = Arc::new(AtomicBool::new(false));
        let finished = finishing.clone();
        let thread = thread::spawn(move || {
            loop {
                let last_round = finished.load(Ordering::Acquire);
                match lines.recv_timeout(Duration::from_millis(if last_round { 0 } else { 50 })) {
                    Ok(line) => print(line.text(json)),
                    Err(RecvTimeoutError::Timeout) if !last_round => (),
                    Err(_) => return,
                }
            }
        });
        (Self(sender), Output { finishing, thread })
    }

    /// A printer that nobody reads.
    pub fn silent() -> Self {
        Self(mpsc::channel().0)
    }

    pub fn print(&self, line: Line) {
        _ = self.0.send(line);
    }

    pub fn event(&self, name: &str, answer: Answer) {
        self.print(Line::event(name, answer));
    }
}

/// The thread that writes to standard output.
pub struct Output {
    finishing: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Output {
    /// Waits until every line so far is out.
    pub fn finish(self) {
        self.finishing.store(true, Ordering::Release);
        _ = self.thread.join();
    }
}

/// Writes a line to standard output. A closed pipe is the reader's choice, and no error.
pub fn print(text: &str) {
    _ = writeln!(io::stdout(), "{text}");
}

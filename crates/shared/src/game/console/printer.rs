use std::sync::{
    Arc,
    mpsc::{self, Receiver},
};

use bevy::prelude::*;

use super::{
    answer::{Answer, ConsoleLine},
    spool::STDOUT,
};

/// Where lines go. Printing never blocks, however slowly they are read.
#[derive(Resource, Clone)]
pub struct Printer(Arc<dyn Fn(ConsoleLine) + Send + Sync>);

impl Printer {
    /// `print` must not block.
    pub fn new(print: impl Fn(ConsoleLine) + Send + Sync + 'static) -> Self {
        Self(Arc::new(print))
    }

    pub fn stdout(json: bool) -> Self {
        Self(Arc::new(move |line| STDOUT.print(line.text(json))))
    }

    /// A printer, and the lines that it is given.
    pub fn channel() -> (Self, Receiver<ConsoleLine>) {
        let (sender, lines) = mpsc::channel();
        (Self(Arc::new(move |line| _ = sender.send(line))), lines)
    }

    /// A printer that nobody reads.
    pub fn silent() -> Self {
        Self(Arc::new(drop))
    }

    pub fn print(&self, line: ConsoleLine) {
        self.0(line);
    }

    pub fn event(&self, name: &str, answer: Answer) {
        self.print(ConsoleLine::event(name, answer));
    }
}

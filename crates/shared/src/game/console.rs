//! What the two programs' consoles share: reading lines, parsing them, and printing answers for
//! people or as JSON.

mod answer;
mod input;
mod printer;
mod program;
mod spool;

pub use answer::{Answer, ConsoleLine, marks, position};
pub use input::{
    LONGEST_LINE, LineError, VERBATIM, help, help_for, join, lines, parse, takes_text,
};
pub use printer::Printer;
pub use program::{LogFormat, Reader, exit, install_logging};
pub use spool::{STDERR, STDOUT, Spool};

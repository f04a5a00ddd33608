//! What the two programs' consoles share: reading lines, parsing them, and printing answers for
//! people or as JSON.

mod answer;
mod input;
mod printer;
mod program;
mod spool;

pub use answer::{Answer, ConsoleLine, position};
pub use input::{LONGEST_LINE, LineError, help, lines, parse, quote};
pub use printer::Printer;
pub use program::{Reader, exit, install_logging};
pub use spool::{STDERR, STDOUT, Spool};

//! Text as people really save and type it.

mod decode;
mod slips;
mod spelling;
mod visible;

pub use decode::{NotText, decode};
pub use slips::{PATH_ADVICE, TomlError, explain_slip, parse_toml};
pub use spelling::{nearest, suggest};
pub use visible::{one_line, visible_line};

/// Text that cannot drive a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

//! Text as people really save and type it.

mod decode;
mod slips;
mod spelling;

pub use decode::{NotText, decode};
pub use slips::{PATH_ADVICE, TomlError, explain_slip, parse_toml};
pub use spelling::{nearest, suggest};

/// Text that cannot drive a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// Text as one line with single spaces, and no control or direction character. So it cannot forge a
/// second line, or turn round the name that stands before it.
pub fn one_line(text: &str) -> String {
    let is_dropped = |c: char| {
        let steers = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        steers || (c.is_control() && !c.is_whitespace())
    };
    text.replace(is_dropped, "").split_whitespace().collect::<Vec<_>>().join(" ")
}

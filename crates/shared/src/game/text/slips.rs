//! Names what word processors, other locales and Windows do to a line of TOML.

use serde::de::DeserializeOwned;
use thiserror::Error;

use super::decode::{NotText, decode};

pub const PATH_ADVICE: &str =
    "in double quotes a backslash is an escape; write a path with /, or in 'single quotes'";

#[derive(Debug, Error)]
pub enum TomlError {
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("line {line}: {message}{}", slip.map(|slip| format!("; {slip}")).unwrap_or_default())]
    Invalid { line: usize, message: String, slip: Option<&'static str> },
}

/// Reads a small file whole, and stops at its first fault.
pub fn parse_toml<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, TomlError> {
    let text = decode(bytes)?;
    toml::from_str(&text).map_err(|error| {
        let start = text.floor_char_boundary(error.span().unwrap_or_default().start);
        let index = text[..start].matches('\n').count();
        let slip = text.lines().nth(index).and_then(explain_slip);
        TomlError::Invalid { line: index + 1, message: error.message().into(), slip }
    })
}

/// The likely cause, for a line that the parser has refused.
pub fn explain_slip(line: &str) -> Option<&'static str> {
    let (code, has_backslash) = outside_strings(line);
    let has = |letters: &str| code.contains(|letter| letters.contains(letter));
    let letters: Vec<_> = code.chars().collect();
    let decimal_comma =
        |three: &[char]| three[0].is_ascii_digit() && three[1] == ',' && three[2].is_ascii_digit();
    if has("“”„‘’‚«»") {
        Some("it has curly quotes; type straight ones (\")")
    } else if has("−–—‐‑") {
        Some("it has a typeset minus or dash; type a plain hyphen (-)")
    } else if letters.windows(3).any(decimal_comma) {
        Some(
            "it has a comma inside a number; write a decimal point (1.5), and no thousands separator",
        )
    } else if code.contains(|letter: char| letter.is_whitespace() && !letter.is_ascii()) {
        Some("it has a no-break or wide space; type a plain one")
    } else {
        has_backslash.then_some(PATH_ADVICE)
    }
}

/// The line without its comment and its closed strings, and whether double quotes hold a backslash.
fn outside_strings(mut line: &str) -> (String, bool) {
    let (mut code, mut has_backslash) = (String::new(), false);
    while let Some(start) = line.find(['"', '\'', '#']) {
        let (before, mark, rest) = (&line[..start], &line[start..=start], &line[start + 1..]);
        code.push_str(before);
        code.push(' ');
        if mark == "#" {
            return (code, has_backslash);
        }
        let Some((inside, after)) = rest.split_once(mark) else {
            return (code + rest, has_backslash);
        };
        has_backslash |= mark == "\"" && inside.contains('\\');
        line = after;
    }
    (code + line, has_backslash)
}

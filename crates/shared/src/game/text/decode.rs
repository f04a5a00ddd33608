use thiserror::Error;

#[derive(Debug, Error, PartialEq, Eq)]
pub enum NotText {
    #[error("line {0} is neither UTF-8 nor UTF-16; save the file as UTF-8")]
    Malformed(usize),
    #[error("it looks like UTF-16, but has no byte-order mark; save the file as UTF-8")]
    UnmarkedUtf16,
}

impl NotText {
    pub fn line(&self) -> usize {
        match self {
            Self::Malformed(line) => *line,
            Self::UnmarkedUtf16 => 1,
        }
    }
}

/// A file's text with `\n` for line ends, from UTF-8, or from UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let text = match bytes {
        [0xff, 0xfe, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] => utf16(bytes, u16::from_be_bytes)?,
        // TOML begins with an ASCII character, which UTF-16 pads with a zero.
        [1..=255, 0, ..] | [0, 1..=255, ..] => return Err(NotText::UnmarkedUtf16),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(error) => {
                return Err(after(&String::from_utf8_lossy(&bytes[..error.valid_up_to()])));
            }
        },
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, NotText> {
    let (units, rest) = bytes.as_chunks();
    let mut text = String::new();
    for letter in char::decode_utf16(units.iter().copied().map(unit)) {
        text.push(letter.map_err(|_| after(&text))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(after(&text)) }
}

fn after(good: &str) -> NotText {
    NotText::Malformed(good.matches('\n').count() + 1)
}

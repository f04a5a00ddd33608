//! A colour as a designer writes it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;

/// Red, green and blue, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Colour(pub [u8; 3]);

#[derive(Debug, Error)]
#[error("{0:?} is not a colour; write one like \"#ff8800\"")]
pub struct BadColour(String);

impl FromStr for Colour {
    type Err = BadColour;

    /// `#rrggbb` or `#rgb`, with or without the `#`.
    fn from_str(text: &str) -> Result<Self, BadColour> {
        let digits = text.trim().strip_prefix('#').unwrap_or(text.trim());
        let each = if digits.len() == 3 { 2 } else { 1 };
        let digits: String = digits.chars().flat_map(|it| std::iter::repeat_n(it, each)).collect();
        hex::FromHex::from_hex(digits).map(Self).map_err(|_| BadColour(text.into()))
    }
}

use std::{fmt, io, str::FromStr};

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::key::Secret;
use crate::game::language::tr;

/// What a player gives to `--claim`: 80 random bits, written to be copied by hand. It cannot be printed by
/// accident.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OneTimeCode([u8; 10]);

#[derive(Debug, Error, PartialEq, Eq)]
#[error("{}", tr!("typed-bad-code"))]
pub struct BadCode;

impl OneTimeCode {
    pub fn generate() -> io::Result<Self> {
        let random = Secret::generate()?.0;
        Ok(Self(std::array::from_fn(|index| random[index])))
    }

    pub fn secret(&self) -> Secret {
        Secret::from_code(&self.expose())
    }

    /// Such as `3f0a9-c41d7-08be2-55e6c`.
    pub fn expose(&self) -> String {
        let hex = hex::encode(self.0);
        [0, 5, 10, 15].map(|start| &hex[start..start + 5]).join("-")
    }
}

/// Case, dashes and spaces do not matter.
impl FromStr for OneTimeCode {
    type Err = BadCode;

    fn from_str(text: &str) -> Result<Self, BadCode> {
        let letters: String = text.chars().filter(|it| it.is_alphanumeric()).collect();
        hex::FromHex::from_hex(letters).map(Self).map_err(|_| BadCode)
    }
}

impl fmt::Debug for OneTimeCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("OneTimeCode(..)")
    }
}

//! One setting's value, read from text.

use std::{path::PathBuf, time::Duration};

use farstep_shared::game::{
    chat::{BadSpeech, Speech},
    duration::{self, DurationError, millis},
    text::PATH_ADVICE,
};
use thiserror::Error;

use crate::game::net::proxies::{BadProxy, Proxies};

#[derive(Debug, Error)]
pub enum BadValue {
    #[error(transparent)]
    Duration(#[from] DurationError),
    #[error("{0:?} is not a whole number above 0")]
    Count(String),
    #[error(transparent)]
    Speech(#[from] BadSpeech),
    #[error(transparent)]
    Proxy(#[from] BadProxy),
    #[error("{0:?} is not true or false")]
    Flag(String),
    #[error("the path holds an escape; {PATH_ADVICE}")]
    Path,
    #[error("nobody could play with less than {0}")]
    TooFew(u32),
    #[error("it can be {0} at most")]
    TooMany(u32),
    #[error("nobody could play with less than {}ms", millis(*.0))]
    TooShort(Duration),
}

#[derive(PartialEq)]
pub(super) enum Field<'a> {
    /// The number is the least value that is accepted.
    Duration(&'a mut Duration, Duration),
    Count(&'a mut u32, u32),
    /// A count, with the most that is accepted.
    AtMost(&'a mut u32, u32),
    Flag(&'a mut bool),
    Path(&'a mut Option<PathBuf>),
    Proxies(&'a mut Proxies),
    Speech(&'a mut Option<Speech>),
}

impl Field<'_> {
    pub(super) fn set(self, value: &str) -> Result<(), BadValue> {
        match self {
            Self::Duration(field, least) => {
                let length = Some(duration::parse(value)?).filter(|&length| length >= least);
                *field = length.ok_or(BadValue::TooShort(least))?;
            }
            Self::Count(field, least) => {
                *field =
                    Some(count(value)?).filter(|&it| it >= least).ok_or(BadValue::TooFew(least))?;
            }
            Self::AtMost(field, most) => {
                *field =
                    Some(count(value)?).filter(|&it| it <= most).ok_or(BadValue::TooMany(most))?;
            }
            Self::Flag(field) => {
                *field = value.parse().map_err(|_| BadValue::Flag(value.into()))?
            }
            Self::Path(_) if value.contains(char::is_control) => return Err(BadValue::Path),
            Self::Path(field) => *field = (!value.is_empty()).then(|| value.into()),
            Self::Proxies(field) => *field = value.parse()?,
            Self::Speech(field) => {
                *field = (!value.trim().is_empty()).then(|| value.parse()).transpose()?
            }
        }
        Ok(())
    }
}

fn count(value: &str) -> Result<u32, BadValue> {
    let count = value.trim_end_matches(".0").parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| BadValue::Count(value.into()))
}

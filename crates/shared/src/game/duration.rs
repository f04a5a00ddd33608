//! Durations as people write them: `10s`, `400ms`, `1m 5s`, `3 ticks`.

use std::time::Duration;

use thiserror::Error;

use crate::teleport::TICK;

/// Longer than any sensible setting, and short enough that sums of durations cannot overflow.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// The form of one, for a JSON Schema.
pub const PATTERN: &str = r"^\s*([0-9.]+\s*([mM][sS]|[tT][iI][cC][kK][sS]?|[sSmMhHdD])\s*)+$";

#[derive(Debug, Error, PartialEq, Eq)]
pub enum DurationError {
    #[error("{0:?} is not a duration; write one like 10s, 400ms, 1m 5s, 12h, 7d or 3 ticks")]
    Malformed(String),
    #[error("{0:?} has a comma; write a decimal point, as in 1.5s")]
    Comma(String),
    /// With its length if `M` is minutes, which is how a file from an earlier version means it.
    #[error(
        "{0:?} is ambiguous: M could be minutes or months. Write m for minutes, or 30d for a month"
    )]
    Ambiguous(String, Duration),
    #[error("{0:?} is longer than a year")]
    TooLong(String),
}

pub fn parse(text: &str) -> Result<Duration, DurationError> {
    let malformed = || DurationError::Malformed(text.to_owned());
    if text.contains(',') {
        return Err(DurationError::Comma(text.to_owned()));
    }
    let mut rest = text.trim();
    let mut total = Duration::ZERO;
    loop {
        let (number, after) = split_while(rest, |c| c.is_ascii_digit() || c == '.');
        let (unit, after) = split_while(after, char::is_alphabetic);
        let number: f64 = number.parse().map_err(|_| malformed())?;
        let unit = match unit.to_lowercase().as_str() {
            "ms" => Duration::from_millis(1),
            "tick" | "ticks" => TICK,
            "s" => Duration::from_secs(1),
            "m" => Duration::from_secs(60),
            "h" => Duration::from_secs(3600),
            "d" => Duration::from_secs(24 * 3600),
            _ => return Err(malformed()),
        };
        let micros = (number * unit.as_micros() as f64).round() as u64;
        total = total.saturating_add(Duration::from_micros(micros));
        if total > LONGEST {
            return Err(DurationError::TooLong(text.to_owned()));
        }
        rest = after;
        if rest.is_empty() {
            let is_ambiguous = text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M");
            return if is_ambiguous {
                Err(DurationError::Ambiguous(text.to_owned(), total))
            } else {
                Ok(total)
            };
        }
    }
}

fn split_while(text: &str, keep: impl Fn(char) -> bool) -> (&str, &str) {
    let (head, tail) = text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()));
    (head, tail.trim_start())
}

/// Its two largest units, rounded up: `45s`, `1m 5s`, `6d 23h`.
pub fn words(duration: Duration) -> String {
    const UNITS: [(u64, &str); 4] = [(86_400, "d"), (3600, "h"), (60, "m"), (1, "s")];
    let seconds = millis(duration).div_ceil(1000);
    let largest = |seconds| UNITS.iter().position(|&(unit, _)| unit <= seconds).unwrap_or(3);
    let mut left = seconds.next_multiple_of(UNITS[(largest(seconds) + 1).min(3)].0);
    let mut parts = Vec::new();
    while left > 0 || parts.is_empty() {
        let (unit, symbol) = UNITS[largest(left)];
        parts.push(format!("{}{symbol}", left / unit));
        left %= unit;
    }
    parts.join(" ")
}

/// Whole milliseconds, rounded up so that only zero reads as 0.
pub fn millis(duration: Duration) -> u64 {
    duration.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_form() {
        let read = ["10s", "400ms", "1m 5s", "3 ticks", "1 tick", "0s", " 1.8 S ", "1h1m"]
            .map(|text| parse(text).map(millis));
        assert_eq!(read, [10_000, 400, 65_000, 1800, 600, 0, 1800, 3_660_000].map(Ok));
    }

    #[test]
    fn words_round_up_to_two_units() {
        let said = ["0s", "1ms", "65s", "59m 59.5s", "1h 1s", "23h 59m 1s", "6d 22h 1s", "7d"]
            .map(|text| words(parse(text).unwrap()));
        assert_eq!(said, ["0s", "1s", "1m 5s", "1h", "1h 1m", "1d", "6d 23h", "7d"]);
    }

    #[test]
    fn refuses_the_rest() {
        for text in ["", "10", "-1s", "s", "1.2.3s", "ten seconds", "1s x", "NaNs"] {
            assert_eq!(parse(text), Err(DurationError::Malformed(text.into())));
        }
        for text in ["1M", "2d 3 M", "1M5s"] {
            assert!(matches!(parse(text), Err(DurationError::Ambiguous(..))), "{text}");
        }
        assert_eq!(parse("5MS").map(millis), Ok(5));
        assert!(matches!(parse("99999999999999999999h"), Err(DurationError::TooLong(_))));
    }
}

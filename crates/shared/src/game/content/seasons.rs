//! Reads a destination's `open`.

use time::{Date, Month, Time};
use toml::value::Offset;

use super::fields::{Table, Value};
use crate::game::seasons::{Boundary, Moment, Season};

const DAY: i64 = 24 * 3600;

pub(super) fn read(destination: &Table) -> Option<Season> {
    let open = destination.optional("open")?.table()?;
    let (from, until) = (open.optional("from"), open.optional("until"));
    if from.is_none() && until.is_none() {
        open.fault("`open` has neither `from` nor `until`", || {
            Some("leave it out for a place that is always open".into())
        });
    }
    let season = Season {
        from: from.and_then(|it| boundary(it, 0)),
        until: until.and_then(|it| boundary(it, DAY)),
    };
    if let (Some(start), Some(end), Some(until)) = (&season.from, &season.until, until)
        && end.at <= start.at
    {
        until.fault_with("`until` is not after `from`, so the place is never open", || {
            Some("a date is written year-month-day".into())
        });
    }
    Some(season)
}

/// A date with no time means so many seconds into its day. A time with no offset is in UTC.
fn boundary(value: Value, into_day: i64) -> Option<Boundary> {
    let written = value.date()?;
    let date = written.date.and_then(|it| {
        Date::from_calendar_date(it.year.into(), Month::try_from(it.month).ok()?, it.day).ok()
    });
    let boundary = date.and_then(|date| {
        let Some(time) = written.time else {
            let at = Moment(date.midnight().as_utc().unix_timestamp() + into_day);
            return Some(Boundary { at, shown: date.to_string() });
        };
        let time = Time::from_hms(time.hour, time.minute, time.second.unwrap_or(0).min(59)).ok()?;
        let ahead = if let Some(Offset::Custom { minutes }) = written.offset { minutes } else { 0 };
        let at =
            date.with_time(time).as_utc().checked_sub(time::Duration::minutes(ahead.into()))?;
        let shown = format!("{} {:02}:{:02}", at.date(), at.hour(), at.minute());
        Some(Boundary { at: Moment(at.unix_timestamp()), shown })
    });
    if boundary.is_none() {
        value.fault(format!("there is no such date as {written}"));
    }
    boundary
}

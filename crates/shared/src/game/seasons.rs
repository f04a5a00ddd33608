//! The dates between which destinations are open. Each is a requirement, so it holds wherever a lock does.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};

use super::language;
use crate::{
    game::language::tr,
    teleport::{DestinationId, Requirement, RequirementKind},
};

/// Its key is the destination's id.
pub const OPEN: RequirementKind = RequirementKind::from_static("open");

/// Whole seconds since 1970 began, in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(pub i64);

impl From<Duration> for Moment {
    fn from(since_1970: Duration) -> Self {
        Self(since_1970.as_secs().try_into().unwrap_or(i64::MAX))
    }
}

/// One end of a season.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Boundary {
    pub at: Moment,
    /// In UTC, such as `2027-12-20` or `2027-12-20 18:00`.
    pub shown: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Season {
    /// Its first moment.
    pub from: Option<Boundary>,
    /// The first moment after it.
    pub until: Option<Boundary>,
}

impl Season {
    pub fn includes(&self, now: Moment) -> bool {
        self.from.as_ref().is_none_or(|from| from.at <= now)
            && self.until.as_ref().is_none_or(|until| now < until.at)
    }

    /// As a requirement's text, in the current language.
    pub fn words(&self) -> String {
        match [&self.from, &self.until].map(|it| it.as_ref().map(|it| &it.shown)) {
            [Some(from), Some(until)] => tr!("rules-open-between", from, until),
            [Some(from), None] => tr!("rules-open-from", from),
            [None, Some(until)] => tr!("rules-open-until", until),
            [None, None] => String::new(),
        }
    }

    /// In English, like the rest of the content as it is read.
    pub fn requirement(&self, destination: &DestinationId) -> Requirement {
        Requirement::new(OPEN, destination.as_str(), language::english().scope(|| self.words()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calendar {
    pub seasons: BTreeMap<DestinationId, Season>,
    /// By the server's clock. A client is told it only when a place opens or closes.
    #[serde(skip)]
    pub now: Moment,
}

impl Calendar {
    pub fn is_open(&self, destination: &str) -> bool {
        self.seasons.get(destination).is_none_or(|season| season.includes(self.now))
    }

    /// Whether every place is as open, or as closed, as it was then.
    pub fn is_as_at(&self, then: Moment) -> bool {
        self.seasons.values().all(|season| season.includes(then) == season.includes(self.now))
    }
}

use std::{fmt, sync::Arc, time::Duration};

use bevy::prelude::*;
use farstep_shared::game::catalogue::Catalogue;
use serde::{Deserialize, Serialize};
use time::OffsetDateTime;
use web_time::SystemTime;

use super::document;
use crate::game::play::time_of_day::TimeOfDay;

pub(in crate::game) fn plugin(app: &mut App) {
    let now = app.world().resource::<WallClock>().now();
    app.add_systems(FixedFirst, set_calendar);
    app.insert_resource(TimeOfDay(now.0)).add_systems(
        FixedFirst,
        |time: Res<Time>, clock: Res<WallClock>, mut of_day: ResMut<TimeOfDay>| {
            of_day.0 = clock.now().0.max(of_day.0 + time.delta())
        },
    );
}

/// The passing of time is no change of content.
pub fn set_calendar(world: &mut World) {
    let now = world.resource::<WallClock>().now();
    world.resource_mut::<Catalogue>().bypass_change_detection().calendar.now = now.0.into();
}

/// The time of day. Rules of play use it only to tell how long something was out of the world, and which places are open.
#[derive(Resource, Clone)]
pub struct WallClock(Arc<dyn Fn() -> Timestamp + Send + Sync>);

impl WallClock {
    pub fn new(now: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self(Arc::new(now))
    }

    pub fn system() -> Self {
        Self::new(|| Timestamp(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()))
    }

    pub fn now(&self) -> Timestamp {
        self.0()
    }

    /// Zero if the clock has been set back since then.
    pub fn since(&self, then: Timestamp) -> Duration {
        self.now().since(then)
    }
}

/// Time since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(#[serde(with = "document::millis")] pub Duration);

impl Timestamp {
    /// Zero if `earlier` is later.
    pub fn since(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }

    /// In UTC, such as `2027-01-31T23:59:59Z`.
    pub fn rfc_3339(self) -> String {
        let mut text = self.to_string();
        let end = text.len();
        [end - 3, end - 5].into_iter().for_each(|place| text.insert(place, ':'));
        text
    }
}

/// In UTC, such as `2027-01-31T235959Z`: fit for a file's name, and in order when sorted.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let at = OffsetDateTime::UNIX_EPOCH
            .saturating_add(self.0.try_into().unwrap_or(time::Duration::MAX));
        let ((year, month, day), (hour, minute, second)) = (at.to_calendar_date(), at.to_hms());
        write!(f, "{year}-{:02}-{day:02}T{hour:02}{minute:02}{second:02}Z", u8::from(month))
    }
}

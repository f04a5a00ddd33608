use std::{collections::BTreeMap, fmt, time::Duration};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::route::{Route, RouteId, Routes};

/// One running cooldown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cooldown {
    /// The time still to wait.
    pub remaining: Duration,
    /// Its whole length.
    pub length: Duration,
}

impl Cooldown {
    /// Elapsed ÷ length, from 0 to 1.
    pub fn progress(self) -> f32 {
        if self.length.is_zero() {
            return 1.0;
        }
        1.0 - self.remaining.div_duration_f32(self.length).min(1.0)
    }
}

/// A character's cooldowns, as time remaining. No clock reading is involved, so no clock can
/// stretch one.
///
/// The server's `TeleportSave` stores it. Edit it on the server as you like; the owner is told.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[reflect(Component, Default)]
pub struct Cooldowns(BTreeMap<RouteId, Duration>);

impl Cooldowns {
    /// The time until this route opens again; zero if it is open.
    pub fn remaining(&self, route: &RouteId) -> Duration {
        self.0.get(route).copied().unwrap_or_default()
    }

    /// The route's cooldown, if it is running.
    pub fn get(&self, route: &Route) -> Option<Cooldown> {
        let remaining = *self.0.get(&route.id)?;
        Some(Cooldown { remaining, length: route.cooldown })
    }

    /// Whether no cooldown is running.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Starts the route's cooldown, if it has one.
    pub fn start(&mut self, route: &Route) {
        if !route.cooldown.is_zero() {
            self.0.insert(route.id.clone(), route.cooldown);
        }
    }

    /// Starts all that a move by this route starts: its own cooldown, and those of its group.
    pub fn start_with_group(&mut self, route: &Route, routes: &Routes) {
        let is_partner = |it: &&Route| {
            route.cooldown_group.is_some() && it.cooldown_group == route.cooldown_group
        };
        for route in routes.iter().filter(|it| it.id != route.id).filter(is_partner).chain([route])
        {
            self.start(route);
        }
    }

    /// Opens a route again at once.
    pub fn clear(&mut self, route: &RouteId) {
        self.0.remove(route);
    }

    /// Opens every route again at once.
    pub fn clear_all(&mut self) {
        self.0.clear();
    }

    /// Lets time pass.
    pub fn tick(&mut self, delta: Duration) {
        self.0.retain(|_, remaining| {
            *remaining = remaining.saturating_sub(delta);
            !remaining.is_zero()
        });
    }

    /// Lets time spent offline pass, and cuts each cooldown to its route's present length.
    pub fn resume(&mut self, offline: Duration, routes: &Routes) {
        for (id, remaining) in &mut self.0 {
            let length = routes.get(id).map(|route| route.cooldown);
            *remaining = length.unwrap_or_default().min(*remaining);
        }
        self.tick(offline);
    }
}

/// Shows time remaining, rounded up to whole seconds: `12s`, `1m`, `1m 5s`.
#[derive(Clone, Copy, Debug)]
pub struct Countdown(pub Duration);

impl fmt::Display for Countdown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.0.as_nanos().div_ceil(1_000_000_000);
        match (seconds / 60, seconds % 60) {
            (0, seconds) => write!(f, "{seconds}s"),
            (minutes, 0) => write!(f, "{minutes}m"),
            (minutes, seconds) => write!(f, "{minutes}m {seconds}s"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::teleport::Timings;

    #[test]
    fn countdowns_round_up() {
        let shown = [0, 1, 11_001, 59_001, 60_000, 64_500]
            .map(|millis| Countdown(Duration::from_millis(millis)).to_string());
        assert_eq!(shown, ["0s", "1s", "12s", "1m", "1m", "1m 5s"]);
    }

    #[test]
    fn progress_is_clamped() {
        let progress = [(15, 30), (45, 30), (0, 30), (0, 0)].map(|(remaining, length)| {
            let [remaining, length] = [remaining, length].map(Duration::from_secs);
            Cooldown { remaining, length }.progress()
        });
        assert_eq!(progress, [0.5, 0.0, 1.0, 1.0]);
    }

    #[test]
    fn a_saved_cooldown_never_exceeds_the_present_length() {
        let mut cooldowns = Cooldowns::default();
        cooldowns.start(Routes::default().get(&RouteId::HOME).unwrap());
        let shorter = Timings { home_cooldown: Duration::from_secs(5), ..default() };

        cooldowns.resume(Duration::from_secs(1), &Routes::new(&shorter));

        assert_eq!(cooldowns.remaining(&RouteId::HOME), Duration::from_secs(4));
    }
}

//! The state machine. It reads no clock and touches no world, so the server runs it for real and
//! the owner's client runs a copy to time its fades.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    arrival::Arrival,
    crossing::{CROSSING_TIME, Crossing, WorldId},
    request::TeleportRequest,
    route::{MoveTrigger, ReturnPoint, Route, RouteId},
    space::{Location, Space},
};

/// How long past the longest lawful black screen an arrival stays protected.
const PROTECTION_SLACK: Duration = Duration::from_secs(1);

/// Numbers a character's journeys, so that a signal meant for an earlier one is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub struct Attempt(u32);

impl Attempt {
    /// The number of the following journey.
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

/// How far a [`Journey`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum Phase {
    /// Unpaid; walking cancels it.
    Casting,
    /// Paid and locked; it will arrive.
    Departing,
    /// Moved, and protected until the owner can see again.
    Arriving,
}

impl Phase {
    /// The word for a character's phase in consoles and logs: `idle` when it has none.
    pub fn word(phase: Option<Self>) -> &'static str {
        match phase {
            None => "idle",
            Some(Self::Casting) => "casting",
            Some(Self::Departing) => "departing",
            Some(Self::Arriving) => "arriving",
        }
    }
}

/// A teleport under way. On the server it is on the character for exactly as long as the teleport
/// lasts, and only the plugin writes it.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(Component)]
pub struct Journey {
    attempt: Attempt,
    route: Route,
    request: Option<TeleportRequest>,
    origin: Location,
    arrival: Location,
    crossing: Option<Crossing>,
    origin_world: Option<WorldId>,
    is_random: bool,
    elapsed: Duration,
    departed_at: Option<Duration>,
    moved_at: Option<Duration>,
    ready: bool,
    /// How long the host game has held its move, if it has.
    held_for: Option<Duration>,
    /// How long the hold may last.
    longest_hold: Duration,
}

impl Journey {
    /// Which of the character's journeys this is.
    pub fn attempt(&self) -> Attempt {
        self.attempt
    }

    /// The route, as it was when the journey started.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// What the player asked for; `None` if the server started it.
    pub fn request(&self) -> Option<&TeleportRequest> {
        self.request.as_ref()
    }

    /// Where the character stood when it started.
    pub fn origin(&self) -> Arrival {
        self.origin.stance()
    }

    /// The origin, with its space.
    pub fn source(&self) -> &Location {
        &self.origin
    }

    /// Where it leads. After the move, where the character landed.
    pub fn arrival(&self) -> Arrival {
        self.arrival.stance()
    }

    /// The arrival, with its space.
    pub fn target(&self) -> &Location {
        &self.arrival
    }

    /// The space that it leads to.
    pub fn space(&self) -> &Space {
        &self.arrival.space
    }

    /// Time since it started.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// How far it has come.
    pub fn phase(&self) -> Phase {
        match (self.departed_at, self.moved_at) {
            (None, _) => Phase::Casting,
            (Some(_), None) => Phase::Departing,
            (Some(_), Some(_)) => Phase::Arriving,
        }
    }

    /// The other world that it set out for, if it did.
    pub fn world(&self) -> Option<&WorldId> {
        self.crossing.as_ref().map(|crossing| &crossing.world)
    }

    /// The world that it has yet to move to, for one who is in `here`.
    pub fn world_ahead(&self, here: Option<&WorldId>) -> Option<&WorldId> {
        self.world().filter(|&world| Some(world) != here && self.moved_at.is_none())
    }

    /// The world that it started in; `None` on a lone server.
    pub fn origin_world(&self) -> Option<&WorldId> {
        self.origin_world.as_ref()
    }

    /// Whether it is a crossing that lands in its own world or not at all.
    pub fn needs_its_world(&self) -> bool {
        self.crossing.as_ref().is_some_and(|crossing| !crossing.falls_back)
    }

    /// Whether its arrival was rolled, for a destination that scatters.
    pub fn is_random(&self) -> bool {
        self.is_random
    }

    /// Whether its move is made [in plain view](Route::in_view).
    pub fn is_in_view(&self) -> bool {
        self.route.is_in_view && self.origin.space == self.arrival.space && self.crossing.is_none()
    }

    /// What its move does to the character's return point. A move that nobody asked for keeps it.
    pub fn return_point(&self) -> ReturnPoint {
        if self.request.is_some() { self.route.return_point } else { ReturnPoint::Keep }
    }
}

/// The state machine's steps. The plugin takes them for a character's own journey. A bot or a test may
/// take them for a copy.
impl Journey {
    /// A journey at the start of its cast.
    pub fn new(
        attempt: Attempt,
        route: Route,
        request: Option<TeleportRequest>,
        arrival: impl Into<Location>,
    ) -> Self {
        let arrival = arrival.into();
        Self {
            attempt,
            route,
            request,
            origin: arrival.clone(),
            arrival,
            crossing: None,
            origin_world: None,
            is_random: false,
            elapsed: Duration::ZERO,
            departed_at: None,
            moved_at: None,
            ready: false,
            held_for: None,
            longest_hold: Duration::ZERO,
        }
    }

    /// Sets where the character stood.
    #[must_use]
    pub fn leaving(self, origin: impl Into<Location>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// Sets the other world that it leads to.
    #[must_use]
    pub fn bound_for(self, crossing: Option<Crossing>) -> Self {
        Self { crossing, ..self }
    }

    /// Sets the world that it starts in.
    #[must_use]
    pub fn setting_out_in(self, origin_world: Option<WorldId>) -> Self {
        Self { origin_world, ..self }
    }

    /// Sets whether its arrival was rolled.
    #[must_use]
    pub fn at_random(self, is_random: bool) -> Self {
        Self { is_random, ..self }
    }

    /// The `elapsed` by which word of the move is on its way to the client.
    pub fn report_deadline(&self) -> Duration {
        self.move_deadline() + self.longest_hold + self.crossing_time()
    }

    /// Lets time pass.
    pub fn tick(&mut self, delta: Duration) {
        self.elapsed += delta;
        if let (Some(held_for), None) = (&mut self.held_for, self.moved_at) {
            *held_for += delta;
        }
    }

    /// Whether it is casting, and has cast for long enough.
    pub fn cast_is_over(&self) -> bool {
        self.phase() == Phase::Casting && self.elapsed >= self.route.cast
    }

    /// Ends the cast, which has been paid for.
    pub fn depart(&mut self) {
        self.departed_at = Some(self.elapsed);
    }

    /// Notes that the client is black and warm, unless its word is for another attempt.
    pub fn mark_ready(&mut self, attempt: Attempt) {
        self.ready |= attempt == self.attempt && self.phase() == Phase::Departing;
    }

    /// Whether the flight is over, and the client ready or too late.
    pub fn move_is_due(&self) -> bool {
        let on_ready = self.ready && self.elapsed >= self.flight_end();
        self.phase() == Phase::Departing && (on_ready || self.elapsed >= self.move_deadline())
    }

    /// Notes that the host game holds the move, which it may for this long in all. Returns the time that is
    /// left.
    pub fn hold(&mut self, longest: Duration) -> Duration {
        self.longest_hold = self.longest_hold.max(longest);
        self.longest_hold.saturating_sub(*self.held_for.get_or_insert_default())
    }

    /// Changes where it leads.
    pub fn redirect(&mut self, arrival: Location) {
        self.arrival = arrival;
    }

    /// Notes the move.
    pub fn land(&mut self, landing: Arrival) {
        (self.arrival.position, self.arrival.facing) = (landing.position, landing.facing);
        self.moved_at = Some(self.elapsed);
    }

    /// Whether the arrival has outlasted the longest lawful black screen.
    pub fn protection_has_lapsed(&self) -> bool {
        let longest =
            self.route.max_wait + self.crossing_time() + self.route.min_black + PROTECTION_SLACK;
        self.moved_at.is_some_and(|at| self.elapsed >= at + longest)
    }

    /// The `elapsed` by which the move is due, whatever the client does.
    pub fn move_deadline(&self) -> Duration {
        match self.route.trigger {
            MoveTrigger::Clock => self.flight_end(),
            MoveTrigger::Ready => self.flight_end().max(self.departure() + self.route.max_wait),
        }
    }

    /// Whether the owner's view should be fading out, or black.
    pub fn wants_cover(&self) -> bool {
        match self.route.trigger {
            _ if self.is_in_view() => false,
            MoveTrigger::Clock => self.elapsed + self.route.fade_out > self.flight_end(),
            MoveTrigger::Ready => self.elapsed > self.flight_end(),
        }
    }

    /// Whether the client should reveal a destination that is still cold.
    pub fn has_waited_enough_for_warmth(&self) -> bool {
        let server_time = self.held_for.unwrap_or_default() + self.crossing_time();
        self.elapsed >= self.departure() + self.route.max_wait + server_time
    }

    /// What bystanders may know of it.
    pub fn outline(&self) -> Teleporting {
        let vanish_start = match self.route.trigger {
            MoveTrigger::Ready => self.flight_end(),
            // It begins with the flight, or earlier if the flight is too short to hold it.
            MoveTrigger::Clock => {
                self.departure().min(self.flight_end().saturating_sub(self.route.vanish))
            }
        };
        Teleporting {
            attempt: self.attempt,
            route: self.route.id.clone(),
            phase: self.phase(),
            vanishing: self.elapsed >= vanish_start && !self.is_in_view(),
        }
    }

    /// What a crossing adds to every limit.
    fn crossing_time(&self) -> Duration {
        if self.crossing.is_some() { CROSSING_TIME } else { Duration::ZERO }
    }

    fn departure(&self) -> Duration {
        self.departed_at.unwrap_or(self.route.cast)
    }

    fn flight_end(&self) -> Duration {
        self.departure() + self.route.flight
    }
}

/// What bystanders may know of a [`Journey`]: enough to draw it, and not where it leads.
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[reflect(Component)]
pub struct Teleporting {
    /// Which of the character's journeys this is.
    pub attempt: Attempt,
    /// The route taken.
    pub route: RouteId,
    /// How far it has come.
    pub phase: Phase,
    /// Whether the character has begun to disappear.
    pub vanishing: bool,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::teleport::Routes;

    fn departing(route: RouteId) -> Journey {
        let route = Routes::default().get(&route).unwrap().clone();
        let mut journey = Journey::new(Attempt(7), route, None, Arrival::default());
        journey.depart();
        journey
    }

    fn millis_until_due(mut journey: Journey) -> u128 {
        while !journey.move_is_due() {
            journey.tick(Duration::from_millis(50));
        }
        journey.elapsed().as_millis()
    }

    #[test]
    fn ready_never_shortens_a_flight() {
        for (route, millis) in [(RouteId::SPELL, 1800), (RouteId::RESPAWN, 2000)] {
            let mut journey = departing(route);
            journey.mark_ready(Attempt(7));
            assert_eq!(millis_until_due(journey), millis);
        }
    }

    #[test]
    fn ready_from_an_earlier_attempt_is_ignored() {
        let mut journey = departing(RouteId::STATION);
        journey.mark_ready(Attempt(6));
        assert_eq!(millis_until_due(journey), 10_000);
    }

    #[test]
    fn durations_round_up_to_whole_steps() {
        let mut journey = departing(RouteId::SPELL);
        journey.route.flight = Duration::from_millis(1801);
        assert_eq!(millis_until_due(journey), 1850);
    }
}

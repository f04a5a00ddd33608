use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::id::{id_type, title};

/// The beat that spells and combat are counted in.
pub const TICK: Duration = Duration::from_millis(600);

id_type! {
    /// Names a [`Route`].
    RouteId
}

id_type! {
    /// Names a group of routes that cool down together.
    CooldownGroup
}

impl RouteId {
    /// A long cast that anything interrupts, free but for its cooldown.
    pub const HOME: Self = Self::from_static("home");
    /// Paid at the click and quick enough to escape a fight.
    pub const SPELL: Self = Self::from_static("spell");
    /// From a station to a destination of its network.
    pub const STATION: Self = Self::from_static("station");
    /// After death. Nothing cancels or replaces it.
    pub const RESPAWN: Self = Self::from_static("respawn");
    /// An immediate move on the server's own authority.
    pub const FORCED: Self = Self::from_static("forced");
    /// To another character, after an offer. [`Routes`] has it only if you insert it.
    pub const VISIT: Self = Self::from_static("visit");
    /// Through a [`Gate`](super::Gate). [`Routes`] has it only if you insert [`Route::gate`].
    pub const GATE: Self = Self::from_static("gate");

    /// The id as the first word of a sentence.
    pub fn title(&self) -> String {
        title(self.as_str())
    }
}

/// What brings on the move once a route's flight is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum MoveTrigger {
    /// Nothing more: the client times its fade to end with the flight.
    Clock,
    /// The client's word that it is black and warm, or [`Route::max_wait`].
    Ready,
}

/// What fails a cast as it ends, when its request is planned and checked again. A cast that fails is
/// cancelled, unpaid and with no cooldown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub enum SecondCheck {
    /// It would now be refused, or would lead more than half a metre from where it did.
    #[default]
    Whole,
    /// It would now be refused. The journey keeps the arrival and the price that it started with, so this suits
    /// a route that plans a random or a moving point.
    Refusals,
}

/// What a move does to the point that a "return" would lead to, in a game that keeps one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum ReturnPoint {
    /// The journey's origin becomes the return point.
    #[default]
    Set,
    /// The return point stays as it is.
    Keep,
    /// The return point is used up.
    Clear,
}

/// One way through the lifecycle, as data: its timings and its policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
pub struct Route {
    /// Its name in requests, events and cooldowns.
    pub id: RouteId,
    /// The unpaid, interruptible wind-up. A route with one shows a portal.
    pub cast: Duration,
    /// The least time spent departing: paid and locked.
    pub flight: Duration,
    /// What the move waits for after the flight.
    pub trigger: MoveTrigger,
    /// How long the character takes to disappear.
    pub vanish: Duration,
    /// How long after the move the route stays closed.
    pub cooldown: Duration,
    /// The least time at full black.
    pub min_black: Duration,
    /// The fade to black.
    pub fade_out: Duration,
    /// The fade from black.
    pub fade_in: Duration,
    /// The longest anyone waits for a cold destination, from the start of departing. The server's
    /// `HoldMove` hook gets as long again.
    pub max_wait: Duration,
    /// Whether it starts, and keeps casting, in combat.
    pub allowed_in_combat: bool,
    /// Whether it takes the dead, and survives every cancellation and replacement.
    pub unstoppable: bool,
    /// Whether it works in a restricted zone.
    pub ignores_zones: bool,
    /// Whether it works under a teleblock.
    pub ignores_teleblocks: bool,
    /// A move by any route of a group starts the cooldown of each, for that route's own length.
    pub cooldown_group: Option<CooldownGroup>,
    /// What fails its cast as that ends.
    pub second_check: SecondCheck,
    /// What its move does to the return point.
    pub return_point: ReturnPoint,
    /// Whether its move is made in plain view. See [`in_view`](Self::in_view).
    pub is_in_view: bool,
}

impl Route {
    /// A route that moves at once. Build others from it with struct update syntax.
    pub fn instant(id: RouteId, timings: &Timings) -> Self {
        Self {
            id,
            cast: Duration::ZERO,
            flight: Duration::ZERO,
            trigger: MoveTrigger::Clock,
            vanish: timings.fade_out,
            cooldown: Duration::ZERO,
            min_black: Duration::ZERO,
            fade_out: timings.fade_out,
            fade_in: timings.fade_in,
            max_wait: timings.max_wait,
            allowed_in_combat: false,
            unstoppable: false,
            ignores_zones: false,
            ignores_teleblocks: false,
            cooldown_group: None,
            second_check: SecondCheck::Whole,
            return_point: ReturnPoint::Set,
            is_in_view: false,
        }
    }

    /// Gives it a cast. The character starts to vanish a beat before the fade, so the caster sees that.
    #[must_use]
    pub fn with_cast(self, cast: Duration) -> Self {
        Self { cast, vanish: (self.fade_out + TICK).min(cast), ..self }
    }

    /// Gives it a flight, for most of which the character is vanishing.
    #[must_use]
    pub fn with_flight(self, flight: Duration) -> Self {
        Self { flight, vanish: flight * 23 / 30, ..self }
    }

    /// Gives it a cooldown.
    #[must_use]
    pub fn with_cooldown(self, cooldown: Duration) -> Self {
        Self { cooldown, ..self }
    }

    /// Makes it a short move in plain view, such as a blink. It has no cover and no input lock, voids no order,
    /// protects nobody and keeps the return point. The jump count stays, so a client sees the move as it would a walk.
    ///
    /// A journey by it that leaves its space or its world is covered like any other.
    #[must_use]
    pub fn in_view(self) -> Self {
        Self { is_in_view: true, return_point: ReturnPoint::Keep, ..self }
    }

    /// The route through gates. Its fades also time the camera's glide in and out.
    pub fn gate(timings: &Timings) -> Self {
        let fade_out = timings.fade_out * 5 / 4;
        Self {
            trigger: MoveTrigger::Ready,
            fade_out,
            vanish: fade_out,
            ..Self::instant(RouteId::GATE, timings)
        }
    }
}

/// The durations that the built-in routes are made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
pub struct Timings {
    /// The home teleport's cast.
    pub home_cast: Duration,
    /// The home teleport's cooldown; zero for none.
    pub home_cooldown: Duration,
    /// From a spell's click to its move.
    pub spell_flight: Duration,
    /// How long the dead lie before the fade.
    pub death_pose: Duration,
    /// See [`Route::fade_out`].
    pub fade_out: Duration,
    /// See [`Route::fade_in`].
    pub fade_in: Duration,
    /// [`Route::min_black`] for stations and respawn.
    pub min_black: Duration,
    /// See [`Route::max_wait`].
    pub max_wait: Duration,
}

impl Default for Timings {
    fn default() -> Self {
        Self {
            home_cast: Duration::from_secs(10),
            home_cooldown: Duration::from_secs(30),
            spell_flight: 3 * TICK,
            death_pose: Duration::from_secs(2),
            fade_out: Duration::from_millis(400),
            fade_in: Duration::from_millis(400),
            min_black: Duration::from_secs(2),
            max_wait: Duration::from_secs(10),
        }
    }
}

/// Every route that the server offers. Clients receive the server's copy.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(Resource, Default)]
pub struct Routes {
    routes: Vec<Route>,
    timings: Timings,
}

impl Routes {
    /// The five built-in routes.
    pub fn new(timings: &Timings) -> Self {
        let instant = |id| Route::instant(id, timings);
        let routes = vec![
            instant(RouteId::HOME)
                .with_cast(timings.home_cast)
                .with_cooldown(timings.home_cooldown),
            Route {
                allowed_in_combat: true,
                ..instant(RouteId::SPELL).with_flight(timings.spell_flight)
            },
            Route {
                trigger: MoveTrigger::Ready,
                min_black: timings.min_black,
                ..instant(RouteId::STATION)
            },
            Route {
                flight: timings.death_pose,
                trigger: MoveTrigger::Ready,
                min_black: timings.min_black,
                allowed_in_combat: true,
                unstoppable: true,
                ..instant(RouteId::RESPAWN)
            },
            Route { allowed_in_combat: true, ..instant(RouteId::FORCED) },
        ];
        Self { routes, timings: timings.clone() }
    }

    /// The timings that the built-in routes were made from.
    pub fn timings(&self) -> &Timings {
        &self.timings
    }

    /// Every route.
    pub fn iter(&self) -> impl Iterator<Item = &Route> {
        self.routes.iter()
    }

    /// Adds a route, or replaces the one with its id.
    pub fn insert(&mut self, route: Route) {
        self.routes.retain(|other| other.id != route.id);
        self.routes.push(route);
    }

    /// The route with this id.
    pub fn get(&self, id: &RouteId) -> Option<&Route> {
        self.iter().find(|route| route.id == *id)
    }

    /// Whether the route with this id moves [in plain view](Route::in_view).
    pub fn is_in_view(&self, id: &RouteId) -> bool {
        self.get(id).is_some_and(|route| route.is_in_view)
    }
}

impl Default for Routes {
    fn default() -> Self {
        Self::new(&Timings::default())
    }
}

//! How much of each character is there, derived afresh every frame from its teleport's state.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::{Attempt, Phase, Routes, Teleporting};

use super::{LocalTraveller, TeleportClientSystems, TeleportStatus, Transition};

/// The vanish for a move that gave no warning.
const SUDDEN_VANISH: Duration = Duration::from_millis(250);
const ARRIVAL: Duration = Duration::from_millis(900);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (present_player, present_others).in_set(TeleportClientSystems::Present),
    );
}

/// Drives a character's teleport animation. Give one to every character that is drawn.
#[derive(Component, Clone, Debug, Default)]
pub struct Presence {
    stage: Stage,
    vanished: f32,
    portal: bool,
    arrived: Option<Attempt>,
    seen: bool,
}

/// Which animation a [`Presence`] calls for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// None.
    #[default]
    Standing,
    /// The wind-up.
    Casting,
    /// Disappearing, and then holding the last pose.
    Vanishing,
    /// The vanish, backwards.
    Arriving,
}

/// Put this on a character that the server no longer shows, in place of despawning it. It vanishes,
/// and is despawned then.
#[derive(Component, Default)]
#[require(Presence)]
pub struct Departed;

impl Presence {
    /// The animation to play.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// How far through the vanish, from 0 (solid) to 1 (gone).
    pub fn vanished(&self) -> f32 {
        self.vanished
    }

    /// Whether a portal stands around the character.
    pub fn has_portal(&self) -> bool {
        self.portal
    }

    /// Whether another player's character must stay where it was, though its position has jumped.
    pub fn holds_its_place(&self) -> bool {
        self.stage == Stage::Vanishing
    }

    fn follow(&mut self, cue: Cue, portal: bool, delta: Duration) {
        let share =
            |length: Duration| if length.is_zero() { 1.0 } else { delta.div_duration_f32(length) };
        let first_sight = !std::mem::replace(&mut self.seen, true);
        let (stage, vanished) = match cue {
            Cue::Arrive(attempt) if self.arrived != Some(attempt) => {
                if first_sight || self.vanished >= 1.0 {
                    self.arrived = Some(attempt);
                    (Stage::Arriving, 1.0)
                } else {
                    (Stage::Vanishing, self.vanished + share(SUDDEN_VANISH))
                }
            }
            Cue::Vanish(length) => (Stage::Vanishing, self.vanished + share(length)),
            _ if self.stage == Stage::Arriving && self.vanished > share(ARRIVAL) => {
                (Stage::Arriving, self.vanished - share(ARRIVAL))
            }
            _ if portal => (Stage::Casting, 0.0),
            _ => (Stage::Standing, 0.0),
        };
        (self.stage, self.vanished, self.portal) = (stage, vanished.min(1.0), portal);
    }
}

#[derive(Clone, Copy)]
enum Cue {
    None,
    Vanish(Duration),
    Arrive(Attempt),
}

impl Cue {
    fn of(teleporting: Option<&Teleporting>, routes: &Routes) -> Self {
        match teleporting {
            Some(seen) if seen.phase == Phase::Arriving => Self::Arrive(seen.attempt),
            Some(seen) if seen.vanishing => {
                Self::Vanish(routes.get(&seen.route).map_or(SUDDEN_VANISH, |route| route.vanish))
            }
            _ => Self::None,
        }
    }
}

/// The player's own character follows the view rather than the server, so that its arrival plays
/// once it can be seen.
fn present_player(
    time: Res<Time<Real>>,
    status: Res<TeleportStatus>,
    transition: Res<Transition>,
    routes: Res<Routes>,
    mut presence: Single<&mut Presence, With<LocalTraveller>>,
) {
    let cue = match transition.arrival() {
        Some((attempt, true)) => Cue::Arrive(attempt),
        Some(_) if transition.cover() == 1.0 => Cue::Vanish(Duration::ZERO),
        Some(_) => Cue::Vanish(SUDDEN_VANISH),
        None => Cue::of(status.journey().map(|journey| journey.outline()).as_ref(), &routes),
    };
    presence.follow(cue, status.cast().is_some(), time.delta());
}

fn present_others(
    mut commands: Commands,
    time: Res<Time<Real>>,
    routes: Res<Routes>,
    characters: Query<
        (Entity, &mut Presence, Option<&Teleporting>, Has<Departed>),
        Without<LocalTraveller>,
    >,
) {
    for (entity, mut presence, teleporting, departed) in characters {
        if departed && presence.vanished >= 1.0 {
            commands.entity(entity).despawn();
        } else if departed {
            presence.follow(Cue::Vanish(SUDDEN_VANISH), false, time.delta());
        } else {
            let casting = teleporting.is_some_and(|seen| seen.phase == Phase::Casting);
            presence.follow(Cue::of(teleporting, &routes), casting, time.delta());
        }
    }
}

//! Each character's teleport animation: which one plays, and how far it has got.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::{Attempt, Phase, RouteId, Routes, Space, Teleporting};

use super::passage::GateStep;

/// The length of the vanish, for a move that gave no warning.
pub(super) const SUDDEN_VANISH: Duration = Duration::from_millis(250);
const FLASH: Duration = Duration::from_millis(400);
const ARRIVAL: Duration = Duration::from_millis(900);

/// Drives a character's teleport animation. Give one to every character that is drawn.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Presence {
    stage: PresenceAnimation,
    vanished: f32,
    /// The route that is being cast.
    portal: Option<RouteId>,
    pub(super) cast_progress: f32,
    flash: f32,
    route: Option<RouteId>,
    arrived: Option<Attempt>,
    seen: bool,
    pub(super) gate_step: Option<GateStep>,
    pub(super) space: Space,
}

/// Which animation a [`Presence`] calls for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum PresenceAnimation {
    /// No teleport animation.
    #[default]
    Standing,
    /// The wind-up.
    Casting,
    /// Disappearing, and then holding the last pose.
    Vanishing,
    /// Appearing, which is the vanish played backwards.
    Arriving,
}

/// Put this on a character that the server no longer shows, in place of despawning it. The plugin plays its
/// vanish, and then despawns it.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Presence)]
pub struct Departed;

impl Presence {
    /// The animation to play.
    pub fn stage(&self) -> PresenceAnimation {
        self.stage
    }

    /// How far through the vanish, from 0 (solid) to 1 (gone).
    pub fn vanished(&self) -> f32 {
        self.vanished
    }

    /// The space to draw it in. It follows the entity's `Space` once the vanish is over; for the player it
    /// follows the view.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Whether a portal stands around the character.
    pub fn has_portal(&self) -> bool {
        self.portal.is_some()
    }

    /// The route that the character is casting, while a portal stands around it.
    pub fn portal_route(&self) -> Option<&RouteId> {
        self.portal.as_ref()
    }

    /// How far the cast has come, from 0 to 1. For another player it counts from when the cast was first seen.
    pub fn cast_progress(&self) -> f32 {
        self.cast_progress
    }

    /// How much is left of the flash of a move [in plain view](farstep_shared::teleport::Route::in_view): 1 as the
    /// character sets out, and 0 soon after. The player's own begins in the frame of the request.
    pub fn flash(&self) -> f32 {
        self.flash
    }

    pub(super) fn begin_flash(&mut self) {
        // More than one frame can fade, so that even a slow one draws it whole.
        self.flash = f32::MAX;
    }

    /// The route that the animation belongs to, from the cast to the end of the arrival. `None` for a
    /// character that is standing, and for a follower.
    pub fn route(&self) -> Option<&RouteId> {
        self.route.as_ref()
    }

    /// Where to draw a character that is stepping through a gate, in place of `own`; otherwise `None`.
    /// `beside` is a follower's place relative to its leader, and zero for a leader.
    pub fn through_gate(&self, own: &Transform, beside: Vec3) -> Option<Transform> {
        self.gate_step.map(|step| step.place(own, beside, self.vanished))
    }

    /// Whether another player's character must stay where it was, though its position has jumped.
    pub fn holds_its_place(&self) -> bool {
        self.stage == PresenceAnimation::Vanishing
    }

    /// Records the animation's route. The arrival animation outlasts the journey, and keeps the last route seen.
    pub(super) fn note_route(&mut self, journeys: Option<&RouteId>) {
        let route = self.portal.as_ref().or(journeys).or(self.route.as_ref());
        self.route = route.filter(|_| self.stage != PresenceAnimation::Standing).cloned();
    }

    /// The presence of this character's follower, which vanishes and arrives with it but casts nothing.
    pub(super) fn of_follower(&self) -> Self {
        let is_casting = self.stage == PresenceAnimation::Casting;
        let stage = if is_casting { PresenceAnimation::Standing } else { self.stage };
        Self { stage, portal: None, route: None, space: self.space.clone(), ..*self }
    }

    pub(super) fn follow(&mut self, cue: Cue, portal: Option<RouteId>, delta: Duration) {
        let share =
            |length: Duration| if length.is_zero() { 1.0 } else { delta.div_duration_f32(length) };
        let first_sight = !std::mem::replace(&mut self.seen, true);
        if let Cue::Flash(attempt) = cue
            && self.arrived.replace(attempt) != Some(attempt)
        {
            self.begin_flash();
        }
        self.flash = (self.flash - share(FLASH)).clamp(0.0, 1.0);
        let (stage, vanished) = match cue {
            Cue::Arrive(attempt) if self.arrived != Some(attempt) => {
                if first_sight || self.vanished >= 1.0 {
                    self.arrived = Some(attempt);
                    (PresenceAnimation::Arriving, 1.0)
                } else {
                    (PresenceAnimation::Vanishing, self.vanished + share(SUDDEN_VANISH))
                }
            }
            Cue::Vanish(length) => (PresenceAnimation::Vanishing, self.vanished + share(length)),
            _ if self.stage == PresenceAnimation::Arriving && self.vanished > share(ARRIVAL) => {
                (PresenceAnimation::Arriving, self.vanished - share(ARRIVAL))
            }
            _ if portal.is_some() => (PresenceAnimation::Casting, 0.0),
            _ => (PresenceAnimation::Standing, 0.0),
        };
        (self.stage, self.vanished, self.portal) = (stage, vanished.min(1.0), portal);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Cue {
    None,
    Vanish(Duration),
    Arrive(Attempt),
    Flash(Attempt),
}

impl Cue {
    pub(super) fn of(teleporting: Option<&Teleporting>, routes: &Routes) -> Self {
        match teleporting {
            Some(seen) if seen.phase == Phase::Arriving && routes.is_in_view(&seen.route) => {
                Self::Flash(seen.attempt)
            }
            Some(seen) if seen.phase == Phase::Arriving => Self::Arrive(seen.attempt),
            Some(seen) if seen.vanishing => {
                Self::Vanish(routes.get(&seen.route).map_or(SUDDEN_VANISH, |route| route.vanish))
            }
            _ => Self::None,
        }
    }
}

/// Marks the character that this client plays. The server's reports are queued until an entity has it.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Presence)]
pub struct LocalTraveller;

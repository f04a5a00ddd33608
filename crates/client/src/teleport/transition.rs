//! Cover, cut and reveal: the only thing that decides when the player's view may jump.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, Attempt, Copies, Journey, JumpCount, Space, protocol::Handshake,
};

use super::passage::{ClearGate, Passage};

/// A teleport has brought the view to full black, or into a gate that fills it.
#[derive(Event, Clone, Copy, Debug)]
pub struct Covered;

/// The fade from black onto the destination has begun, or the way back out of a gate.
#[derive(Event, Clone, Copy, Debug)]
pub struct Revealed;

/// The teleport has given input back.
#[derive(Event, Clone, Copy, Debug)]
pub struct Released;

/// While any entity has this, the cover is fully down. Use it for your own loading screen, and remove
/// it to fade in.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct CoverHold {
    /// The fade from black, once the last hold has gone.
    pub fade_in: Duration,
}

impl CoverHold {
    /// A hold that ends with a fade of this length.
    pub fn new(fade_in: Duration) -> Self {
        Self { fade_in }
    }
}

/// What the player may see.
#[derive(Resource, Default)]
pub struct Transition {
    pub(super) cover: f32,
    /// A teleport's time at full black or inside its gate, from the first frame that was drawn so.
    pub(super) black_for: Option<Duration>,
    /// The fade from black, remembered because it can outlast its journey.
    pub(super) fade_in: Duration,
    pub(super) locked: bool,
    pub(super) handshake: Handshake,
    /// `None` until the first report of a connection.
    pub(super) server_jumps: Option<JumpCount>,
    pub(super) shown_jumps: JumpCount,
    pub(super) shown_landing: Option<Arrival>,
    pub(super) shown_space: Space,
    /// The gates' view keeps this up to date.
    pub(super) far_space: Option<Space>,
    pub(super) copies: Copies,
    pub(super) landing: Option<Landing>,
    /// The gates' view keeps this up to date. With no view it is empty, and every trip fades.
    pub(super) clear_gates: Vec<ClearGate>,
    pub(super) passage: Option<Passage>,
}

/// A move that the server has made and the player has not finished seeing.
pub(super) struct Landing {
    pub(super) journey: Journey,
    pub(super) step: Step,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    /// The old view is held until the cover is down.
    Holding,
    Cut,
    Revealed,
}

impl Transition {
    /// The cover's opacity, from 0 to 1.
    pub fn cover(&self) -> f32 {
        self.cover
    }

    /// How far the camera has glided into a gate, from 0 to 1. At 1 the far side fills the view, which
    /// hides the cut as the cover would.
    pub fn glide(&self) -> f32 {
        self.passage.as_ref().map_or(0.0, |passage| passage.depth)
    }

    /// Whether the cover, or a gate's far side, hides all of the place that the player is in.
    pub fn is_hidden(&self) -> bool {
        self.cover == 1.0 || self.glide() == 1.0
    }

    /// Whether the camera is gliding into a gate, and has not yet come out on its far side.
    pub fn is_entering_gate(&self) -> bool {
        self.passage.as_ref().is_some_and(|passage| !passage.is_through)
    }

    /// The jump count that the view has reached. While the server's position carries another, keep
    /// the camera and the avatar where they are.
    pub fn jumps(&self) -> JumpCount {
        self.shown_jumps
    }

    /// Where the latest cut put the view. Snap to it when [`jumps`](Self::jumps) changes.
    pub fn landing(&self) -> Option<Arrival> {
        self.shown_landing
    }

    /// The space that the view is in. It changes with the cut.
    pub fn space(&self) -> &Space {
        &self.shown_space
    }

    /// Puts the view in a space while no server has reported, as behind a title screen.
    pub fn show_space(&mut self, space: Space) {
        if !self.is_informed() {
            self.shown_space = space;
        }
    }

    /// The space that the live gate shows, or last showed. With no such gate, it is the view's own.
    pub fn far_space(&self) -> &Space {
        self.far_space.as_ref().unwrap_or(&self.shown_space)
    }

    /// The copy of a space that a teleport from here would take the player to. `None` if it is someone else's.
    pub fn own_copy(&self, space: &Space) -> Option<Space> {
        self.copies.resolve(&self.shown_space, space)
    }

    /// Where to draw the player, given the server's latest position and the jump count that came with
    /// it. `None` means stay put: the position is from beyond a cut that has not been made.
    pub fn locate(&self, position: Vec3, jumps: JumpCount) -> Option<Vec3> {
        if jumps == self.shown_jumps {
            return Some(position);
        }
        // The report of a move can overtake its position.
        let has_cut = self.landing.as_ref().is_some_and(|landing| landing.step != Step::Holding);
        self.shown_landing.filter(|_| has_cut).map(|landing| landing.position)
    }

    /// Whether the server has reported on this connection. Keep your loading screen up until it has.
    pub fn is_informed(&self) -> bool {
        self.server_jumps.is_some()
    }

    /// Whether a teleport holds the player's input.
    pub fn is_locked(&self) -> bool {
        self.locked
    }

    /// Whether a move has been made and the fade onto it has not finished.
    pub fn is_arriving(&self) -> bool {
        self.landing.is_some()
    }

    /// The move being shown, and whether the player can see its destination yet.
    pub(super) fn arrival(&self) -> Option<(Attempt, bool)> {
        self.landing
            .as_ref()
            .map(|landing| (landing.journey.attempt(), landing.step == Step::Revealed))
    }

    /// The journey whose move is being shown.
    pub(super) fn landed(&self) -> Option<&Journey> {
        self.landing.as_ref().map(|landing| &landing.journey)
    }

    pub(super) fn tick(&mut self, delta: Duration) {
        if let Some(landing) = &mut self.landing {
            landing.journey.tick(delta);
        }
    }

    pub(super) fn hear(
        &mut self,
        jumps: JumpCount,
        space: Space,
        landed: Option<Journey>,
        arriving: bool,
    ) {
        // With no cut to wait for, the view is where the server says.
        if self.server_jumps.is_none() || jumps == self.shown_jumps {
            self.shown_space = space;
        }
        let step = match self.server_jumps.replace(jumps) {
            Some(known) if known == jumps => return,
            Some(_) => Step::Holding,
            None => {
                // A new login has no old view to hold, but may owe the server a reveal.
                self.shown_jumps = jumps;
                if !arriving {
                    return;
                }
                self.cover = 1.0;
                self.shown_landing = landed.as_ref().map(Journey::arrival);
                Step::Cut
            }
        };
        self.handshake = default();
        self.landing = landed.map(|journey| Landing { journey, step });
    }

    /// The connection is gone. The cover lifts by itself once nothing wants it.
    pub(super) fn let_go(&mut self) {
        (self.server_jumps, self.landing, self.handshake) = default();
        self.shown_landing = None;
    }

    pub(super) fn unrevealed(&self) -> Option<&Journey> {
        self.landing
            .as_ref()
            .filter(|landing| landing.step != Step::Revealed)
            .map(|landing| &landing.journey)
    }

    /// Whether at least one fully black frame has gone before this one.
    pub(super) fn is_black(&self) -> bool {
        self.black_for.is_some_and(|time| !time.is_zero())
    }
}

use bevy::prelude::*;

use super::cue::Cue;

/// All that sounds in this frame.
#[derive(Resource, Default)]
pub struct Soundscape {
    /// At the character, and turned as the camera is.
    pub(super) ears: Transform,
    /// Loops, each with what keeps it going.
    pub(super) held: Vec<(Option<Entity>, Sounding)>,
    /// These begin now, and end by themselves.
    pub(super) struck: Vec<Sounding>,
}

#[derive(Clone, Copy)]
pub(super) struct Sounding {
    pub cue: Cue,
    /// `None` for what is all around.
    pub at: Option<Vec3>,
    pub gain: f32,
}

impl Soundscape {
    /// The loops, with their gains.
    pub fn loops(&self) -> impl Iterator<Item = (Cue, f32)> {
        self.held.iter().map(|(_, it)| (it.cue, it.gain))
    }

    /// What begins in this frame.
    pub fn strokes(&self) -> impl Iterator<Item = Cue> {
        self.struck.iter().map(|it| it.cue)
    }

    pub(super) fn clear(&mut self) {
        self.held.clear();
        self.struck.clear();
    }

    pub(super) fn hold(&mut self, cause: Option<Entity>, sounding: Sounding) {
        if self.carries(sounding) {
            self.held.push((cause, sounding));
        }
    }

    pub(super) fn strike(&mut self, sounding: Sounding) {
        if self.carries(sounding) {
            self.struck.push(sounding);
        }
    }

    pub(super) fn distance(&self, sounding: Sounding) -> f32 {
        sounding.at.map_or(0.0, |at| at.distance(self.ears.translation))
    }

    fn carries(&self, sounding: Sounding) -> bool {
        sounding.gain > 0.01 && self.distance(sounding) < sounding.cue.range()
    }
}

impl From<Cue> for Sounding {
    fn from(cue: Cue) -> Self {
        Self { cue, at: None, gain: 1.0 }
    }
}

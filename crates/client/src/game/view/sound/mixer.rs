//! Starts, moves and stops voices, so that what sounds is the [`Soundscape`].

use std::{collections::HashMap, time::Duration};

use bevy::prelude::*;

use super::{
    cue::Cue,
    soundscape::{Sounding, Soundscape},
};
use crate::game::preferences::Volumes;

/// In a crowd, the nearest are heard.
const MOST_LOOPS: usize = 12;
const MOST_STROKES: usize = 20;
/// A loop takes this long to start, and to stop.
pub const FADE: Duration = Duration::from_millis(150);
/// Nothing is louder for being nearer than this, in metres.
pub const NEAR: f32 = 2.0;

/// A platform's sound output.
pub trait Output {
    type Voice: Voice;

    fn listen_from(&self, ears: Transform);

    /// A voice that has not started yet. `None` while this cue cannot be played.
    fn voice(&self, cue: Cue) -> Result<Option<Self::Voice>>;
}

pub trait Voice {
    /// With no position, it sounds from all around.
    fn place(&self, gain: f32, at: Option<Vec3>);

    fn start_loop(&self) -> Result;

    /// Plays it once, at this multiple of its pitch.
    fn strike(&self, pitch: f32) -> Result;

    fn fade_out(&self) -> Result;

    fn is_playing(&self) -> bool;
}

pub struct Mixer<O: Output> {
    pub(super) loops: HashMap<(Option<Entity>, Cue), O::Voice>,
    /// Strokes, and loops that are fading out.
    pub(super) ending: Vec<O::Voice>,
    /// The voices use it, so it must be dropped last.
    pub(super) output: O,
}

impl<O: Output> Mixer<O> {
    pub fn new(output: O) -> Self {
        Self { loops: default(), ending: default(), output }
    }

    pub fn play(&mut self, soundscape: &Soundscape, volumes: Volumes) -> Result {
        let place = |voice: &O::Voice, Sounding { cue, at, gain }| {
            voice.place(gain * volumes.gain(cue.channel()), at)
        };
        self.output.listen_from(soundscape.ears);
        self.ending.retain(Voice::is_playing);

        let mut held = soundscape.held.clone();
        held.sort_by_key(|(_, sounding)| soundscape.distance(*sounding).to_bits());
        let mut stale = std::mem::take(&mut self.loops);
        for (cause, sounding) in held.into_iter().take(MOST_LOOPS) {
            let key = (cause, sounding.cue);
            if let Some(voice) = stale.remove(&key) {
                place(&voice, sounding);
                self.loops.insert(key, voice);
            } else if !self.loops.contains_key(&key)
                && let Some(voice) = self.output.voice(sounding.cue)?
            {
                place(&voice, sounding);
                voice.start_loop()?;
                self.loops.insert(key, voice);
            }
        }
        for voice in stale.into_values() {
            voice.fade_out()?;
            self.ending.push(voice);
        }

        for &sounding in &soundscape.struck {
            // The player's own are always heard.
            if (sounding.at.is_none() || self.ending.len() < MOST_STROKES)
                && let Some(voice) = self.output.voice(sounding.cue)?
            {
                place(&voice, sounding);
                voice.strike(if sounding.cue.wavers() {
                    0.88 + 0.24 * fastrand::f32()
                } else {
                    1.0
                })?;
                self.ending.push(voice);
            }
        }
        Ok(())
    }
}

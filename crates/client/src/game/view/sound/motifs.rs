//! Each route has an instrument and a tune. Its cast circles the tune, its departure runs up it, and its
//! arrival lands on it.

use super::wave::{Wave, note, sway};
use crate::game::view::route_style::RouteStyle;

#[derive(Clone, Copy)]
pub struct Instrument {
    overtones: &'static [(f32, f32)],
    attack: f32,
    decay: f32,
}

const fn instrument(overtones: &'static [(f32, f32)], attack: f32, decay: f32) -> Instrument {
    Instrument { overtones, attack, decay }
}

const GLASS: Instrument =
    instrument(&[(1.0, 1.0), (1.006, 0.7), (2.0, 0.25), (4.01, 0.08)], 0.06, 0.4);
pub const BELL: Instrument = instrument(&[(1.0, 1.0), (2.76, 0.4), (5.4, 0.15)], 0.0, 0.2);
const WOOD: Instrument = instrument(&[(1.0, 1.0), (3.93, 0.45), (9.2, 0.1)], 0.0, 0.12);
const CHOIR: Instrument =
    instrument(&[(1.0, 1.0), (1.01, 0.8), (2.0, 0.5), (2.99, 0.6), (4.02, 0.3)], 0.3, 0.4);
const CLOCK: Instrument = instrument(&[(1.0, 1.0), (2.32, 0.8), (4.25, 0.6)], 0.0, 0.035);
const HARP: Instrument =
    instrument(&[(1.0, 1.0), (2.0, 0.55), (3.0, 0.3), (4.0, 0.2), (5.0, 0.1)], 0.0, 0.3);
const FLUTE: Instrument = instrument(&[(1.0, 1.0), (2.0, 0.12), (3.0, 0.2)], 0.09, 0.14);
const CLAY: Instrument =
    instrument(&[(1.0, 1.0), (1.47, 0.9), (2.09, 0.8), (3.37, 0.6)], 0.0, 0.06);
const BOWL: Instrument =
    instrument(&[(1.0, 1.0), (1.02, 0.9), (2.71, 0.5), (5.15, 0.2)], 0.12, 0.45);
pub const GONG: Instrument =
    instrument(&[(1.0, 1.0), (1.52, 0.8), (2.0, 0.7), (2.63, 0.6), (4.1, 0.4)], 0.01, 0.55);
const HORN: Instrument =
    instrument(&[(1.0, 1.0), (2.0, 0.8), (3.0, 0.55), (4.0, 0.3), (5.0, 0.12)], 0.05, 0.22);
const REED: Instrument = instrument(&[(1.0, 1.0), (3.0, 0.35), (5.0, 0.2)], 0.01, 0.08);

impl Instrument {
    pub fn play(self, pitch: f32) -> Wave {
        Wave::ring(pitch, self.overtones, self.attack, self.decay)
    }

    /// Adds a tune, in semitones above `root`, with a note every `pace` seconds.
    pub fn run(self, onto: Wave, root: f32, tune: impl IntoIterator<Item = i8>, pace: f32) -> Wave {
        let notes = tune.into_iter().enumerate();
        notes.fold(onto, |wave, (beat, step)| {
            wave.with(beat as f32 * pace, 0.4, &self.play(note(root, step)))
        })
    }
}

pub struct Motif {
    instrument: Instrument,
    root: f32,
    tune: &'static [i8],
    /// Seconds a note, in the cast.
    pace: f32,
    /// The pitch of the wind that goes with it.
    wind: f32,
}

impl Motif {
    pub fn of(style: RouteStyle) -> Self {
        let (instrument, root, tune, pace, wind): (_, _, &[_], _, _) = match style {
            RouteStyle::Home => (GLASS, 293.7, &[0, 7, 12, 16, 19, 14], 0.4, 900.0),
            RouteStyle::Spell => (BELL, 659.3, &[0, 3, 7, 10, 14, 15, 19, 22], 0.09, 3200.0),
            RouteStyle::Station => (WOOD, 196.0, &[0, 2, 7, 9, 12, 14], 0.13, 4800.0),
            RouteStyle::Obelisk => (GLASS, 164.8, &[0, 6, 12, 18], 0.2, 3600.0),
            RouteStyle::Waystone => (CLAY, 130.8, &[0, 3, 0, 7, 12], 0.15, 600.0),
            RouteStyle::Respawn => (CHOIR, 174.6, &[0, 7, 16], 0.6, 500.0),
            RouteStyle::Return => (CLOCK, 880.0, &[12, 5, 10, 3, 7, 0], 0.17, 1500.0),
            RouteStyle::Recall => (HARP, 246.9, &[0, 5, 7, 12, 17, 19, 24], 0.2, 2100.0),
            RouteStyle::Visit => (FLUTE, 523.3, &[0, 4, 2, 9], 0.3, 1200.0),
            RouteStyle::Item => (CLAY, 415.3, &[0, 6, 1, 11, 13], 0.11, 6500.0),
            RouteStyle::Gate => (BOWL, 146.8, &[0, 12, 19], 0.5, 700.0),
            RouteStyle::World => (GONG, 98.0, &[0, 7, 14, 21], 0.6, 300.0),
            RouteStyle::Lead => (HORN, 220.0, &[0, 7, 5, 12, 7, 16], 0.26, 2600.0),
            RouteStyle::Other => (REED, 349.2, &[0, 12], 0.3, 1800.0),
        };
        Self { instrument, root, tune, pace, wind }
    }

    pub fn cast(&self) -> Wave {
        let Self { instrument, root, tune, pace, wind } = *self;
        let turn = pace * 2.0 * tune.len() as f32;
        let bed = Wave::round(turn)
            .over(0.12, |seconds| {
                Wave::air(seconds, 5.0, |time| wind * (0.8 + 0.5 * sway(time, 2.0 / turn)))
            })
            .over(0.1, |seconds| Wave::tone(seconds, |_| root / 2.0));
        instrument.run(bed, root, tune.iter().chain(tune.iter().rev()).copied(), pace)
    }

    pub fn departure(&self) -> Wave {
        let Self { instrument, root, tune, wind, .. } = *self;
        let gust = Wave::air(1.2, 2.5, |time| wind * 0.4 * (2.2 * time).exp2()).struck(0.6, 0.13);
        let lift =
            Wave::tone(1.0, |time| root * 0.5 * (2.5 * time * time).exp2()).struck(0.55, 0.1);
        instrument.run(
            gust.with(0.0, 0.2, &lift),
            2.0 * root,
            tune.iter().copied(),
            0.55 / tune.len() as f32,
        )
    }

    pub fn arrival(&self) -> Wave {
        let Self { instrument, root, tune, wind, .. } = *self;
        let gust = Wave::air(0.9, 2.0, |time| wind * 1.6 * (-2.6 * time).exp2()).struck(0.03, 0.17);
        let thud = Wave::tone(0.5, |time| 55.0 + 90.0 * (-time / 0.04).exp()).struck(0.0, 0.1);
        instrument
            .run(gust.with(0.0, 0.7, &thud), root, tune.iter().rev().copied(), 0.045)
            .echoing(0.19, 0.3)
    }
}

//! The synthesiser. Times are in seconds and pitches in hertz.

use std::f32::consts::{PI, TAU};

/// Samples a second.
pub const RATE: f32 = 32_000.0;
/// Nothing starts or stops faster than this, which would click.
const EDGE: f32 = 0.002;

#[derive(Clone, Default)]
pub struct Wave {
    pub samples: Vec<f32>,
    is_loop: bool,
}

fn count(seconds: f32) -> usize {
    (seconds * RATE) as usize
}

/// So many semitones above `root`.
pub fn note(root: f32, semitones: i8) -> f32 {
    root * (f32::from(semitones) / 12.0).exp2()
}

/// Swings between 0 and 1, so many times a second.
pub fn sway(time: f32, rate: f32) -> f32 {
    0.5 - 0.5 * (TAU * rate * time).cos()
}

impl Wave {
    fn of(seconds: f32, sample: impl FnMut(f32) -> f32) -> Self {
        Self {
            samples: (0..count(seconds)).map(|it| it as f32 / RATE).map(sample).collect(),
            is_loop: false,
        }
    }

    pub fn tone(seconds: f32, pitch: impl Fn(f32) -> f32) -> Self {
        let mut phase = 0.0;
        Self::of(seconds, |time| {
            phase = (phase + pitch(time) / RATE).fract();
            (TAU * phase).sin()
        })
    }

    /// Noise in a band about a pitch. A `sharpness` of 1 is a rush, and of 20 a whistle.
    pub fn air(seconds: f32, sharpness: f32, pitch: impl Fn(f32) -> f32) -> Self {
        let mut dice = fastrand::Rng::with_seed((seconds * pitch(0.0)).to_bits().into());
        // A state-variable filter, in the form that is stable at any pitch.
        let (mut band, mut low) = (0.0, 0.0);
        let wave = Self::of(seconds, |time| {
            let warp = (PI * pitch(time).min(0.45 * RATE) / RATE).tan();
            let input = 2.0 * dice.f32() - 1.0;
            let passed = (band + warp * (input - low)) / (1.0 + warp * (warp + 1.0 / sharpness));
            (band, low) = (2.0 * passed - band, low + 2.0 * warp * passed);
            passed
        });
        wave.peaking_at(1.0)
    }

    /// Overtones, each a multiple of the pitch and a gain. The higher die first.
    pub fn ring(pitch: f32, overtones: &[(f32, f32)], attack: f32, decay: f32) -> Self {
        overtones.iter().fold(Self::default(), |sum, &(ratio, gain)| {
            let decay = decay / ratio.sqrt();
            sum.with(
                0.0,
                gain,
                &Self::tone(attack + 5.0 * decay, |_| pitch * ratio).struck(attack, decay),
            )
        })
    }

    pub fn shaped(mut self, gain: impl Fn(f32) -> f32) -> Self {
        self.samples
            .iter_mut()
            .enumerate()
            .for_each(|(index, it)| *it *= gain(index as f32 / RATE));
        self
    }

    /// Rises for `attack`, falls by a factor of e every `decay`, and is silent at its end.
    pub fn struck(self, attack: f32, decay: f32) -> Self {
        let (attack, end) = (attack.max(EDGE), self.samples.len() as f32 / RATE);
        self.shaped(|time| {
            (time / attack).min(((attack - time) / decay).exp())
                * ((end - time) / (5.0 * EDGE)).min(1.0)
        })
    }

    /// Adds another, from `start` on. In a loop, what runs past the end comes round to the start.
    pub fn with(mut self, start: f32, gain: f32, other: &Self) -> Self {
        let start = count(start);
        if !self.is_loop {
            self.samples.resize(self.samples.len().max(start + other.samples.len()), 0.0);
        }
        let length = self.samples.len();
        for (index, sample) in other.samples.iter().enumerate() {
            self.samples[(start + index) % length] += gain * sample;
        }
        self
    }

    pub fn echoing(self, delay: f32, gain: f32) -> Self {
        let dry = self.clone();
        (1..4).fold(self, |wet, echo| wet.with(delay * echo as f32, gain.powi(echo), &dry))
    }

    /// An empty loop.
    pub fn round(seconds: f32) -> Self {
        Self { is_loop: true, ..Self::of(seconds, |_| 0.0) }
    }

    /// Lays under a loop a sound that `bed` makes to the length asked for, with its end faded into its start.
    pub fn over(self, gain: f32, bed: impl Fn(f32) -> Self) -> Self {
        const OVERLAP: f32 = 0.4;
        let whole = self.samples.len() as f32 / RATE + OVERLAP;
        let faded = bed(whole)
            .shaped(|time| (PI / 2.0 * (time.min(whole - time) / OVERLAP).min(1.0)).sin());
        self.with(0.0, gain, &faded)
    }

    pub fn peaking_at(self, level: f32) -> Self {
        let peak = self.samples.iter().fold(f32::EPSILON, |peak, it| peak.max(it.abs()));
        self.shaped(|_| level / peak)
    }

    /// A loop for two ears, interleaved, with one half a turn behind the other.
    pub fn widened(&self) -> Vec<f32> {
        let behind = self.samples.iter().cycle().skip(self.samples.len() / 2);
        self.samples.iter().zip(behind).flat_map(|(&left, &right)| [left, right]).collect()
    }
}

//! Plays a [`Soundscape`] through miniaudio, which finds the system's sound at run time.

use std::{collections::HashMap, path::Path};

use bevy::prelude::*;
use maudio::{
    MaResult,
    audio::{
        math::vec3::Vec3 as Point, sample_rate::SampleRate, spatial::attenuation::AttenuationModel,
    },
    backend::Backend,
    context::{Context, ContextBuilder},
    data_source::sources::buffer::{AudioBuffer, AudioBufferBuilder},
    engine::{Engine, engine_builder::EngineBuilder},
    sound::Sound,
};

use super::{
    cue::Cue,
    soundscape::{Sounding, Soundscape},
};
use crate::game::preferences::Volumes;

/// [`RATE`](super::wave::RATE), as miniaudio names it.
const RATE: SampleRate = SampleRate::Sr32000;
/// In a crowd, the nearest are heard.
const MOST_LOOPS: usize = 12;
const MOST_STROKES: usize = 20;
const FADE_MILLIS: u64 = 150;
/// Nothing is louder for being nearer than this, in metres.
const NEAR: f32 = 2.0;

pub struct Mixer {
    loops: HashMap<(Option<Entity>, Cue), Voice>,
    /// Strokes, and loops that are fading out.
    ending: Vec<Voice>,
    /// Each with its number of channels.
    samples: HashMap<Cue, (u32, Vec<f32>)>,
    engine: Engine,
    /// The engine uses it with no hold on it, so it must be dropped last.
    _context: Option<Context>,
}

struct Voice {
    sound: Sound,
    /// The sound reads from it with no hold on it, so it must be dropped second.
    _buffer: AudioBuffer<f32>,
}

fn point(vector: Vec3) -> Point {
    Point::new(vector.x, vector.y, vector.z)
}

impl Mixer {
    pub fn open() -> MaResult<Self> {
        // With no card to find, ALSA fills standard error with complaints.
        let alsa = Path::new("/dev/snd").exists().then_some(Backend::Alsa);
        let backends =
            [Backend::Wasapi, Backend::CoreAudio, Backend::PulseAudio].into_iter().chain(alsa);
        let context = ContextBuilder::new().preferred_backends(backends).build()?;
        let mixer = Self::new(
            EngineBuilder::new().context(&context).set_sample_rate(RATE).period_time_millis(20),
            Cue::all(),
        )?;
        Ok(Self { _context: Some(context), ..mixer })
    }

    fn new(engine: &mut EngineBuilder, cues: impl Iterator<Item = Cue>) -> MaResult<Self> {
        let engine = engine.volume_smooth_frames(512).build()?;
        let samples = cues.map(|cue| match cue {
            Cue::Ambience(_) => (cue, (2, cue.synthesise().widened())),
            _ => (cue, (1, cue.synthesise().samples)),
        });
        Ok(Self {
            loops: default(),
            ending: default(),
            samples: samples.collect(),
            engine,
            _context: None,
        })
    }

    pub fn play(&mut self, soundscape: &Soundscape, volumes: Volumes) -> MaResult<()> {
        self.engine.set_position(0, point(soundscape.ears.translation));
        self.engine.set_direction(0, point(*soundscape.ears.forward()));
        self.ending.retain(|voice| voice.sound.is_playing());

        let mut held = soundscape.held.clone();
        held.sort_by_key(|(_, sounding)| soundscape.distance(*sounding).to_bits());
        let mut stale = std::mem::take(&mut self.loops);
        for (cause, sounding) in held.into_iter().take(MOST_LOOPS) {
            let voice = stale.remove(&(cause, sounding.cue));
            let is_new = voice.is_none();
            let voice = voice.map_or_else(|| self.voice(sounding.cue), Ok)?;
            voice.place(sounding, volumes);
            if is_new {
                voice.sound.set_looping(true);
                voice.sound.set_fade_mili(0.0, 1.0, FADE_MILLIS);
                voice.sound.play_sound()?;
            }
            self.loops.insert((cause, sounding.cue), voice);
        }
        for voice in stale.into_values() {
            voice.sound.stop_with_fade_millis(FADE_MILLIS)?;
            self.ending.push(voice);
        }

        for &sounding in &soundscape.struck {
            // The player's own are always heard.
            if sounding.at.is_none() || self.ending.len() < MOST_STROKES {
                let voice = self.voice(sounding.cue)?;
                voice.place(sounding, volumes);
                if sounding.cue.wavers() {
                    voice.sound.set_pitch(0.88 + 0.24 * fastrand::f32());
                }
                voice.sound.play_sound()?;
                self.ending.push(voice);
            }
        }
        Ok(())
    }

    fn voice(&self, cue: Cue) -> MaResult<Voice> {
        let (channels, samples) = &self.samples[&cue];
        let buffer = AudioBufferBuilder::build_f32(*channels, samples)?;
        let sound = self.engine.new_sound_from_source(&buffer)?;
        sound.set_attenuation(AttenuationModel::Linear);
        sound.set_min_distance(NEAR);
        sound.set_max_distance(cue.range());
        Ok(Voice { sound, _buffer: buffer })
    }
}

impl Voice {
    fn place(&self, Sounding { cue, at, gain }: Sounding, volumes: Volumes) {
        self.sound.set_volume(gain * volumes.gain(cue.channel()));
        self.sound.set_spatialization(at.is_some());
        self.sound.set_position(point(at.unwrap_or_default()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::preferences::{Channel, Percent};

    fn mixer() -> Mixer {
        Mixer::new(EngineBuilder::new().no_device(2, RATE), [Cue::GateHum].into_iter()).unwrap()
    }

    /// The peak in each ear, once any fade is over.
    fn hear(mixer: &mut Mixer, hum_at: Option<Vec3>, volumes: Volumes) -> Vec2 {
        let mut soundscape = Soundscape::default();
        if hum_at.is_some() {
            soundscape.hold(None, Sounding { at: hum_at, ..Cue::GateHum.into() });
        }
        mixer.play(&soundscape, volumes).unwrap();
        let mut second = vec![0.0; 2 * super::super::wave::RATE as usize];
        mixer.engine.try_acquire_reader().unwrap().read_pcm_frames_into(&mut second).unwrap();
        let (frames, _) = second[second.len() / 2..].as_chunks();
        frames.iter().fold(Vec2::ZERO, |peak, &frame| peak.max(Vec2::from(frame).abs()))
    }

    #[test]
    fn a_sound_comes_from_its_side_and_is_fainter_from_afar() {
        let [left, right, far] =
            [-3.0, 3.0, 14.0].map(|x| hear(&mut mixer(), Some(Vec3::X * x), default()));
        assert!(left.x > 2.0 * left.y && right.y > 2.0 * right.x, "{left} {right}");
        assert!(far.y > 0.0 && far.y < 0.5 * right.y, "{far} {right}");
    }

    #[test]
    fn a_loop_ends_when_nothing_holds_it() {
        let mut mixer = mixer();
        assert!(hear(&mut mixer, Some(Vec3::X), default()).y > 0.01);
        assert_eq!(hear(&mut mixer, None, default()), Vec2::ZERO);
        hear(&mut mixer, None, default());
        assert!(mixer.loops.is_empty() && mixer.ending.is_empty());
    }

    #[test]
    fn a_slider_silences_its_own_sounds_only() {
        for (channel, is_silent) in
            [(Channel::Master, true), (Channel::Ambience, true), (Channel::Effects, false)]
        {
            let mut volumes = Volumes::default();
            volumes[channel] = Percent::new(0.0);
            assert_eq!(
                hear(&mut mixer(), Some(Vec3::X), volumes) == Vec2::ZERO,
                is_silent,
                "{channel:?}"
            );
        }
    }
}

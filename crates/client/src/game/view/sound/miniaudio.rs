//! Sound on a desktop, through miniaudio, which finds the system's sound at run time.

use std::{collections::HashMap, path::Path, thread};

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
    mixer::{self, FADE, NEAR, Output},
};

/// [`RATE`](super::wave::RATE), as miniaudio names it.
const RATE: SampleRate = SampleRate::Sr32000;
const FADE_MILLIS: u64 = FADE.as_millis() as u64;

pub struct Device {
    /// Each with its number of channels.
    samples: HashMap<Cue, (u32, Vec<f32>)>,
    engine: Engine,
    /// The engine uses it with no hold on it, so it must be dropped last.
    _context: Option<Context>,
}

pub struct Voice {
    sound: Sound,
    /// The sound reads from it with no hold on it, so it must be dropped second.
    _buffer: AudioBuffer<f32>,
}

fn point(vector: Vec3) -> Point {
    Point::new(vector.x, vector.y, vector.z)
}

impl Device {
    /// It takes a second or so, on a thread of its own. With no sound device, `opened` is never called.
    pub fn open(opened: impl FnOnce(Self) + Send + 'static) {
        thread::spawn(|| Self::find().map_or_else(|cause| debug!(%cause, "no sound"), opened));
    }

    fn find() -> MaResult<Self> {
        // With no card to find, ALSA fills standard error with complaints.
        let alsa = Path::new("/dev/snd").exists().then_some(Backend::Alsa);
        let backends =
            [Backend::Wasapi, Backend::CoreAudio, Backend::PulseAudio].into_iter().chain(alsa);
        let context = ContextBuilder::new().preferred_backends(backends).build()?;
        let device = Self::new(
            EngineBuilder::new().context(&context).set_sample_rate(RATE).period_time_millis(20),
            Cue::all(),
        )?;
        Ok(Self { _context: Some(context), ..device })
    }

    fn new(engine: &mut EngineBuilder, cues: impl Iterator<Item = Cue>) -> MaResult<Self> {
        let engine = engine.volume_smooth_frames(512).build()?;
        Ok(Self { samples: cues.map(|cue| (cue, cue.samples())).collect(), engine, _context: None })
    }
}

impl Output for Device {
    type Voice = Voice;

    fn listen_from(&self, ears: Transform) {
        self.engine.set_position(0, point(ears.translation));
        self.engine.set_direction(0, point(*ears.forward()));
    }

    fn voice(&self, cue: Cue) -> Result<Option<Voice>> {
        let Some((channels, samples)) = self.samples.get(&cue) else { return Ok(None) };
        let buffer = AudioBufferBuilder::build_f32(*channels, samples)?;
        let sound = self.engine.new_sound_from_source(&buffer)?;
        sound.set_attenuation(AttenuationModel::Linear);
        sound.set_min_distance(NEAR);
        sound.set_max_distance(cue.range());
        Ok(Some(Voice { sound, _buffer: buffer }))
    }
}

impl mixer::Voice for Voice {
    fn place(&self, gain: f32, at: Option<Vec3>) {
        self.sound.set_volume(gain);
        self.sound.set_spatialization(at.is_some());
        self.sound.set_position(point(at.unwrap_or_default()));
    }

    fn start_loop(&self) -> Result {
        self.sound.set_looping(true);
        self.sound.set_fade_mili(0.0, 1.0, FADE_MILLIS);
        Ok(self.sound.play_sound()?)
    }

    fn strike(&self, pitch: f32) -> Result {
        self.sound.set_pitch(pitch);
        Ok(self.sound.play_sound()?)
    }

    fn fade_out(&self) -> Result {
        Ok(self.sound.stop_with_fade_millis(FADE_MILLIS)?)
    }

    fn is_playing(&self) -> bool {
        self.sound.is_playing()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{
        preferences::{Channel, Percent, Volumes},
        view::sound::{
            mixer::Mixer,
            soundscape::{Sounding, Soundscape},
        },
    };

    fn mixer() -> Mixer<Device> {
        let cues = [Cue::GateHum].into_iter();
        Mixer::new(Device::new(EngineBuilder::new().no_device(2, RATE), cues).unwrap())
    }

    /// The peak in each ear, once any fade is over.
    fn hear(mixer: &mut Mixer<Device>, hum_at: Option<Vec3>, volumes: Volumes) -> Vec2 {
        let mut soundscape = Soundscape::default();
        if hum_at.is_some() {
            soundscape.hold(None, Sounding { at: hum_at, ..Cue::GateHum.into() });
        }
        mixer.play(&soundscape, volumes).unwrap();
        let mut second = vec![0.0; 2 * super::super::wave::RATE as usize];
        mixer
            .output
            .engine
            .try_acquire_reader()
            .unwrap()
            .read_pcm_frames_into(&mut second)
            .unwrap();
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

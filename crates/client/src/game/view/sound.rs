//! What the game sounds like. Every frame, [`hearing`] says afresh what should be sounding, and the
//! [`mixer`] makes it so. Nothing ever has to stop a loop, so none can outlive its cause.

mod ambience;
mod cue;
mod effects;
mod hearing;
#[cfg(not(target_family = "wasm"))]
mod miniaudio;
mod mixer;
mod motifs;
mod soundscape;
mod wave;
#[cfg(target_family = "wasm")]
mod web_audio;

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use crate::game::preferences::Preferences;
pub use cue::Cue;
pub use effects::Footing;
#[cfg(not(target_family = "wasm"))]
use miniaudio::Device;
use mixer::Mixer;
pub use soundscape::Soundscape;
pub use wave::RATE as SAMPLE_RATE;
#[cfg(target_family = "wasm")]
use web_audio::Device;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Soundscape>()
        .add_plugins(hearing::plugin)
        .add_systems(First, |mut soundscape: ResMut<Soundscape>| soundscape.clear())
        .add_systems(Last, play);
}

/// It is empty until the device has opened.
#[derive(Resource, Clone, Default)]
struct Speakers(Arc<Mutex<Option<Mixer<Device>>>>);

/// Without this the game is silent, as it is with no sound device.
pub(in crate::game) fn open_speakers(app: &mut App) {
    let speakers = Speakers::default();
    app.insert_resource(speakers.clone());
    Device::open(move |device| {
        if let Ok(mut mixer) = speakers.0.lock() {
            *mixer = Some(Mixer::new(device));
        }
    });
}

fn play(
    speakers: If<Res<Speakers>>,
    soundscape: Res<Soundscape>,
    preferences: Res<Preferences>,
) -> Result {
    match speakers.into_inner().0.lock().as_deref_mut() {
        Ok(Some(mixer)) => mixer.play(&soundscape, preferences.volume),
        _ => Ok(()),
    }
}

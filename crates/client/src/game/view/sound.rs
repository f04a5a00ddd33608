//! What the game sounds like. Every frame, [`hearing`] says afresh what should be sounding, and the
//! [`mixer`] makes it so. Nothing ever has to stop a loop, so none can outlive its cause.

mod ambience;
mod cue;
mod effects;
mod hearing;
mod mixer;
mod motifs;
mod soundscape;
mod wave;

use std::thread::{self, JoinHandle};

use bevy::{platform::cell::SyncCell, prelude::*};

use crate::game::preferences::Preferences;
pub use cue::Cue;
pub use effects::Footing;
use mixer::Mixer;
pub use soundscape::Soundscape;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Soundscape>()
        .add_plugins(hearing::plugin)
        .add_systems(First, |mut soundscape: ResMut<Soundscape>| soundscape.clear())
        .add_systems(Last, play);
}

#[derive(Resource)]
struct Speakers {
    opening: Option<JoinHandle<Option<Mixer>>>,
    mixer: SyncCell<Option<Mixer>>,
}

/// Without this the game is silent, as it is with no sound device. It takes a second or so, on a thread of its own.
pub(in crate::game) fn open_speakers(app: &mut App) {
    let open = || Mixer::open().inspect_err(|cause| debug!(%cause, "no sound")).ok();
    app.insert_resource(Speakers {
        opening: Some(thread::spawn(open)),
        mixer: SyncCell::new(None),
    });
}

fn play(
    mut speakers: If<ResMut<Speakers>>,
    soundscape: Res<Soundscape>,
    preferences: Res<Preferences>,
) -> Result {
    if let Some(opened) = speakers.opening.take_if(|thread| thread.is_finished()) {
        *speakers.mixer.get() = opened.join().ok().flatten();
    }
    if let Some(mixer) = speakers.mixer.get() {
        mixer.play(&soundscape, preferences.volume)?;
    }
    Ok(())
}

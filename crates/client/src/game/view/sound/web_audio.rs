//! Sound in a browser, through the page's `sound.js`. A worker synthesises the cues, and each is known by its number.

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::{
    cue::Cue,
    mixer::{self, FADE, NEAR, Output},
};

#[wasm_bindgen(raw_module = "./sound.js")]
extern "C" {
    pub type Voice;

    #[wasm_bindgen(js_name = listenFrom)]
    fn listen_from(position: &[f32], forward: &[f32]);
    #[wasm_bindgen(js_name = newVoice)]
    fn new_voice(cue: usize, near: f32, range: f32) -> Option<Voice>;

    #[wasm_bindgen(method, js_name = place)]
    fn place_at(this: &Voice, gain: f32, position: &[f32]);
    #[wasm_bindgen(method, js_name = loop)]
    fn loop_after(this: &Voice, fade: f32);
    #[wasm_bindgen(method, js_name = strike)]
    fn strike_at(this: &Voice, pitch: f32);
    #[wasm_bindgen(method, js_name = stop)]
    fn stop_after(this: &Voice, fade: f32);
    #[wasm_bindgen(method, getter = isPlaying)]
    fn playing(this: &Voice) -> bool;
}

pub struct Device;

impl Device {
    pub fn open(opened: impl FnOnce(Self)) {
        opened(Self);
    }
}

impl Output for Device {
    type Voice = Voice;

    fn listen_from(&self, ears: Transform) {
        listen_from(&ears.translation.to_array(), &ears.forward().to_array());
    }

    fn voice(&self, cue: Cue) -> Result<Option<Voice>> {
        let number = Cue::all().position(|it| it == cue);
        Ok(number.and_then(|number| new_voice(number, NEAR, cue.range())))
    }
}

impl mixer::Voice for Voice {
    fn place(&self, gain: f32, at: Option<Vec3>) {
        self.place_at(gain, at.map(<[f32; 3]>::from).as_slice().as_flattened());
    }

    fn start_loop(&self) -> Result {
        self.loop_after(FADE.as_secs_f32());
        Ok(())
    }

    fn strike(&self, pitch: f32) -> Result {
        self.strike_at(pitch);
        Ok(())
    }

    fn fade_out(&self) -> Result {
        self.stop_after(FADE.as_secs_f32());
        Ok(())
    }

    fn is_playing(&self) -> bool {
        self.playing()
    }
}

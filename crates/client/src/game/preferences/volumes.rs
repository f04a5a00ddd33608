use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Master,
    Effects,
    Ambience,
}

/// From 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "f32")]
pub struct Percent(u8);

impl Percent {
    pub fn new(percent: f32) -> Self {
        Self(percent.round().clamp(0.0, 100.0) as u8)
    }

    pub fn get(self) -> f32 {
        self.0.into()
    }
}

impl From<f32> for Percent {
    fn from(percent: f32) -> Self {
        Self::new(percent)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Volumes {
    master: Percent,
    effects: Percent,
    ambience: Percent,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: Percent(80), effects: Percent(100), ambience: Percent(100) }
    }
}

impl Volumes {
    /// Squared, so that a slider's middle sounds like the middle.
    pub fn gain(self, channel: Channel) -> f32 {
        (self.master.get() * self[channel].get() / 1e4).powi(2)
    }
}

impl Index<Channel> for Volumes {
    type Output = Percent;

    fn index(&self, channel: Channel) -> &Percent {
        match channel {
            Channel::Master => &self.master,
            Channel::Effects => &self.effects,
            Channel::Ambience => &self.ambience,
        }
    }
}

impl IndexMut<Channel> for Volumes {
    fn index_mut(&mut self, channel: Channel) -> &mut Percent {
        match channel {
            Channel::Master => &mut self.master,
            Channel::Effects => &mut self.effects,
            Channel::Ambience => &mut self.ambience,
        }
    }
}

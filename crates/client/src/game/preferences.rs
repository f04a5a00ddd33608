//! What the client remembers between runs.

use std::{collections::BTreeSet, fs, io, path::Path};

use bevy::prelude::*;
use farstep_shared::game::{content, name::PlayerName, secret};
use serde::{Deserialize, Serialize};

use super::Profile;

const FILE: &str = "preferences.toml";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, |preferences: Res<Preferences>, profile: Res<Profile>| {
        if preferences.is_changed() && !preferences.is_added() {
            preferences.save(&profile.data);
        }
    });
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub name: Option<PlayerName>,
    /// The server that was last joined from the title screen.
    pub server: Option<String>,
    /// `None` lets the graphics adapter decide.
    pub quality: Option<Quality>,
    pub ui_scale: UiSize,
    pub reduced_motion: bool,
    /// The hints that need not be shown again.
    pub learned: BTreeSet<Lesson>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UiSize {
    Small,
    #[default]
    Normal,
    Large,
}

impl UiSize {
    pub fn factor(self) -> f32 {
        match self {
            Self::Small => 0.85,
            Self::Normal => 1.0,
            Self::Large => 1.2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lesson {
    Spell,
    Home,
    Station,
}

impl Lesson {
    /// In the order that they are taught.
    pub const ALL: [Self; 3] = [Self::Spell, Self::Home, Self::Station];
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    Low,
    /// With shadows, bloom and smooth edges
    High,
}

impl Preferences {
    pub fn load(data: &Path) -> Result<Self, String> {
        let path = data.join(FILE);
        let read = match fs::read(&path) {
            Ok(bytes) => content::decode(&bytes).map_err(|why| why.to_string()),
            Err(why) if why.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(why) => Err(why.to_string()),
        };
        read.and_then(|text| toml::from_str(&text).map_err(|why| why.to_string()))
            .map_err(|why| format!("cannot use {}; mend it or delete it: {why}", path.display()))
    }

    /// A failure is logged, since it is no reason to stop playing.
    fn save(&self, data: &Path) {
        let text = toml::to_string(self).map_err(io::Error::other);
        if let Err(cause) = text.and_then(|text| secret::write_private(&data.join(FILE), &text)) {
            warn!(%cause, "cannot save the preferences");
        }
    }

    pub fn name(&self) -> PlayerName {
        self.name.clone().unwrap_or_else(PlayerName::wanderer)
    }
}

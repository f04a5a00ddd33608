//! What the client remembers between runs.

mod bindings;
mod volumes;

use std::{
    collections::BTreeSet,
    error::Error,
    io,
    net::SocketAddr,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
pub use bindings::{Bindings, Control};
use farstep_shared::{
    game::{
        language::{LanguageIdentifier, parse_tag, tr},
        name::PlayerName,
        storage,
        text::parse_toml,
    },
    teleport::DestinationId,
};
use serde::{Deserialize, Serialize};
pub use volumes::{Channel, Percent, Volumes};

use super::session::Profile;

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
    /// The address that was last hosted at from there.
    pub host_at: Option<SocketAddr>,
    /// `None` lets the graphics adapter decide.
    pub quality: Option<Quality>,
    pub resolution: Resolution,
    /// `None` follows the system.
    pub language: Option<String>,
    pub ui_scale: UiSize,
    pub reduced_motion: bool,
    pub full_screen: bool,
    /// The hints that need not be shown again.
    pub learned: BTreeSet<Lesson>,
    /// The destinations that are starred in stations' menus.
    pub favourites: BTreeSet<DestinationId>,
    pub volume: Volumes,
    pub keys: Bindings,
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
    Walk,
    Gate,
    Look,
    Spell,
    Blink,
    Home,
    Station,
}

impl Lesson {
    /// The first five minutes, in order. The others are taught when they are first of use.
    pub const FIRST: [Self; 4] = [Self::Walk, Self::Gate, Self::Look, Self::Spell];
    /// The most urgent first.
    pub const ALL: [Self; 7] =
        [Self::Blink, Self::Walk, Self::Gate, Self::Look, Self::Spell, Self::Home, Self::Station];
}

#[derive(
    Resource,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    Low,
    /// With shadows, bloom and smooth edges
    High,
}

impl Quality {
    /// The best that this build can draw. WebGL2 has one shadow map, and a gate needs two.
    pub const HIGHEST: Self = if cfg!(feature = "webgl2") { Self::Low } else { Self::High };

    /// The default for a kind of graphics adapter, by wgpu's name for it. An integrated GPU shares the
    /// system's memory and often drives a dense screen, where MSAA in HDR would starve it.
    pub fn for_device(device_type: &str) -> Self {
        if device_type == "DiscreteGpu" { Self::High } else { Self::Low }
    }
}

/// How many pixels the scene is drawn in. The HUD always has the window's.
#[derive(
    Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Resolution {
    /// Down to half the window's width and height, while that makes slow frames quicker
    #[default]
    Adaptive,
    Full,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", tr!("settings-set-aside", cause = self.cause.to_string(), path = self.kept_as.display().to_string()))]
pub struct SetAside {
    kept_as: PathBuf,
    cause: Box<dyn Error + Send + Sync>,
}

impl Preferences {
    /// A file that cannot be used is moved aside, and the defaults come with what to tell the player.
    pub fn load(data: &Path) -> (Self, Option<SetAside>) {
        let path = data.join(FILE);
        let cause: Box<dyn Error + Send + Sync> = match storage::read(&path)
            .map(|it| parse_toml(&it))
        {
            Ok(Ok(preferences)) => return (preferences, None),
            Err(why) if why.kind() == io::ErrorKind::NotFound => return (Self::default(), None),
            Ok(Err(why)) => why.into(),
            Err(why) => why.into(),
        };
        let mut names = (1..).map(|number| data.join(format!("preferences.damaged-{number}.toml")));
        let kept = names
            .find(|name| !storage::exists(name))
            .filter(|name| storage::rename(&path, name).is_ok());
        (Self::default(), Some(SetAside { kept_as: kept.unwrap_or(path), cause }))
    }

    /// A failure is logged, since it is no reason to stop playing.
    fn save(&self, data: &Path) {
        let text = toml::to_string(self).map_err(io::Error::other);
        if let Err(cause) = text.and_then(|text| storage::write(&data.join(FILE), &text)) {
            warn!(%cause, "cannot save the preferences");
        }
    }

    /// One that is no tag counts as none, and is no reason to set the file aside.
    pub fn language(&self) -> Option<LanguageIdentifier> {
        parse_tag(self.language.as_ref()?).ok()
    }

    pub fn name(&self) -> PlayerName {
        self.name.clone().unwrap_or_else(PlayerName::wanderer)
    }
}

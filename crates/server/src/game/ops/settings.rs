//! The operator's settings, from a TOML file and from `--set`.

use std::{
    fs, io,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        duration::{self, DurationError, millis},
        routes::PointTimings,
        text::{self, PATH_ADVICE, TomlError},
    },
    teleport::Timings,
};
use thiserror::Error;

use crate::{
    game::net::{identity::TlsFiles, limits::Limits},
    teleport::OfferRules,
};

/// For each limit that can be set too low: below the first figure nobody could play, and below the
/// second some honest players would be disconnected.
const MESSAGE_BYTES: [u32; 2] = [200, 1100];
const MESSAGES_PER_SECOND: [u32; 2] = [10, 30];
const LOGIN_TIME: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
/// Two heartbeats.
const SHORTEST_LEASE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub timings: Timings,
    pub points: PointTimings,
    pub offers: OfferRules,
    pub gate_lifetime: Duration,
    pub combat_duration: Duration,
    pub lease: Duration,
    pub drain_time: Duration,
    pub limits: Limits,
    pub tls: TlsFiles,
}

impl Default for Settings {
    fn default() -> Self {
        let combat_duration = Duration::from_secs(6);
        Self {
            timings: default(),
            points: default(),
            offers: default(),
            gate_lifetime: Duration::from_secs(30),
            combat_duration,
            lease: Duration::from_secs(10),
            drain_time: Duration::from_secs(75),
            limits: default(),
            tls: default(),
        }
    }
}

#[derive(Debug, Error)]
pub enum SettingError {
    #[error("expected KEY=VALUE, such as home.cast=5s")]
    NotAPair,
    #[error("there is no setting {0:?}; did you mean {1}?")]
    Misspelt(String, &'static str),
    #[error("there is no setting {0:?}; there are {keys}", keys = Settings::keys().join(", "))]
    Unknown(String),
    #[error("{0}: {1}")]
    Value(&'static str, BadValue),
    #[error(transparent)]
    Toml(#[from] TomlError),
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("cannot use the settings in {path}: {1}", path = .0.display())]
    InFile(PathBuf, Box<Self>),
}

#[derive(Debug, Error)]
pub enum BadValue {
    #[error(transparent)]
    Duration(#[from] DurationError),
    #[error("{0:?} is not a whole number above 0")]
    Count(String),
    #[error("{0:?} is not true or false")]
    Flag(String),
    #[error("the path holds an escape; {PATH_ADVICE}")]
    Path,
    #[error("nobody could play with less than {0}")]
    TooFew(u32),
    #[error("nobody could play with less than {}ms", millis(*.0))]
    TooShort(Duration),
}

enum Field<'a> {
    /// With the least that is accepted.
    Duration(&'a mut Duration, Duration),
    Count(&'a mut u32, u32),
    Flag(&'a mut bool),
    Path(&'a mut Option<PathBuf>),
}

impl Field<'_> {
    fn set(self, value: &str) -> Result<(), BadValue> {
        match self {
            Self::Duration(field, least) => {
                let length = Some(duration::parse(value)?).filter(|&length| length >= least);
                *field = length.ok_or(BadValue::TooShort(least))?;
            }
            Self::Count(field, least) => {
                let count = value.trim_end_matches(".0").parse().ok().filter(|&count| count > 0);
                let count = count.ok_or_else(|| BadValue::Count(value.into()))?;
                *field = (count >= least).then_some(count).ok_or(BadValue::TooFew(least))?;
            }
            Self::Flag(field) => {
                *field = value.parse().map_err(|_| BadValue::Flag(value.into()))?
            }
            Self::Path(_) if value.contains(char::is_control) => return Err(BadValue::Path),
            Self::Path(field) => *field = (!value.is_empty()).then(|| value.into()),
        }
        Ok(())
    }
}

impl Settings {
    fn fields(&mut self) -> [(&'static str, Field<'_>); 29] {
        let Self { timings, points, limits, .. } = self;
        [
            ("home.cast", Field::Duration(&mut timings.home_cast, Duration::ZERO)),
            ("home.cooldown", Field::Duration(&mut timings.home_cooldown, Duration::ZERO)),
            ("spell.flight", Field::Duration(&mut timings.spell_flight, Duration::ZERO)),
            ("return.cast", Field::Duration(&mut points.return_cast, Duration::ZERO)),
            ("return.cooldown", Field::Duration(&mut points.return_cooldown, Duration::ZERO)),
            ("recall.cast", Field::Duration(&mut points.recall_cast, Duration::ZERO)),
            ("visit.cast", Field::Duration(&mut points.visit_cast, Duration::ZERO)),
            ("world.cast", Field::Duration(&mut points.world_cast, Duration::ZERO)),
            ("world.cooldown", Field::Duration(&mut points.world_cooldown, Duration::ZERO)),
            ("realm.lease", Field::Duration(&mut self.lease, SHORTEST_LEASE)),
            ("realm.drain_time", Field::Duration(&mut self.drain_time, Duration::ZERO)),
            ("offer.lifetime", Field::Duration(&mut self.offers.lifetime, Duration::ZERO)),
            ("gate.lifetime", Field::Duration(&mut self.gate_lifetime, Duration::ZERO)),
            ("death.pose", Field::Duration(&mut timings.death_pose, Duration::ZERO)),
            ("transition.fade_out", Field::Duration(&mut timings.fade_out, Duration::ZERO)),
            ("transition.fade_in", Field::Duration(&mut timings.fade_in, Duration::ZERO)),
            ("transition.min_black", Field::Duration(&mut timings.min_black, Duration::ZERO)),
            ("transition.max_wait", Field::Duration(&mut timings.max_wait, Duration::ZERO)),
            ("combat.duration", Field::Duration(&mut self.combat_duration, Duration::ZERO)),
            ("max_players", Field::Count(&mut limits.players, 1)),
            ("limits.message_bytes", Field::Count(&mut limits.message_bytes, MESSAGE_BYTES[0])),
            (
                "limits.messages_per_second",
                Field::Count(&mut limits.messages_per_second, MESSAGES_PER_SECOND[0]),
            ),
            ("limits.login_time", Field::Duration(&mut limits.login_time, LOGIN_TIME[0])),
            ("limits.pending", Field::Count(&mut limits.pending, 1)),
            ("limits.pending_per_address", Field::Count(&mut limits.pending_per_address, 1)),
            (
                "limits.new_characters_per_hour",
                Field::Count(&mut limits.new_characters_per_hour, 1),
            ),
            ("limits.exempt_loopback", Field::Flag(&mut limits.exempt_loopback)),
            ("tls.certificate", Field::Path(&mut self.tls.certificate)),
            ("tls.key", Field::Path(&mut self.tls.key)),
        ]
    }

    pub fn keys() -> [&'static str; 29] {
        Self::default().fields().map(|(key, _)| key)
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SettingError> {
        let Some((key, field)) = self.fields().into_iter().find(|(name, _)| *name == key) else {
            return Err(match text::nearest(key, Self::keys()) {
                Some(near) => SettingError::Misspelt(key.into(), near),
                None => SettingError::Unknown(key.into()),
            });
        };
        field.set(value).map_err(|why| SettingError::Value(key, why))
    }

    /// The defaults, then the file, then each `--set`.
    pub fn load(file: Option<&Path>, overrides: &[Override]) -> Result<Self, SettingError> {
        let mut settings = Self::default();
        if let Some(file) = file {
            let read = fs::read(file).map_err(SettingError::from);
            read.and_then(|bytes| settings.apply_toml(&bytes))
                .map_err(|why| SettingError::InFile(file.into(), why.into()))?;
        }
        for Override { key, value } in overrides {
            settings.set(key, value)?;
        }
        settings.warn_of_tight_limits();
        Ok(settings)
    }

    fn warn_of_tight_limits(&self) {
        let limits = &self.limits;
        let tight = [
            ("limits.message_bytes", limits.message_bytes < MESSAGE_BYTES[1]),
            ("limits.messages_per_second", limits.messages_per_second < MESSAGES_PER_SECOND[1]),
            ("limits.login_time", limits.login_time < LOGIN_TIME[1]),
        ];
        for (setting, _) in tight.into_iter().filter(|&(_, is_tight)| is_tight) {
            warn!(setting, "this limit is low enough to disconnect honest players");
        }
    }

    pub fn apply_toml(&mut self, bytes: &[u8]) -> Result<(), SettingError> {
        self.apply_table("", text::parse_toml(bytes)?)
    }

    fn apply_table(&mut self, prefix: &str, table: toml::Table) -> Result<(), SettingError> {
        table.into_iter().try_for_each(|(key, value)| match value {
            toml::Value::Table(table) => self.apply_table(&format!("{prefix}{key}."), table),
            toml::Value::String(text) => self.set(&format!("{prefix}{key}"), &text),
            other => self.set(&format!("{prefix}{key}"), &other.to_string()),
        })
    }
}

/// One `--set KEY=VALUE`, checked as the command line is parsed.
#[derive(Clone, Debug)]
pub struct Override {
    key: String,
    value: String,
}

impl FromStr for Override {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let (key, value) = text.split_once('=').ok_or(SettingError::NotAPair)?;
        let (key, value) = (key.trim(), value.trim().trim_matches('"'));
        Settings::default().set(key, value)?;
        Ok(Self { key: key.into(), value: value.into() })
    }
}

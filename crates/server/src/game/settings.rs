//! The operator's settings, from a TOML file and from `--set`.

use std::{
    fs,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{content, duration},
    teleport::Timings,
};

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Settings {
    pub timings: Timings,
    pub combat_duration: Duration,
    pub max_players: u32,
    pub limits: Limits,
    pub tls_certificate: Option<PathBuf>,
    pub tls_key: Option<PathBuf>,
}

/// What one connection or address may ask of the server. Each is well above what real play needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    pub message_bytes: u32,
    pub messages_per_second: u32,
    pub login_time: Duration,
    pub pending: u32,
    pub pending_per_address: u32,
    pub new_characters_per_hour: u32,
    pub exempt_loopback: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            timings: Timings::default(),
            combat_duration: Duration::from_secs(6),
            max_players: 1000,
            limits: Limits {
                message_bytes: 2048,
                messages_per_second: 120,
                login_time: Duration::from_secs(10),
                pending: 256,
                pending_per_address: 32,
                new_characters_per_hour: 10,
                exempt_loopback: true,
            },
            tls_certificate: None,
            tls_key: None,
        }
    }
}

enum Field<'a> {
    Duration(&'a mut Duration),
    Count(&'a mut u32),
    Flag(&'a mut bool),
    Path(&'a mut Option<PathBuf>),
}

impl Settings {
    fn fields(&mut self) -> [(&'static str, Field<'_>); 19] {
        let Self { timings, limits, .. } = self;
        [
            ("home.cast", Field::Duration(&mut timings.home_cast)),
            ("home.cooldown", Field::Duration(&mut timings.home_cooldown)),
            ("spell.flight", Field::Duration(&mut timings.spell_flight)),
            ("death.pose", Field::Duration(&mut timings.death_pose)),
            ("transition.fade_out", Field::Duration(&mut timings.fade_out)),
            ("transition.fade_in", Field::Duration(&mut timings.fade_in)),
            ("transition.min_black", Field::Duration(&mut timings.min_black)),
            ("transition.max_wait", Field::Duration(&mut timings.max_wait)),
            ("combat.duration", Field::Duration(&mut self.combat_duration)),
            ("max_players", Field::Count(&mut self.max_players)),
            ("limits.message_bytes", Field::Count(&mut limits.message_bytes)),
            ("limits.messages_per_second", Field::Count(&mut limits.messages_per_second)),
            ("limits.login_time", Field::Duration(&mut limits.login_time)),
            ("limits.pending", Field::Count(&mut limits.pending)),
            ("limits.pending_per_address", Field::Count(&mut limits.pending_per_address)),
            ("limits.new_characters_per_hour", Field::Count(&mut limits.new_characters_per_hour)),
            ("limits.exempt_loopback", Field::Flag(&mut limits.exempt_loopback)),
            ("tls.certificate", Field::Path(&mut self.tls_certificate)),
            ("tls.key", Field::Path(&mut self.tls_key)),
        ]
    }

    pub fn keys() -> [&'static str; 19] {
        Self::default().fields().map(|(key, _)| key)
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let Some((_, field)) = self.fields().into_iter().find(|(name, _)| *name == key) else {
            return Err(match content::nearest(key, Self::keys()) {
                Some(near) => format!("there is no setting {key:?}; did you mean {near}?"),
                None => {
                    format!("there is no setting {key:?}; there are {}", Self::keys().join(", "))
                }
            });
        };
        let expected = |what| format!("{key}: {value:?} is not {what}");
        match field {
            Field::Duration(field) => {
                *field = duration::parse(value).map_err(|why| format!("{key}: {why}"))?
            }
            Field::Count(field) => {
                let count = value.trim_end_matches(".0").parse().ok().filter(|&count| count > 0);
                *field = count.ok_or_else(|| expected("a whole number above 0"))?;
            }
            Field::Flag(field) => *field = value.parse().map_err(|_| expected("true or false"))?,
            Field::Path(field) => *field = (!value.is_empty()).then(|| value.into()),
        }
        Ok(())
    }

    /// The defaults, then the file, then each `--set`.
    pub fn load(file: Option<&Path>, overrides: &[Override]) -> Result<Self, String> {
        let mut settings = Self::default();
        if let Some(file) = file {
            let read = fs::read(file).map_err(|error| error.to_string());
            read.and_then(|bytes| settings.apply_toml(&bytes))
                .map_err(|why| format!("cannot use the settings in {}: {why}", file.display()))?;
        }
        for Override { key, value } in overrides {
            settings.set(key, value)?;
        }
        Ok(settings)
    }

    pub fn apply_toml(&mut self, bytes: &[u8]) -> Result<(), String> {
        let text = content::decode(bytes).map_err(|why| why.to_string())?;
        self.apply_table("", text.parse().map_err(|why: toml::de::Error| why.to_string())?)
    }

    fn apply_table(&mut self, prefix: &str, table: toml::Table) -> Result<(), String> {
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
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) =
            text.split_once('=').ok_or("expected KEY=VALUE, such as home.cast=5s")?;
        let (key, value) = (key.trim(), value.trim().trim_matches('"'));
        Settings::default().set(key, value)?;
        Ok(Self { key: key.into(), value: value.into() })
    }
}

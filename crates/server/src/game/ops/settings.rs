//! The operator's settings, from a TOML file, the environment and `--set`.

mod field;
#[cfg(not(target_family = "wasm"))]
mod schema;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        marks::MarkLimit,
        routes::PointTimings,
        text::{self, TomlError},
    },
    teleport::Timings,
};
use field::{BadValue, Field};
use thiserror::Error;

#[cfg(not(target_family = "wasm"))]
use crate::game::realm::drain::DrainTime;
use crate::{
    game::{
        net::{admission::Admission, limits::Limits, proxies::Proxies, tls_files::TlsFiles},
        play::{
            combat::CombatDuration,
            copies::rules::CopyRules,
            travel::{gate::OpenedGateLifetime, routes},
        },
        store::pruning::HistoryLife,
    },
    teleport::OfferRules,
};

/// For each limit that can be set too low: below the first figure nobody could play, and below the
/// second some honest players would be disconnected.
const MESSAGE_BYTES: [u32; 2] = [200, 1100];
const MESSAGES_PER_SECOND: [u32; 2] = [10, 30];
const LOGIN_TIME: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];
const LARGEST_FILE: u64 = 1 << 20;
/// The most faults of one file that are listed.
const MOST_FAULTS: usize = 50;
/// How far a player may go before their summons lapses, in metres.
const SUMMONS_RANGE: f32 = 30.0;
/// It bounds the size of a save.
const MOST_MARKS: u32 = 100;
/// A copy must outlast the way in from another world.
const SHORTEST_LINGER: Duration = Duration::from_secs(1);
/// Two heartbeats.
const SHORTEST_LEASE: Duration = Duration::from_secs(1);

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Settings {
    pub timings: Timings,
    pub points: PointTimings,
    pub offers: OfferRules,
    pub marks: MarkLimit,
    pub copies: CopyRules,
    pub gate_lifetime: Duration,
    pub combat_duration: Duration,
    pub lease: Duration,
    pub drain_time: Duration,
    /// How long a lone server warns its players after SIGTERM.
    pub stop_countdown: Duration,
    pub history_life: HistoryLife,
    pub limits: Limits,
    pub admission: Admission,
    pub backups: BackupRules,
    pub tls: TlsFiles,
    pub web_tls: TlsFiles,
    pub proxies: Proxies,
}

impl Default for Settings {
    fn default() -> Self {
        let combat_duration = Duration::from_secs(6);
        let offers = OfferRules { summons_range: Some(SUMMONS_RANGE), ..default() };
        Self {
            timings: default(),
            points: default(),
            offers,
            marks: default(),
            copies: default(),
            gate_lifetime: Duration::from_secs(30),
            combat_duration,
            lease: Duration::from_secs(10),
            drain_time: Duration::from_secs(75),
            stop_countdown: Duration::ZERO,
            history_life: HistoryLife(Duration::from_secs(30 * 24 * 3600)),
            limits: default(),
            admission: default(),
            backups: default(),
            tls: default(),
            web_tls: default(),
            proxies: default(),
        }
    }
}

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct BackupRules {
    /// Zero for never.
    pub every: Duration,
    pub keep: u32,
}

impl Default for BackupRules {
    fn default() -> Self {
        Self { every: Duration::from_secs(6 * 3600), keep: 7 }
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
    #[error("it is larger than 1 MiB")]
    TooLarge,
    #[error("{} faults:{}", .0.len(), .0.iter().map(|why| format!("\n  {why}")).collect::<String>())]
    Several(Vec<Self>),
    #[error("cannot use {0}: {1}")]
    InVariable(String, Box<Self>),
    #[error("it is not UTF-8")]
    NotUtf8,
    #[error("cannot use the settings in {path}: {1}", path = .0.display())]
    InFile(PathBuf, Box<Self>),
}

impl Settings {
    fn fields(&mut self) -> [(&'static str, Field<'_>); 44] {
        let Self { timings, points, limits, .. } = self;
        [
            ("home.cast", Field::Duration(&mut timings.home_cast, Duration::ZERO)),
            ("home.cooldown", Field::Duration(&mut timings.home_cooldown, Duration::ZERO)),
            ("spell.flight", Field::Duration(&mut timings.spell_flight, Duration::ZERO)),
            ("return.cast", Field::Duration(&mut points.return_cast, Duration::ZERO)),
            ("return.cooldown", Field::Duration(&mut points.return_cooldown, Duration::ZERO)),
            ("recall.cast", Field::Duration(&mut points.recall_cast, Duration::ZERO)),
            ("visit.cast", Field::Duration(&mut points.visit_cast, Duration::ZERO)),
            ("lead.cast", Field::Duration(&mut points.lead_cast, Duration::from_secs(1))),
            ("world.cast", Field::Duration(&mut points.world_cast, Duration::ZERO)),
            ("world.cooldown", Field::Duration(&mut points.world_cooldown, Duration::ZERO)),
            ("realm.lease", Field::Duration(&mut self.lease, SHORTEST_LEASE)),
            ("realm.drain_time", Field::Duration(&mut self.drain_time, Duration::ZERO)),
            ("offer.lifetime", Field::Duration(&mut self.offers.lifetime, Duration::ZERO)),
            ("marks.most", Field::AtMost(&mut self.marks.0, MOST_MARKS)),
            ("copies.most", Field::Count(&mut self.copies.most, 0)),
            ("copies.linger", Field::Duration(&mut self.copies.linger, SHORTEST_LINGER)),
            ("copies.grace", Field::Duration(&mut self.copies.grace, Duration::ZERO)),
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
            ("greeting", Field::Speech(&mut self.admission.greeting)),
            ("allow_list", Field::Flag(&mut self.admission.allow_list)),
            ("new_characters", Field::Flag(&mut self.admission.new_characters)),
            ("history.keep", Field::Duration(&mut self.history_life.0, Duration::ZERO)),
            ("stop.countdown", Field::Duration(&mut self.stop_countdown, Duration::ZERO)),
            ("backup.every", Field::Duration(&mut self.backups.every, Duration::ZERO)),
            ("backup.keep", Field::Count(&mut self.backups.keep, 1)),
            ("tls.certificate", Field::Path(&mut self.tls.certificate)),
            ("tls.key", Field::Path(&mut self.tls.key)),
            ("web.certificate", Field::Path(&mut self.web_tls.certificate)),
            ("web.key", Field::Path(&mut self.web_tls.key)),
            ("web.proxies", Field::Proxies(&mut self.proxies)),
        ]
    }

    pub fn keys() -> [&'static str; 44] {
        Self::default().fields().map(|(key, _)| key)
    }

    /// The JSON Schema of a file of settings.
    #[cfg(not(target_family = "wasm"))]
    pub fn schema() -> schemars::Schema {
        schema::of(Self::default().fields())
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

    /// The defaults, then the file, then each override in turn.
    pub fn load(file: Option<&Path>, overrides: &[Override]) -> Result<Self, SettingError> {
        let mut settings = Self::default();
        if let Some(file) = file {
            read(file)
                .and_then(|bytes| settings.apply_toml(&bytes))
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

    /// It reports every fault at once.
    pub fn apply_toml(&mut self, bytes: &[u8]) -> Result<(), SettingError> {
        let mut faults = self.apply_table("", text::parse_toml(bytes)?);
        match faults.len() {
            0 | 1 => faults.pop().map_or(Ok(()), Err),
            _ => Err(SettingError::Several(faults)),
        }
    }

    fn apply_table(&mut self, prefix: &str, table: toml::Table) -> Vec<SettingError> {
        let faults = table.into_iter().flat_map(|(key, value)| {
            let key = format!("{prefix}{key}");
            match value {
                toml::Value::Table(table) => self.apply_table(&format!("{key}."), table),
                toml::Value::String(text) => Vec::from_iter(self.set(&key, &text).err()),
                other => Vec::from_iter(self.set(&key, &other.to_string()).err()),
            }
        });
        faults.take(MOST_FAULTS).collect()
    }

    /// The keys whose values differ.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let (mut own, mut other) = (self.clone(), other.clone());
        let pairs = own.fields().into_iter().zip(other.fields());
        pairs.filter(|(own, other)| own != other).map(|((key, _), _)| key).collect()
    }

    /// As much of `wanted` as a server that runs with these settings can take up. The rest is fixed in
    /// its socket or, for a world, in what it told its realm.
    pub fn changed_while_running(&self, wanted: &Self, is_a_world: bool) -> Self {
        let limits = Limits {
            players: if is_a_world { self.limits.players } else { wanted.limits.players },
            login_time: wanted.limits.login_time,
            new_characters_per_hour: wanted.limits.new_characters_per_hour,
            exempt_loopback: wanted.limits.exempt_loopback,
            ..self.limits
        };
        let is_renewal = self.web_tls.key.is_some() && wanted.web_tls.key.is_some();
        let web_tls = if is_renewal { &wanted.web_tls } else { &self.web_tls }.clone();
        let (tls, proxies) = (self.tls.clone(), self.proxies.clone());
        Self { limits, lease: self.lease, tls, web_tls, proxies, ..wanted.clone() }
    }

    /// Gives each part of a server its own.
    pub(super) fn install(self, world: &mut World) {
        routes::set_timings(world, &self.timings, self.points.clone());
        world.insert_resource(self.offers.clone());
        world.insert_resource(self.marks);
        world.insert_resource(self.copies);
        world.insert_resource(OpenedGateLifetime(self.gate_lifetime));
        world.insert_resource(CombatDuration(self.combat_duration));
        #[cfg(not(target_family = "wasm"))]
        world.insert_resource(DrainTime(self.drain_time));
        world.insert_resource(self.limits.clone());
        world.insert_resource(self.admission.clone());
        world.insert_resource(self.backups);
        world.insert_resource(self.history_life);
        world.insert_resource(self);
    }
}

fn read(file: &Path) -> Result<Vec<u8>, SettingError> {
    let mut bytes = Vec::new();
    File::open(file)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    (bytes.len() as u64 <= LARGEST_FILE).then_some(bytes).ok_or(SettingError::TooLarge)
}

/// Where a server's settings came from, for `reload` to read again.
#[derive(Resource, Clone)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub overrides: Vec<Override>,
}

/// One `--set KEY=VALUE` or environment variable, which has been checked.
#[derive(Clone, Debug)]
pub struct Override {
    key: String,
    value: String,
}

impl Override {
    pub fn new(key: &str, value: &str) -> Result<Self, SettingError> {
        Settings::default().set(key, value)?;
        Ok(Self { key: key.into(), value: value.into() })
    }
}

impl FromStr for Override {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let (key, value) = text.split_once('=').ok_or(SettingError::NotAPair)?;
        let (key, value) = (key.trim(), value.trim());
        // Quotes round the whole value are TOML's. Any others are a part of it.
        let unquoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let value = unquoted.filter(|inner| !inner.contains('"')).unwrap_or(value);
        Self::new(key, value)
    }
}

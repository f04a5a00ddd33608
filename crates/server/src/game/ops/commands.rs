//! The commands of the server's console, and the role that each takes from within the game.

use std::{path::PathBuf, str::FromStr, time::Duration};

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use farstep_shared::game::{
    chat::{BadSpeech, Speech},
    console::VERBATIM,
    duration::{self, DurationError},
    moderation::Role,
    name::PlayerName,
    world::coordinate,
};

use crate::game::play::ban::{AddressRange, BadRange};

#[derive(Parser, Debug)]
#[command(multicall = true, disable_help_subcommand = true, disable_help_flag = true)]
pub enum Command {
    /// List who is online
    Players,
    /// List who is online, and where
    Who,
    #[command(flatten)]
    Character(CharacterCommand),
    /// Say something to every player
    Announce {
        #[arg(value_hint = VERBATIM)]
        text: Speech,
    },
    /// List the characters, online or not, or those whose names have this prefix
    Characters { prefix: Option<String> },
    /// List the bans in force
    Bans,
    /// Disconnect and refuse an address, a range such as 203.0.113.0/24, or a player's last address
    BanAddress {
        address: AddressOrName,
        #[command(flatten)]
        terms: BanTerms,
    },
    /// Lift the ban on an address or a range
    UnbanAddress { address: AddressRange },
    /// Put a name on the allow-list. An unused name gets a one-time code for --claim
    Allow { name: PlayerName },
    /// Take a name off the allow-list
    Disallow { name: PlayerName },
    /// Show the allow-list
    Allowed,
    /// Let new characters be made, or stop that
    Registration {
        #[arg(id = "open|closed")]
        state: Registration,
    },
    /// List the moderators and admins
    Roles,
    /// List what players have reported
    Reports,
    /// Take a report off the list
    CloseReport { number: i64 },
    /// Read the content files and the settings again
    Reload,
    /// Copy the save to a new file, or else into the data folder's backups
    Backup { file: Option<PathBuf> },
    /// List the worlds of the realm
    Worlds,
    /// Move every player to other worlds of the realm, and exit
    Drain(Delay),
    /// Finish the teleports in progress, save and exit
    Stop(Delay),
    /// Call off the countdown of a stop or a drain
    CancelStop,
    /// List the commands
    Help,
}

impl Command {
    pub fn only_reads(&self) -> bool {
        match self {
            Self::Character(command) => command.only_reads(),
            Self::Players
            | Self::Characters { .. }
            | Self::Who
            | Self::Roles
            | Self::Reports
            | Self::Bans
            | Self::Allowed
            | Self::Worlds
            | Self::Help => true,
            _ => false,
        }
    }

    /// Whether it names a file on the server's machine, which no role may.
    pub fn names_a_file(&self) -> bool {
        matches!(
            self,
            Self::Backup { file: Some(_) } | Self::Character(CharacterCommand::Rollback { .. })
        )
    }
}

/// Moderators may kick, mute, ban, look and move. Any other command takes an admin.
pub fn least_role(command: &str) -> Role {
    const FOR_MODERATORS: &str = "kick mute unmute ban unban ban-address unban-address tell close-report \
        players who status history network characters bans allowed roles reports worlds help place send cancel";
    match FOR_MODERATORS.split(' ').any(|it| it == command) {
        true => Role::Moderator,
        false => Role::Admin,
    }
}

#[derive(Clone, Debug)]
pub enum AddressOrName {
    Address(AddressRange),
    Name(PlayerName),
}

impl FromStr for AddressOrName {
    type Err = BadRange;

    fn from_str(text: &str) -> Result<Self, BadRange> {
        text.parse().map(Self::Address).or_else(|why| text.parse().map(Self::Name).or(Err(why)))
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Registration {
    Open,
    Closed,
}

#[derive(ValueEnum, Clone, Copy, Debug)]
pub enum RoleOrNone {
    Moderator,
    Admin,
    None,
}

impl From<RoleOrNone> for Option<Role> {
    fn from(role: RoleOrNone) -> Self {
        match role {
            RoleOrNone::Moderator => Some(Role::Moderator),
            RoleOrNone::Admin => Some(Role::Admin),
            RoleOrNone::None => None,
        }
    }
}

#[derive(Args, Debug)]
pub struct Delay {
    #[arg(long = "in", value_name = "DURATION", num_args = 1..)]
    pub length: Vec<String>,
}

#[derive(Args, Debug)]
pub struct Reason {
    #[arg(id = "reason", long, value_name = "TEXT", num_args = 1..)]
    pub words: Vec<String>,
}

impl Reason {
    pub fn speech(&self) -> Result<Option<Speech>, BadSpeech> {
        (!self.words.is_empty()).then(|| self.words.join(" ").parse()).transpose()
    }
}

/// A duration that may have been typed with spaces. `None` for no words.
pub fn length_of(words: &[String]) -> Result<Option<Duration>, DurationError> {
    (!words.is_empty()).then(|| duration::parse(&words.join(" "))).transpose()
}

#[derive(Args, Debug)]
pub struct BanTerms {
    #[arg(long = "for", value_name = "DURATION", num_args = 1.., allow_negative_numbers = true)]
    pub length: Vec<String>,
    #[command(flatten)]
    pub reason: Reason,
    /// Needed to shorten a ban that is in force.
    #[arg(long)]
    pub replace: bool,
}

#[derive(Subcommand, Debug)]
pub enum CharacterCommand {
    /// Show a character, online or not
    Status { name: PlayerName },
    /// List a character's gains, losses, trips, deaths, logins and sanctions
    History {
        name: PlayerName,
        #[arg(long, value_name = "DURATION", num_args = 1..)]
        since: Vec<String>,
        #[arg(long, value_name = "DURATION", num_args = 1..)]
        until: Vec<String>,
    },
    /// Put one character back as a backup has it. Its sanctions and keys stay
    Rollback { name: PlayerName, file: PathBuf },
    /// Let a player give commands from within the game
    Role {
        name: PlayerName,
        #[arg(id = "moderator|admin|none")]
        role: RoleOrNone,
    },
    /// Say something to one player
    Tell {
        name: PlayerName,
        #[arg(value_hint = VERBATIM)]
        text: Speech,
    },
    /// Teleport a living character to the free ground nearest a point, with no checks
    Place {
        name: PlayerName,
        #[arg(allow_negative_numbers = true, value_parser = coordinate)]
        x: f32,
        #[arg(allow_negative_numbers = true, value_parser = coordinate)]
        z: f32,
        /// The space that the point is in [default: island]
        #[arg(long, value_name = "ID")]
        space: Option<String>,
    },
    /// Teleport a character as a station would, with every check but range, and no fare
    Send { name: PlayerName, destination: String },
    /// List a network's destinations, met or unmet for a character
    Network { network: String, name: PlayerName },
    /// Give items
    Give { name: PlayerName, item: String, count: u32 },
    /// Take items away
    Take { name: PlayerName, item: String, count: u32 },
    /// Set a skill's level
    Skill {
        name: PlayerName,
        skill: String,
        #[arg(value_parser = value_parser!(u32).range(1..=99))]
        level: u32,
    },
    /// Mark a quest as done
    Quest { name: PlayerName, quest: String },
    /// Deal a blow, which starts combat
    Damage { name: PlayerName, amount: u32 },
    /// Kill a character, even a protected one
    Kill { name: PlayerName },
    /// Block a character's teleports; 0s lifts the block
    Teleblock {
        name: PlayerName,
        #[arg(required = true)]
        duration: Vec<String>,
    },
    /// Cancel a teleport before its move, with no refund
    Cancel { name: PlayerName },
    /// Stop a player's speech and whispers, for a time or until lifted
    Mute {
        name: PlayerName,
        duration: Vec<String>,
        #[command(flatten)]
        reason: Reason,
        /// Needed to shorten a mute that is in force.
        #[arg(long)]
        replace: bool,
    },
    /// Lift a mute
    Unmute { name: PlayerName },
    /// Disconnect a player
    Kick {
        name: PlayerName,
        #[command(flatten)]
        reason: Reason,
    },
    /// Disconnect a player and refuse their logins
    Ban {
        name: PlayerName,
        #[command(flatten)]
        terms: BanTerms,
        /// Needed to ban a name that no character has.
        #[arg(long)]
        reserve: bool,
    },
    /// Lift a ban
    Unban { name: PlayerName },
    /// Void the key of every device, and print a one-time code for --claim
    ResetKey { name: PlayerName },
    /// Rename a character. Its player gets in under either name
    Rename { old: PlayerName, new: PlayerName },
    /// Delete a character that is offline, for good
    Delete { name: PlayerName },
}

impl CharacterCommand {
    pub fn only_reads(&self) -> bool {
        matches!(self, Self::Status { .. } | Self::Network { .. } | Self::History { .. })
    }

    /// Whether it lays a sanction or lifts one.
    pub fn is_sanction(&self) -> bool {
        matches!(
            self,
            Self::Kick { .. }
                | Self::Mute { .. }
                | Self::Unmute { .. }
                | Self::Ban { .. }
                | Self::Unban { .. }
        )
    }

    pub fn name(&self) -> &PlayerName {
        match self {
            Self::Status { name }
            | Self::Place { name, .. }
            | Self::Send { name, .. }
            | Self::Network { name, .. }
            | Self::Give { name, .. }
            | Self::Take { name, .. }
            | Self::Skill { name, .. }
            | Self::Quest { name, .. }
            | Self::Damage { name, .. }
            | Self::Kill { name }
            | Self::Teleblock { name, .. }
            | Self::Cancel { name }
            | Self::Mute { name, .. }
            | Self::Unmute { name }
            | Self::Kick { name, .. }
            | Self::History { name, .. }
            | Self::Rollback { name, .. }
            | Self::Role { name, .. }
            | Self::Tell { name, .. }
            | Self::Ban { name, .. }
            | Self::Rename { old: name, .. }
            | Self::Delete { name }
            | Self::Unban { name }
            | Self::ResetKey { name } => name,
        }
    }
}

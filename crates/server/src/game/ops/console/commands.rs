use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use farstep_shared::game::{chat::Speech, console::VERBATIM, name::PlayerName, world::coordinate};

use crate::game::play::ban::AddressRange;

#[derive(Parser, Debug)]
#[command(multicall = true, disable_help_subcommand = true, disable_help_flag = true)]
pub enum Command {
    /// List who is online
    Players,
    #[command(flatten)]
    Character(CharacterCommand),
    /// Say something to every player
    Announce {
        #[arg(value_hint = VERBATIM)]
        text: Speech,
    },
    /// List the characters, online or not, whose names begin so
    Characters { prefix: Option<String> },
    /// List the bans in force
    Bans,
    /// Disconnect an address, or a range such as 203.0.113.0/24, and refuse its logins
    BanAddress {
        address: AddressRange,
        #[command(flatten)]
        terms: BanTerms,
    },
    /// Lift the ban on an address or a range
    UnbanAddress { address: AddressRange },
    /// Put a name on the allow-list
    Allow { name: PlayerName },
    /// Take a name off the allow-list
    Disallow { name: PlayerName },
    /// Show the allow-list
    Allowed,
    /// Read the content files and the settings again
    Reload,
    /// Copy the save to a new file, or else into the data folder's backups
    Backup { file: Option<PathBuf> },
    /// List the worlds of the realm
    Worlds,
    /// Carry every player to other worlds of the realm, and exit
    Drain,
    /// Land every flight, save and exit
    Stop,
    /// List the commands
    Help,
}

impl Command {
    pub fn only_reads(&self) -> bool {
        match self {
            Self::Character(command) => command.only_reads(),
            Self::Players
            | Self::Characters { .. }
            | Self::Bans
            | Self::Allowed
            | Self::Worlds
            | Self::Help => true,
            _ => false,
        }
    }
}

#[derive(Args, Debug)]
pub struct BanTerms {
    #[arg(long = "for", value_name = "DURATION", num_args = 1.., allow_negative_numbers = true)]
    pub length: Vec<String>,
    #[arg(long, value_name = "TEXT", num_args = 1..)]
    pub reason: Vec<String>,
    /// Needed to shorten a ban that is in force.
    #[arg(long)]
    pub replace: bool,
}

#[derive(Subcommand, Debug)]
pub enum CharacterCommand {
    /// Show a character, online or not
    Status { name: PlayerName },
    /// Teleport a character to a point, with no checks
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
    /// Take the station route with no station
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
        /// Needed to shorten a mute that is in force.
        #[arg(long)]
        replace: bool,
    },
    /// Lift a mute
    Unmute { name: PlayerName },
    /// Disconnect a player
    Kick { name: PlayerName },
    /// Disconnect a player and refuse their logins
    Ban {
        #[arg(allow_hyphen_values = true)]
        name: PlayerName,
        #[command(flatten)]
        terms: BanTerms,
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
        matches!(self, Self::Status { .. } | Self::Network { .. })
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
            | Self::Kick { name }
            | Self::Ban { name, .. }
            | Self::Rename { old: name, .. }
            | Self::Delete { name }
            | Self::Unban { name }
            | Self::ResetKey { name } => name,
        }
    }
}

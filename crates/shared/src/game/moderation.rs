//! Who may give the server's commands from within the game, and what players ask of them.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{chat::Speech, duration, name::PlayerName};
use crate::game::language::tr;

/// The longest command that a client sends, in bytes. It fits the lowest honest limit on a message.
pub const LONGEST_COMMAND: usize = 1000;

/// In order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Moderator,
    Admin,
}

impl Role {
    pub fn word(self) -> &'static str {
        match self {
            Self::Moderator => "moderator",
            Self::Admin => "admin",
        }
    }
}

/// The role of a client's own player.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnRole(pub Option<Role>);

/// Pairs a reply with its question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct QuestionId(pub u32);

/// What a player asks of the server, and waits for one reply to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Who,
    /// A line for the server's console.
    Command(String),
}

/// What one player has told the moderators of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub from: PlayerName,
    pub about: PlayerName,
    pub text: Speech,
}

/// What players are told of moderation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ModerationNews {
    RoleChanged(Option<Role>),
    /// The player's report of this one is saved.
    ReportFiled(PlayerName),
    /// The player has so many reports open, which is the most.
    TooManyReports(usize),
    ReportNotSaved,
    /// To moderators.
    Reported(Report),
    /// To a moderator who logs in.
    ReportsWaiting(usize),
    RolledBack,
    /// The server stops after this long.
    Stopping(Duration),
    /// The world carries its players to others after this long.
    Draining(Duration),
    StopCalledOff,
}

impl ModerationNews {
    pub fn words(&self) -> String {
        match self {
            Self::RoleChanged(role) => tr!("role-changed", role = role.map_or("none", Role::word)),
            Self::ReportFiled(name) => tr!("report-filed", name),
            Self::TooManyReports(count) => tr!("report-too-many", count),
            Self::ReportNotSaved => tr!("report-not-saved"),
            Self::Reported(Report { from, about, text }) => tr!("report-made", from, about, text),
            Self::ReportsWaiting(count) => tr!("reports-waiting", count),
            Self::RolledBack => tr!("rolled-back"),
            Self::Stopping(left) => tr!("stop-in", time = duration::words(*left)),
            Self::Draining(left) => tr!("drain-in", time = duration::words(*left)),
            Self::StopCalledOff => tr!("stop-called-off"),
        }
    }
}

//! The commands that the chat line knows by itself.

use clap::Parser;

use crate::game::console::{actions::Action, queries::Query};

#[derive(Parser)]
#[command(multicall = true, disable_help_subcommand = true, disable_help_flag = true)]
pub(super) enum Slash {
    #[command(flatten)]
    Action(Action),
    #[command(flatten)]
    Query(Query),
    /// List the commands, or explain one
    Help { command: Option<String> },
}

//! Flags and settings from the environment: `--web-root` is `FARSTEP_WEB_ROOT`, and `home.cast` is `FARSTEP_HOME__CAST`.

use std::env;

use bevy::prelude::*;
use clap::{Arg, Command, builder::BoolishValueParser};
use farstep_shared::game::text::nearest;

use super::realm::URL_VARIABLE;
use crate::game::ops::settings::{Override, SettingError, Settings};

const PREFIX: &str = "FARSTEP_";

fn variable(name: &str) -> String {
    format!("{PREFIX}{}", name.replace('.', "__").replace('-', "_").to_uppercase())
}

/// `--database` has a variable of its own.
fn variable_of(flag: &Arg) -> Option<String> {
    flag.get_long().filter(|&name| name != "database").map(variable)
}

/// `run` takes every flag from its variable. The commands that work on a server's data folder take `--data` too.
pub(super) fn add_to(cli: Command) -> Command {
    let read = |flag: Arg| match variable_of(&flag) {
        // Compose and Helm set a variable to nothing for a value that was not given.
        Some(name) if env::var_os(&name).is_none_or(|value| !value.is_empty()) => {
            let is_switch = !flag.get_action().takes_values();
            let flag = flag.env(name).hide_env_values(true);
            if is_switch { flag.value_parser(BoolishValueParser::new()) } else { flag }
        }
        _ => flag,
    };
    cli.mut_subcommand("run", |run| run.mut_args(read))
        .mut_subcommand("ctl", |ctl| ctl.mut_arg("data", read))
        .mut_subcommand("restore", |restore| restore.mut_arg("data", read))
}

/// It warns of each `FARSTEP_` variable that is neither a setting nor one of these flags.
pub(super) fn settings(flags: &Command) -> Result<Vec<Override>, SettingError> {
    let mut known: Vec<_> = flags.get_arguments().filter_map(variable_of).collect();
    known.extend(Settings::keys().map(variable).into_iter().chain([URL_VARIABLE.into()]));
    let names = env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
    for name in names.filter(|name| name.starts_with(PREFIX) && !known.contains(name)) {
        let nearest = nearest(&name, known.iter().map(String::as_str));
        warn!(variable = name, nearest, "this is no flag or setting, and is ignored");
    }
    let read = |key: &str| {
        let value = env::var_os(variable(key)).filter(|value| !value.is_empty())?;
        let checked = value
            .to_str()
            .ok_or(SettingError::NotUtf8)
            .and_then(|it| Override::new(key, it.trim()));
        Some(checked.map_err(|why| SettingError::InVariable(variable(key), why.into())))
    };
    Settings::keys().into_iter().filter_map(read).collect()
}

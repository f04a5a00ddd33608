//! A realm as its players and operators meet it: real worlds and real clients on virtual time, with a
//! modelled database. `processes` alone runs the programs themselves, on PostgreSQL.

mod cases;
mod copies;
mod crossing;
mod draining;
mod gifts;
mod linking;
mod logins;
mod looking;
mod moderation;
mod other_ground;
mod outages;
mod parties;
mod pinning;
mod processes;
mod renaming;
mod retiring;
mod rules;
mod setbacks;
mod social;
mod stops;

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{character::Identity, sheet::Sheet},
    teleport::Phase,
};
use serde_json::Value;

use crate::{client::is_calm, harness::*};

const LEASE: Duration = Duration::from_secs(10);

fn two_worlds(settings: &[&str]) -> Game {
    Game::realm(&["east", "west"], settings, 1)
}

/// Joins this world, with runes for many spells.
fn join(game: &mut Game, world: &str, name: &str) -> Player {
    let player = game.at(world).join(name);
    for rune in ["law", "air", "earth", "fire"] {
        game.op(&format!("give {name} {rune}_rune 500"));
    }
    player
}

fn words(line: Value) -> String {
    line["message"].as_str().or(line["error"].as_str()).unwrap_or_default().into()
}

/// Casts the spell to Tidewatch, which is in `west`, and steps until the character has left `east`.
fn set_out(game: &mut Game, player: Player) {
    game.forget_events(player);
    game.begin(player, "cast tidewatch");
    game.until("the move", |game| game.character(player).is_none());
}

#[track_caller]
fn assert_in(game: &mut Game, player: Player, world: &str, place: Vec2) {
    game.settle(player);
    game.assert_at(player, place);
    assert_eq!(
        (game.world_of(player), game.view(player)["world"].as_str()),
        (Some(world), Some(world))
    );
    let name = game.name(player).to_string();
    assert_eq!(game.database().owner_of(&name), Some(world));
}

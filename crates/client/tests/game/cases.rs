//! Faults that players meet in other games' teleports, each with its right result here. The rows that need no
//! real client are among the server's tests.

mod combat;
mod companions;
mod cooldown;
mod gates;
mod ground;
mod load;
mod offers;
mod payment;
mod points;
mod presentation;
mod stale_input;
mod streaming;

use std::sync::atomic::Ordering;

use bevy::prelude::*;
use farstep_client::game::play::{player::GiveOrder, streaming::Cells};
use farstep_shared::{
    game::{
        character::{Health, Identity},
        protocol::orders::Order,
        sheet::Sheet,
    },
    teleport::{Destination, Phase},
};

use crate::{client::is_calm, harness::*};

const QUICK: [&str; 4] =
    ["home.cast=1s", "home.cooldown=0s", "transition.min_black=300ms", "death.pose=300ms"];

/// Each route, started from Tidewatch.
const ROUTES: [fn(&mut Game, Player); 4] = [
    |game, ada| game.begin(ada, "home"),
    |game, ada| game.begin(ada, "cast elderwood"),
    |game, ada| game.begin(ada, "travel tidewatch_tree elderwood"),
    |game, _| _ = game.op("kill ada"),
];

fn rich(game: &mut Game, name: &str, place: Vec2) -> Player {
    let player = game.join_at(name, place);
    for rune in ["law", "air", "earth", "fire"] {
        game.op(&format!("give {name} {rune}_rune 5000"));
    }
    player
}

//! Finding and fighting monsters.

use bevy::prelude::*;
use farstep_shared::game::character::{Body, Identity};

use super::{ClientKind, Game, Player, point, seconds};

pub const WISPS: Vec2 = Vec2::new(92.0, 66.0);
pub const WOLVES: Vec2 = Vec2::new(-735.0, 545.0);
pub const WRAITHS: Vec2 = Vec2::new(-42.0, -690.0);

/// What the player's client is shown, nearest first.
pub fn in_sight(
    game: &mut Game<impl ClientKind>,
    player: Player,
    wanted: fn(&Identity, &Body) -> bool,
) -> Vec<(Identity, Body)> {
    let here = point(&game.view(player)["position"]);
    let world = game.world(player);
    let mut bodies = world.query::<(&Identity, &Body)>();
    let found = bodies.iter(world).filter(|(identity, body)| wanted(identity, body));
    let mut found: Vec<_> = found.map(|(identity, body)| (identity.clone(), *body)).collect();
    found.sort_by(|a, b| {
        a.1.position.xz().distance(here).total_cmp(&b.1.position.xz().distance(here))
    });
    found
}

pub fn is_live_monster(identity: &Identity, body: &Body) -> bool {
    matches!(identity, Identity::Monster(..)) && !body.health.is_dead()
}

pub fn is_loot(identity: &Identity, _: &Body) -> bool {
    matches!(identity, Identity::Loot(..))
}

/// Fights the nearest monster until it or the player falls, then picks up what lies near.
pub fn hunt(game: &mut Game<impl ClientKind>, player: Player) {
    game.until("a monster", |game| !in_sight(game, player, is_live_monster).is_empty());
    let (prey, _) = in_sight(game, player, is_live_monster).remove(0);
    game.say(player, "attack");
    let give_up = game.now() + seconds(25.0);
    game.until("the kill", |game| {
        game.now() > give_up
            || in_sight(game, player, is_live_monster).iter().all(|(identity, _)| *identity != prey)
    });
    let here = game.place_of(player);
    if let Some((_, pile)) = in_sight(game, player, is_loot)
        .first()
        .filter(|(_, pile)| pile.position.xz().distance(here) < 12.0)
    {
        game.say(player, &format!("walk {} {}", pile.position.x, pile.position.z));
        game.advance(seconds(0.3 + pile.position.xz().distance(here) / 6.0));
    }
}

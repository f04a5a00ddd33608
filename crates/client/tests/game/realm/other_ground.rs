//! Worlds whose content differs, as in the middle of a rolling update.

use farstep_shared::game::{
    content::{self, Content, Source},
    world::Ground,
};

use super::*;
use crate::realm_site::{HILL, hill};

fn with_a_hill() -> Content {
    let mut files = Source::BuiltIn.files().unwrap();
    files.insert("places/hill.toml", &*hill());
    content::read(&files).unwrap()
}

fn land_of(game: &mut Game, player: Player) -> impl PartialEq + std::fmt::Debug + use<> {
    game.world(player).resource::<Ground>().land.fingerprint
}

fn west_has_a_hill() -> Game {
    let mut game = two_worlds(&["world.cooldown=0s"]);
    game.host("west").content = with_a_hill();
    game.start_world("west");
    game.advance(seconds(2.0));
    game
}

#[test]
fn a_traveller_lands_on_the_other_worlds_ground_which_is_whole_at_the_reveal() {
    let mut game = west_has_a_hill();
    let spot = HILL + Vec2::X * 14.0;
    let ada = game.at("east").join_at("ada", spot);
    let (old_land, height) = (land_of(&mut game, ada), game.get::<Transform>(ada).translation.y);
    game.set_cell_time(ada, seconds(1.0));

    for (world, is_raised) in [("west", true), ("east", false)] {
        game.begin(ada, &format!("world {world}"));
        assert_eq!(game.expect(ada, "revealed")["missing_cells"], 0);
        assert_eq!(land_of(&mut game, ada) != old_land, is_raised);
        assert_in(&mut game, ada, world, spot);
        assert_eq!(game.get::<Transform>(ada).translation.y > height + 2.0, is_raised);
    }
}

#[test]
fn a_drain_to_other_ground_disconnects_nobody_and_finds_room_for_all() {
    let mut game = west_has_a_hill();
    let players =
        [("ada", HILL), ("bob", GROVE)].map(|(name, place)| game.at("east").join_at(name, place));
    let sheets = players.map(|player| game.get::<Sheet>(player).items);
    game.op("drain");
    game.advance(seconds(10.0));

    for (player, items) in players.into_iter().zip(sheets) {
        assert_eq!(game.world_of(player), Some("west"));
        assert!(!game.events(player).contains(&"disconnected") && is_calm(&game.view(player)));
        assert_eq!(game.get::<Sheet>(player).items, items);
        let feet = game.get::<Transform>(player).translation;
        assert_eq!(game.world(player).resource::<Ground>().footing(feet).ok(), Some(feet));
    }
    assert!((1.0..16.0).contains(&game.place_of(players[0]).distance(HILL)), "beside the house");
}

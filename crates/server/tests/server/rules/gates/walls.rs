//! Nothing is used through a wall. A post is no wall.

use super::*;

/// Either side of the middle of the wall at The Hollow's gate.
const OUTSIDE: Vec2 = Vec2::new(18.0, -620.6);
const AT: &str = "{ x = 18, z = -623.9, facing = 180 }";
const INSIDE: Vec2 = Vec2::new(20.5, -623.2);

fn beyond_the_wall(path: &str, text: &str) -> (Game, Player) {
    let (mut game, write) = Game::editable(&[]);
    write(path, text);
    game.op("reload");
    let ada = game.join_at("ada", OUTSIDE);
    (game, ada)
}

#[test]
fn a_station_or_a_gate_is_out_of_range_through_a_wall() {
    let station = "name = 'Sapling'\nnetwork = 'spirit_tree'\nat = { x = 18, z = -623.9 }";
    let gate = format!("name = 'Sapling'\ndestination = 'tidewatch'\nat = {AT}");
    for (path, text, line) in [
        ("stations/sapling.toml", station, "travel sapling tidewatch"),
        ("gates/sapling.toml", &gate, "enter sapling"),
    ] {
        let (mut game, ada) = beyond_the_wall(path, text);
        assert_eq!(
            refused(&mut game, ada, line),
            "out_of_range: You are too far from the Sapling."
        );
        game.place(ada, INSIDE);
        game.travel(ada, line);
        game.assert_at(ada, TIDEWATCH);
    }
}

#[test]
fn no_home_is_bound_and_no_quest_taken_through_a_wall() {
    let hearth = "name = 'Ruin'\nat = { x = 18, z = -623.9 }\narrival = { x = 18, z = -626 }";
    let (mut game, ada) = beyond_the_wall("hearths/ruin.toml", hearth);
    assert_eq!(game.notice(ada, "bind"), "There is no hearth within reach.");
    game.place(ada, INSIDE);
    game.notice(ada, "bind");
    assert_eq!(game.op("status ada")["home"], "ruin");

    let quest = include_str!("../../../../../../assets/quests/keepers_errand.toml").lines();
    let moved =
        |line: &str| if line.starts_with("at =") { format!("at = {AT}") } else { line.into() };
    let quest = quest.map(moved).collect::<Vec<_>>().join("\n");
    let (mut game, ada) = beyond_the_wall("quests/keepers_errand.toml", &quest);
    assert!(game.notice(ada, "talk keepers_errand").ends_with("is too far away to talk to."));
    game.place(ada, INSIDE);
    assert!(game.notice(ada, "talk keepers_errand").starts_with("Quest started"));
}

#[test]
fn all_that_the_game_has_works_from_every_spot_in_its_reach() {
    let catalogue = &CONTENT.catalogue;
    let things = (CONTENT.atlas.stations.iter().map(|it| (&it.space, it.position, None)))
        .chain(catalogue.gates.values().map(|it| (&it.space, it.at.position, Some(it))))
        .chain(catalogue.hearths.values().map(|it| (&it.arrival.space, it.position, None)))
        .chain(
            catalogue
                .quests
                .values()
                .map(|it| (&it.giver_stands.space, it.giver_stands.position, None)),
        );
    for (space, thing, gate) in things {
        let ground = CONTENT.grounds.of(space);
        let grid =
            (0..17 * 17).map(|it| 0.5 * Vec3::new((it % 17 - 8) as f32, 0.0, (it / 17 - 8) as f32));
        let spots = grid.filter_map(|offset| ground.footing(thing + offset).ok());
        // A gate's reach is in front of it.
        for spot in
            spots.filter(|&spot| gate.map_or(spot.distance(thing) <= 4.0, |it| it.reaches(spot)))
        {
            assert!(!ground.is_walled_off(spot, thing), "{thing} from {spot}");
        }
    }
}

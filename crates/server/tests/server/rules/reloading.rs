use super::*;

#[test]
fn faulty_content_leaves_the_old_in_place() {
    let (mut game, write) = Game::editable(&["spell.flight=1h"]);
    let ada = game.join("ada");

    write("world.toml", "seed = 5750\nsed = 1");
    let error = game.operate("reload")["error"].as_str().unwrap().to_owned();
    assert!(error.contains("world.toml:2") && error.contains("did you mean `seed`?"), "{error}");

    game.begin(ada, "travel haven_tree tidewatch");
    game.settle(ada);
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_connection_that_has_not_logged_in_hears_nothing_of_a_reload() {
    use bevy_replicon::prelude::*;

    let (mut game, _assets) = Game::editable(&[]);
    game.join("ada");
    // With no link to carry them off, its messages stay where they can be counted.
    game.server().spawn(ConnectedClient { max_size: 1200 });
    game.op("reload");
    game.advance(ticks(1));
    assert_eq!(game.server().resource_mut::<ServerMessages>().drain_sent().count(), 0);
}

#[test]
fn a_gate_whose_ground_is_changed_goes_and_is_repaid() {
    let (mut game, write) = Game::editable(&[]);
    let ada = game.join_at("ada", SHRINE + 20.0);
    ["law", "air", "earth"]
        .iter()
        .for_each(|rune| _ = game.op(&format!("give ada {rune}_rune 50")));
    let runes = game.count(ada, "law_rune");
    game.say(ada, "gate elderwood");
    game.advance(ticks(1));
    assert!(game.count(ada, "law_rune") < runes);

    let Vec3 { x, y, z } = game.get::<Transform>(ada).translation;
    let hill = format!("[{{ x = 0, z = 0, radius = 8, blend = 8, height = {} }}]", y + 3.0);
    write(
        "places/hill.toml",
        &format!("name = 'Hill'\nat = {{ x = {x}, z = {z} }}\nearthworks = {hill}"),
    );
    game.op("reload");
    game.advance(seconds(2.0));

    assert_eq!(game.count(ada, "law_rune"), runes);
}

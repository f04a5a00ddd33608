use super::*;

#[test]
fn faulty_content_or_a_new_landscape_leaves_the_old_in_place() {
    let (mut game, write) = Game::editable(&["spell.flight=1h"]);
    let ada = game.join("ada");

    write("world.toml", "seed = 5750\nsed = 1");
    let error = game.operate("reload")["error"].as_str().unwrap().to_owned();
    assert!(error.contains("world.toml:2") && error.contains("did you mean `seed`?"), "{error}");

    write("world.toml", "seed = 5750");
    write(
        "places/islet.toml",
        "name = 'Islet'\nat = { x = 300, z = 300 }\nprops = [{ kind = 'oak', x = 0, z = 0 }]",
    );
    let error = game.operate("reload")["error"].as_str().unwrap().to_owned();
    assert!(error.contains("terrain or props"), "{error}");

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

use bevy::prelude::*;
use farstep_client::game::play::streaming::Cells;
use farstep_shared::{
    game::{
        content::{self, Source},
        world::{CellId, Ground},
    },
    teleport::{Destination, Registry, Space, Station},
};

use crate::harness::*;

#[test]
fn a_new_network_works_for_a_client_that_is_already_connected() {
    let (mut game, write) = Game::editable(&["spell.flight=1h"]);
    let ada = game.join_at("ada", SHRINE);
    write("networks/ferry.toml", "name = 'Ferries'\nemblem = 'icons/tidewatch.png'");
    for (id, x, z) in [("west", -140, 90), ("east", 694, 520)] {
        write(
            &format!("stations/{id}.toml"),
            &format!("name = 'Ferry'\nnetwork = 'ferry'\nat = {{ x = {x}, z = {} }}", z + 2),
        );
        let destination = format!(
            "name = '{id}'\nnetwork = 'ferry'\nicon = 'icons/magic.png'\narrival = {{ x = {x}, z = {z} }}"
        );
        write(&format!("destinations/{id}.toml"), &destination);
    }
    assert_eq!(game.refusal(ada, "travel west east")["reason"], "unknown");

    game.op("reload");
    game.step();

    let world = game.world(ada);
    assert_eq!(
        world.query::<&Station>().iter(world).filter(|station| station.name == "Ferry").count(),
        2
    );
    let registry = world.resource::<Registry>();
    let offered: Vec<_> =
        registry.destinations_of(&"ferry".into()).map(|(id, _)| id.as_str()).collect();
    assert_eq!(offered, ["east", "west"]);
    let east = world
        .resource::<Assets<Destination>>()
        .get(registry.destination_handle(&"east".into()).unwrap());
    assert!(registry.atlas().icons[&east.unwrap().icon].starts_with(b"\x89PNG"));
    for (line, place) in
        [("travel west east", Vec2::new(694.0, 520.0)), ("travel east west", SHRINE)]
    {
        game.begin(ada, line);
        game.settle(ada);
        game.assert_at(ada, place);
    }
}

#[test]
fn a_reload_never_disturbs_a_flight() {
    let (mut game, write) = Game::editable(&["spell.flight=1h"]);
    let ada = game.join_at("ada", ELDERWOOD);
    game.begin(ada, "cast tidewatch");
    let moved = "name = 'Moved'\nnetwork = 'spirit_tree'\nicon = 'icons/magic.png'\narrival = { x = 5, z = 5 }";
    write(
        "destinations/tidewatch.toml",
        &format!("{moved}\n[requires]\nskills = {{ magic = 99 }}"),
    );

    game.op("reload");

    assert_eq!(game.view(ada)["phase"], "departing");
    game.restart();
    game.rejoin(ada);
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_client_with_other_content_plays_on_the_servers() {
    let mut game = Game::new();
    let mut files = Source::BuiltIn.files().unwrap();
    files.remove("stations/tidewatch_tree");
    files.insert("places/islet.toml", "name = 'Islet'\nat = { x = 300, z = 300 }\nclearing = 9");
    let ada = game.client_with("ada", "ada", content::read(&files).unwrap());
    let island = |world: &World| world.resource::<Ground>().land.fingerprint;
    let own = island(game.world(ada));
    game.step();
    let built_for_own =
        game.world(ada).resource::<Cells>().get(&Space::MAIN, CellId::at(HOME)).unwrap();

    game.rejoin(ada);

    let world = game.world(ada);
    assert!(world.resource::<Registry>().station(&"tidewatch_tree".into()).is_some());
    assert!(island(world) == CONTENT.grounds.island().land.fingerprint && island(world) != own);
    assert!(world.get_entity(built_for_own).is_err());
    game.log_out(ada);
    game.step();
    assert_eq!(island(game.world(ada)), own);
}

#[test]
fn new_ground_moves_only_those_with_no_room_and_them_under_a_cover() {
    let (mut game, write) = Game::editable(&[]);
    let [ada, bob] = [("ada", SHRINE + 20.0), ("bob", GROVE)].map(|(it, at)| game.join_at(it, at));
    let Vec2 { x, y } = game.place_of(ada);
    let house = "props = [{ kind = 'cottage', x = 0, z = 0 }]";
    write("places/house.toml", &format!("name = 'House'\nat = {{ x = {x}, z = {y} }}\n{house}"));
    game.set_cell_time(ada, seconds(1.0));

    game.op("reload");

    game.expect(ada, "covered");
    assert_eq!(game.expect(ada, "revealed")["missing_cells"], 0);
    game.settle(ada);
    assert!((1.0..16.0).contains(&game.place_of(ada).distance(Vec2::new(x, y))));
    assert!(game.events(bob).is_empty());
    game.assert_at(bob, GROVE);
    for player in [ada, bob] {
        let land = game.world(player).resource::<Ground>().land.fingerprint;
        assert_ne!(land, CONTENT.grounds.island().land.fingerprint);
    }
}

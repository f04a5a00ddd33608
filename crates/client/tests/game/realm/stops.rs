//! A world that stops with saves unwritten: for want of its database, or because that has been rewound.

use farstep_server::game::realm::{drain::Terminate, leftovers::LEFTOVERS_FILE};
use farstep_shared::teleport::{Cooldowns, RouteId};

use super::*;

fn files(game: &mut Game, world: &str) -> Vec<String> {
    let entries = game.host(world).folder.path().read_dir().unwrap();
    entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
}

/// Ada and Bob have each been given a sigil while `east` was cut off, and `east` has then been stopped.
fn stopped_while_cut_off(game: &mut Game) -> [Player; 2] {
    let players = ["ada", "bob"].map(|name| game.join(name));
    game.host("east").wiring.faults().is_cut = true;
    game.op("give ada sun_sigil 1");
    game.op("give bob sun_sigil 1");
    let began = game.now();
    game.server().resource::<Terminate>().0.request();
    for player in players {
        assert!(words(game.at("west").expect(player, "disconnected")).contains("play is kept"));
    }
    assert!(game.now() - began < seconds(5.0));
    assert_eq!(files(game, "east"), [LEFTOVERS_FILE]);
    players
}

#[test]
fn play_waits_in_the_data_folder_and_is_applied_unless_its_character_has_been_claimed() {
    let mut game = two_worlds(&[]);
    let [ada, bob] = stopped_while_cut_off(&mut game);
    assert!(!game.start_world("east"), "its database is still away");
    game.rejoin(bob);
    game.op("give bob sea_pearl 1");

    game.host("east").wiring.faults().is_cut = false;
    assert!(game.start_world("east") && files(&mut game, "east").is_empty());
    game.rejoin(ada);
    let held =
        |game: &mut Game, player| ["sun_sigil", "sea_pearl"].map(|it| game.count(player, it));
    assert_eq!([held(&mut game, ada), held(&mut game, bob)], [[1, 0], [0, 1]]);
    assert_eq!(game.database().saved("bob").record.as_ref().unwrap().sheet.count("sea_pearl"), 1);
}

#[test]
fn play_that_waited_is_not_forced_on_a_database_that_has_been_restored_meanwhile() {
    let mut game = two_worlds(&[]);
    let backup = game.database().clone();
    stopped_while_cut_off(&mut game);
    game.kill_world("west", false);
    game.database().restore(backup);
    game.host("east").wiring.faults().is_cut = false;
    assert!(game.start_world("east") && game.database().characters.is_empty());
    assert_eq!(files(&mut game, "east"), ["rewound-1.db"]);
}

#[test]
fn players_are_told_of_a_rewind_and_go_on_from_what_the_database_has() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", GROVE);
    game.advance(seconds(1.0));
    let backup = game.database().clone();
    game.op("give ada sun_sigil 1");
    game.advance(seconds(1.0));
    game.database().restore(backup);
    let rewound = game.now();

    let (told, farewell) = game.expect_at(ada, "disconnected");
    assert!(words(farewell).contains("set back") && told - rewound < seconds(1.0));
    game.advance(seconds(0.5));
    assert!(game.hosts().iter().all(|host| host.app.is_none()));
    assert_eq!(
        [files(&mut game, "east"), files(&mut game, "west")],
        [vec!["rewound-1.db"], vec![]]
    );
    game.start_world("east");
    game.rejoin(ada);
    assert_eq!(game.count(ada, "sun_sigil"), 0);
}

#[test]
fn a_stop_takes_no_time_off_a_cooldown() {
    let mut game = two_worlds(&[]);
    let ada = join(&mut game, "east", "ada");
    game.travel(ada, "home");
    let ends_at =
        |game: &mut Game| game.now() + game.get::<Cooldowns>(ada).remaining(&RouteId::HOME);
    let due = ends_at(&mut game);
    game.submit("stop");
    game.expect(ada, "disconnected");
    game.at("west").rejoin(ada);
    let found = ends_at(&mut game);
    assert!(found.abs_diff(due) <= 2 * STEP, "it ends at {found:?}, not {due:?}");
}

use super::*;
use crate::linking::{ask, assert_void, claim, code};

fn device(game: &mut Game, folder: &str) -> Player {
    game.client_with("ada", folder, REALM_CONTENT.clone())
}

#[test]
fn a_code_from_one_world_is_claimed_at_another_and_either_device_crosses() {
    let mut game = two_worlds(&[]);
    let first = join(&mut game, "east", "ada");
    let [phone, thief] = ["phone", "thief"].map(|it| device(&mut game, it));
    let code = code(&mut game, first);

    claim(game.at("west"), phone, &code);

    assert!(words(game.expect(first, "disconnected")).contains("somewhere else"));
    assert_void(&mut game, thief, &code);
    game.travel(phone, "cast tidewatch");
    assert_in(&mut game, phone, "west", TIDEWATCH);
    game.at("east").rejoin(first);
    game.travel(first, "cast elderwood");
    assert_in(&mut game, first, "east", ELDERWOOD);
}

#[test]
fn a_code_outlasts_a_crossing_and_the_death_of_its_world() {
    let mut game = two_worlds(&["realm.lease=2s"]);
    let (first, phone) = (join(&mut game, "east", "ada"), device(&mut game, "phone"));
    let code = code(&mut game, first);
    game.travel(first, "cast tidewatch");
    game.kill_world("west", true);
    game.log_out(first);

    claim(game.at("east"), phone, &code);

    assert_in(&mut game, phone, "east", TIDEWATCH);
}

#[test]
fn a_code_expires_by_the_databases_clock_and_then_claims_nothing() {
    let mut game = two_worlds(&[]);
    let (first, phone) = (game.join("ada"), device(&mut game, "phone"));
    let code = code(&mut game, first);
    game.log_out(first);
    game.advance(seconds(1.0));
    let epoch = game.database().saved("ada").version.epoch;

    game.database().now += seconds(600.0);

    assert_void(game.at("west"), phone, &code);
    assert_eq!(game.database().saved("ada").version.epoch, epoch);
}

#[test]
fn no_code_is_given_while_the_database_is_away() {
    let mut game = two_worlds(&[]);
    let ada = game.join("ada");
    game.host("east").wiring.faults().is_cut = true;

    assert!(words(ask(&mut game, ada)).contains("cannot save"));

    game.host("east").wiring.faults().is_cut = false;
    code(&mut game, ada);
}

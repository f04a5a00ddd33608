use super::*;

#[test]
fn return_after_a_death_leads_to_where_the_trip_began_and_not_to_the_corpse() {
    let mut game = Game::with(&QUICK);
    let ada = game.join_at("ada", ELDERWOOD);
    game.travel(ada, "cast tidewatch");
    game.op("kill ada");
    game.settle(ada);
    game.travel(ada, "back");
    game.assert_at(ada, ELDERWOOD);
}

#[test]
fn a_refusal_or_a_cancellation_leaves_the_earlier_return_point() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.travel(ada, "cast tidewatch");
    game.refusal(ada, "cast sunscar");
    for request in ["home", "cast elderwood", "back"] {
        game.begin(ada, request);
        game.op("cancel ada");
        game.settle(ada);
    }
    assert_eq!(point(&game.view(ada)["return"]), ELDERWOOD);
    game.travel(ada, "back");
    game.assert_at(ada, ELDERWOOD);
}

#[test]
fn return_is_refused_to_frostpeak_without_the_cloak_and_to_a_spot_under_water() {
    let mut game = Game::new();
    let ada = game.join_at("ada", FROSTPEAK);
    game.travel(ada, "cast tidewatch");
    assert_eq!(game.refusal(ada, "back")["reason"], "requirements");

    game.restart();
    game.disk.edit("ada", |save| {
        save.sheet.return_point.as_mut().unwrap().position = Vec3::new(1000.0, 4.0, 1000.0)
    });
    game.rejoin(ada);
    assert_eq!(game.refusal(ada, "back")["reason"], "no_room");
    assert_eq!(game.count(ada, "law_rune"), 19);
}

#[test]
fn a_fare_that_is_lost_before_the_yes_is_refused_and_nothing_else_is_taken() {
    let mut game = Game::new();
    let ada = game.join_at("ada", arrival_of("haven_stone"));
    game.op("take ada air_rune 58");
    let sheet = game.get::<Sheet>(ada);
    let refusal = game.refusal(ada, "travel haven_stone anywhere");
    assert_eq!(
        [&refusal["reason"], &refusal["message"]],
        ["cost", "You are short of 1 × Air rune."]
    );
    assert_eq!(game.get::<Sheet>(ada), sheet);
}

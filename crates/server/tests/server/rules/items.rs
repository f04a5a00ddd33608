use super::{gates::refused, *};

#[test]
fn a_tablet_is_used_up_as_its_cast_ends_and_works_in_combat() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    assert_eq!(
        game.refusal(ada, "use haven_tablet")["message"],
        "You are short of 1 × Haven tablet."
    );
    assert_eq!(refused(&mut game, ada, "use law_rune"), "unknown: Law rune is no teleport item.");
    assert_eq!(refused(&mut game, ada, "use sandal"), "unknown: There is no such item.");
    game.op("give ada haven_tablet 2");
    game.op("damage ada 1");

    game.begin(ada, "use haven_tablet");
    game.say(ada, "stop");
    game.expect(ada, "teleport_cancelled");
    game.begin(ada, "use haven_tablet");
    game.advance(seconds(0.95));
    assert_eq!((game.phase(ada), game.count(ada, "haven_tablet")), (Some(Phase::Casting), 2));
    game.advance(ticks(3));
    assert_eq!((game.place_of(ada), game.count(ada, "haven_tablet")), (TIDEWATCH, 1));
    game.step();
    assert_eq!(game.place_of(ada), GROVE);
}

#[test]
fn a_crash_just_after_the_tablet_is_spent_keeps_the_arrival() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.op("give ada haven_tablet 1");
    game.begin(ada, "use haven_tablet");
    game.until("the payment", |game| game.phase(ada) == Some(Phase::Departing));
    game.step();
    game.crash();
    let saved = game.op("status ada");
    assert_eq!((point(&saved["position"]), &saved["items"]["haven_tablet"]), (GROVE, &default()));
}

#[test]
fn each_item_has_its_own_cast_and_its_destinations_requirements() {
    let (mut game, write) = Game::editable(&[]);
    let ada = game.join("ada");
    write(
        "items/coal.toml",
        "name = 'Coal'\nicon = 'icons/magic.png'\nteleport = { destination = 'emberfall' }",
    );
    game.op("reload");
    game.op("give ada coal 1");
    assert_eq!(game.refusal(ada, "use coal")["reason"], "requirements");
    game.op("skill ada magic 40");
    game.begin(ada, "use coal");
    assert_eq!((game.phase(ada), game.count(ada, "coal")), (Some(Phase::Departing), 0));
}

#[test]
fn what_comes_off_for_another_item_is_named() {
    let (mut game, write) = Game::editable(&[]);
    let ada = game.join("ada");
    write("items/wolf_pelt.toml", "name = 'Wolf pelt'\nicon = 'icons/magic.png'\nslot = 'back'");
    for line in ["reload", "give ada wolf_pelt 1", "give ada fur_cloak 1"] {
        game.op(line);
    }
    game.say(ada, "equip wolf_pelt");
    assert_eq!(
        game.notice(ada, "equip fur_cloak"),
        "Fur cloak takes the place of Wolf pelt, which is in your bag."
    );
}

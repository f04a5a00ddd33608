use super::*;
use farstep_shared::teleport::Arrival;

#[test]
fn a_crowd_that_goes_home_lands_apart_and_one_who_goes_alone_on_the_point() {
    for gap in [0, 7] {
        let mut game = Game::with(&["home.cast=1s"]);
        let crowd: Vec<_> = (0..6).map(|number| game.join(&format!("pilgrim{number}"))).collect();
        for &player in &crowd {
            game.say(player, "home");
            game.advance(gap * STEP);
        }
        crowd.iter().for_each(|&player| game.settle(player));
        let places: Vec<_> = crowd.iter().map(|&player| game.place_of(player)).collect();
        assert!(places.contains(&HOME) && places.iter().all(|place| place.length() <= 3.0));
        for (index, place) in places.iter().enumerate() {
            assert!(
                places[..index].iter().all(|other| other.distance(*place) >= 0.6),
                "{places:?}"
            );
        }
    }
}

#[test]
fn a_crowd_too_large_for_the_room_still_lands_within_it() {
    let mut game = Game::with(&["home.cast=1s"]);
    let crowd: Vec<_> = (0..70).map(|number| game.join(&format!("pilgrim{number}"))).collect();
    crowd.iter().for_each(|&player| game.say(player, "home"));
    game.advance(seconds(2.0));
    let mut places: Vec<_> = crowd.iter().map(|&player| game.place_of(player)).collect();
    assert!(places.iter().all(|place| place.length() <= 3.0));
    places.retain(|&place| place != HOME);
    assert!((40..69).contains(&places.len()), "{} found room", places.len());
}

#[test]
fn a_login_on_a_spot_that_cannot_be_stood_on_leads_to_the_characters_own_home() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.say(ada, "bind");
    game.expect(ada, "notice");
    game.restart();
    game.disk.edit("ada", |record| record.stance.position = Vec3::new(1010.0, 0.0, 1010.0));
    game.connect(ada, None);
    game.advance(seconds(2.0));
    game.assert_at(ada, TIDEWATCH);
    assert!(game.expect(ada, "notice")["message"].as_str().unwrap().contains("sent home"));
}

/// Hunts until a pile of loot lies out of the hunter's reach.
fn leave_loot(game: &mut Game, hunter: Player) -> Vec2 {
    loop {
        if let Some((_, pile)) = in_sight(game, hunter, is_loot).pop() {
            game.place(hunter, SHRINE);
            return pile.position.xz();
        }
        assert!(game.now() < seconds(200.0));
        game.say(hunter, "attack");
        game.advance(seconds(7.0));
    }
}

#[test]
fn nothing_fires_on_the_line_between_a_teleports_ends() {
    let mut game = Game::with(&["home.cast=1s", "home.cooldown=0s"]);
    let (ada, hunter) = (game.join("ada"), game.join_at("hunter", WISPS));
    let (sheet, pile) = (game.get::<Sheet>(ada), leave_loot(&mut game, hunter));

    // Each line leads home: one through the pile, and one through the wraiths' camp in The Hollow.
    // Loot and monsters look about them on some steps only, so it is tried on each of those.
    for (through, delay) in [pile, WRAITHS].into_iter().flat_map(|it| (0..4).map(move |n| (it, n)))
    {
        game.place(ada, through * 1.2);
        let miss = through.reject_from(game.place_of(ada)).length();
        assert!(miss < 1.0, "the line passes {miss} m from {through}");
        game.advance(delay * STEP);
        let return_point = Some(Arrival::from(&game.get::<Transform>(ada)).into());
        game.begin(ada, "home");
        game.settle(ada);
        game.advance(ticks(1));
        game.assert_at(ada, HOME);
        assert_eq!(
            (game.get::<Sheet>(ada), game.get::<Afflictions>(ada)),
            (Sheet { return_point, ..sheet.clone() }, default())
        );
    }

    game.place(ada, pile);
    game.advance(ticks(1));
    assert_ne!(game.get::<Sheet>(ada), sheet, "the pile was there to be picked up");
}

#[test]
fn of_two_players_in_reach_the_nearer_gets_the_loot() {
    for (nearer, farther) in [("ada", "bob"), ("bob", "ada")] {
        let mut game = Game::new();
        let hunter = game.join_at("hunter", WISPS);
        let pile = leave_loot(&mut game, hunter);
        _ = (game.join("ada"), game.join("bob"));
        for (name, at) in [(nearer, pile + 0.3), (farther, pile - 1.0)] {
            game.submit(&format!("place {name} {} {}", at.x, at.y));
        }
        game.advance(seconds(2.0));
        let items =
            [nearer, farther].map(|name| game.op(&format!("status {name}"))["items"].clone());
        assert!(
            items[0] != items[1] && items[1]["air_rune"] == 60 && items[1]["wisp_ember"].is_null()
        );
    }
}

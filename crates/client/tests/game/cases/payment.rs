use super::*;

#[test]
fn every_refusal_is_shown_and_leaves_runes_and_experience_alone() {
    let mut game = Game::with(&["home.cast=1s"]);
    let ada = game.join_at("ada", SHRINE);
    game.op("take ada fire_rune 20");
    let refused = |game: &mut Game, line: &str, reason: &str| {
        let sheet = game.get::<Sheet>(ada);
        let refusal = game.refusal(ada, line);
        let log =
            &game.world(ada).resource::<farstep_client::game::play::log::MessageLog>().entries;
        assert_eq!(
            (&refusal["reason"], &refusal["message"]),
            (&reason.into(), &log.back().unwrap().text.as_str().into())
        );
        assert_eq!(game.get::<Sheet>(ada), sheet);
    };

    refused(&mut game, "cast nowhere", "unknown");
    refused(&mut game, "travel haven_tree tidewatch", "out_of_range");
    refused(&mut game, "cast emberfall", "requirements");
    refused(&mut game, "cast tidewatch", "cost");
    game.begin(ada, "home");
    refused(&mut game, "cast elderwood", "busy");
    game.settle(ada);
    refused(&mut game, "home", "cooldown");
    game.place(ada, HOLLOW);
    refused(&mut game, "cast elderwood", "restricted_zone");
    game.op("teleblock ada 9s");
    refused(&mut game, "cast elderwood", "teleblocked");
    game.op("damage ada 1");
    refused(&mut game, "travel haven_tree tidewatch", "in_combat");
    game.op("kill ada");
    refused(&mut game, "cast elderwood", "dead");
}

use super::*;

#[test]
fn a_crowd_sent_to_one_place_is_revealed_in_bounded_time_beside_a_bystander() {
    let mut game = Game::with(&QUICK);
    let bystander = game.join_at("bystander", Vec2::new(0.0, 5.0));
    let crowd: Vec<_> = (0..40).map(|number| game.client(&format!("pilgrim{number}"))).collect();
    for players in crowd.chunks(20) {
        players.iter().for_each(|&player| _ = game.connect(player, None));
        players.iter().for_each(|&player| _ = game.expect(player, "joined"));
    }

    crowd.iter().for_each(|&player| game.say(player, "home"));
    game.say(bystander, "walk 0 14");
    let due = game.now() + seconds(1.0) + 4 * STEP;
    game.advance(seconds(2.0));

    assert!(crowd.iter().all(|&player| game.expect_at(player, "revealed").0 <= due));
    game.assert_at(bystander, Vec2::new(0.0, 14.0));
    assert!(
        (30..=32).contains(&game.view(bystander)["nearby"].as_object().unwrap().len()),
        "only the nearest are shown"
    );
}

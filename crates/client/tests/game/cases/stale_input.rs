use super::*;

#[test]
fn walk_orders_up_to_and_across_the_move_leave_the_character_at_the_destination() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    game.weather(ada).delay = seconds(0.2);
    for step in 0..12 {
        game.world(ada).trigger(GiveOrder(Order::Walk(vec![SHRINE + 3.0 * Vec2::X])));
        if step == 6 {
            game.submit("place ada 700 520");
        }
        game.step();
    }

    game.settle(ada);
    game.advance(seconds(1.0));
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_connection_dropped_before_ready_ends_at_the_destination_and_able_to_walk() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.begin(ada, "travel tidewatch_tree elderwood");
    game.disconnect(ada);
    game.advance(ticks(1));

    game.rejoin(ada);

    game.assert_at(ada, ELDERWOOD);
    game.say(ada, "walk -657 561");
    game.advance(seconds(2.0));
    game.assert_at(ada, Vec2::new(-657.0, 561.0));
}

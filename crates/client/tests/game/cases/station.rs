//! That the menu has closed by then is in `rendered/menus.rs`.

use super::*;

#[test]
fn a_request_sent_after_being_moved_away_is_out_of_range() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.place(ada, SHRINE);
    assert_eq!(game.refusal(ada, "travel tidewatch_tree elderwood")["reason"], "out_of_range");
}

use serde_json::json;

use super::*;

#[test]
fn the_next_character_of_a_deleted_name_inherits_nothing() {
    let mut game = Game::new();
    let [ada, bo, cy] = ["Ada", "Bo", "Cy"].map(|name| game.join(name));
    [ada, cy].into_iter().for_each(|it| _ = game.notice(it, "ignore bo"));
    game.op("allow bo");
    game.op("allow ada");
    game.log_out(cy);
    game.op("rename bo Beau");
    game.told(bo);

    game.op("delete beau");

    for _ in 0..2 {
        assert_eq!(game.op("allowed")["allowed"], json!(["ada"]));
        for name in ["ada", "cy"] {
            assert_eq!(game.op(&format!("status {name}"))["ignored"], json!([]));
        }
        game.crash();
    }
    let stranger = game.client_with("Beau", "another machine", CONTENT.clone());
    game.rejoin(stranger);
    assert_eq!(game.op("status beau")["formerly"], json!([]));
    game.rejoin(ada);
    game.notice(ada, "ignore beau");
    game.restart();
    assert_eq!(game.op("status ada")["ignored"], json!(["beau"]));
}

#[test]
fn a_ban_outlives_its_character_until_it_ends_or_is_lifted() {
    let mut game = Game::new();
    let [ada, bob, _] = ["Ada", "Bob", "Cy"].map(|name| game.join(name));
    game.op("ban ada --for 20s --reason cheating");
    game.op("ban bob");
    game.advance(seconds(1.0));
    assert_eq!(game.op("delete ada")["banned"], true);
    game.op("delete bob");
    game.restart();

    assert!(game.turned_away(ada, None).contains("Reason: cheating"));
    let twin = game.client("B0b");
    assert!(game.turned_away(twin, None).contains("like"));
    assert!(game.op_error("rename cy bob").contains("is banned"));
    assert_eq!(game.op("bans")["bans"].as_array().unwrap().len(), 2);

    game.op("unban bob");
    assert_eq!(game.op_error("unban bob"), "there is no character bob");
    game.advance(seconds(20.0));
    [ada, bob].into_iter().for_each(|it| game.rejoin(it));
}

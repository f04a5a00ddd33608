use serde_json::json;

use super::*;

/// What has been heard since the last call.
fn heard(game: &mut Game, player: Player) -> Vec<String> {
    game.advance(ticks(1));
    let lines = game.forget_events(player).into_iter().filter(|line| line["event"] == "chat");
    lines.map(|line| line["text"].as_str().unwrap().into()).collect()
}

#[test]
fn speech_carries_ninety_metres_and_a_whisper_reaches_one_player_anywhere() {
    let mut game = Game::new();
    let [ada, near, far] = [("ada", 0.0), ("near", 88.0), ("far", 93.0)]
        .map(|(name, z)| game.join_at(name, Vec2::new(0.0, z)));
    game.say(ada, "say hello");
    game.say(ada, "whisper FAR psst");
    assert_eq!([ada, near, far].map(|it| heard(&mut game, it)), [["hello"], ["hello"], ["psst"]]);
    assert_eq!(game.notice(ada, "whisper nobody hi"), "There is no player called nobody.");
}

#[test]
fn a_line_is_cleaned_and_stays_text_in_the_journal() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.say(ada, "say \"}\n{\"event\":\"joined\"} \u{202e}\u{1b}[31m");
    let line = game.expect(ada, "chat");
    assert_eq!(line["voice"], json!({ "Say": "ada" }));
    assert_eq!(line["text"], r#""} {"event":"joined"} [31m"#);
    assert_eq!(game.journal.last().unwrap().1["text"], line["text"]);

    let long = game.notice(ada, &format!("say {}", "x".repeat(241)));
    assert_eq!(long, "A line holds 240 characters, and that one has 241.");
    assert_eq!(game.notice(ada, "say \u{7}"), "There is nothing in that line to say.");
}

#[test]
fn past_five_lines_in_ten_seconds_the_speaker_is_told_and_stays() {
    let mut game = Game::new();
    let (ada, bob) = (game.join("ada"), game.join("bob"));
    (0..40).for_each(|line| game.say(ada, &format!("{} {line}", ["say", "whisper bob"][line % 2])));
    assert_eq!(
        game.expect(ada, "notice")["message"],
        "You are talking too fast. Try again in 10s."
    );
    assert_eq!(heard(&mut game, bob), ["0", "1", "2", "3", "4"]);

    game.advance(seconds(10.0));
    game.say(ada, "say again");
    assert_eq!(heard(&mut game, bob), ["again"]);
}

#[test]
fn speech_neither_waits_for_a_flight_nor_ends_a_cast() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    for request in ["cast tidewatch", "home"] {
        game.begin(ada, request);
        game.say(ada, "say farewell");
        game.expect(ada, "chat");
        game.expect(ada, "teleported");
        game.settle(ada);
    }
}

#[test]
fn ignoring_is_saved_and_ends_an_offer_that_is_open() {
    let mut game = Game::new();
    let (ada, bob) = (game.join("ada"), game.join("Bob"));
    game.offer(bob, "visit", ada);
    assert_eq!(game.notice(ada, "ignore nobody"), "There is no player called nobody.");
    assert_eq!(game.notice(ada, "ignore BOB"), "You are ignoring BOB.");
    assert_eq!(game.expect(bob, "offer_ended")["reason"], "declined");

    game.restart();
    [ada, bob].into_iter().for_each(|player| game.rejoin(player));
    game.say(bob, "say one");
    assert_eq!(heard(&mut game, ada), [""; 0]);
    game.notice(ada, "unignore bob");
    game.say(bob, "say two");
    assert_eq!(heard(&mut game, ada), ["two"]);
}

#[test]
fn a_mute_outlasts_a_restart_and_runs_on_offline() {
    let mut game = Game::new();
    let (ada, bob) = (game.join("ada"), game.join("bob"));
    game.op("mute ada 1m");
    game.op("mute bob");
    assert_eq!(game.operate("mute ada soon")["ok"], false);
    game.restart();
    game.advance(seconds(30.0));
    [ada, bob].into_iter().for_each(|player| game.rejoin(player));
    assert_eq!(game.notice(ada, "whisper bob hi"), "You are muted for 30s.");
    assert_eq!(game.expect(ada, "notice")["message"], "You are no longer muted.");
    assert_eq!(game.notice(bob, "say hi"), "You are muted.");

    game.op("unmute bob");
    game.say(bob, "say hi");
    assert_eq!(heard(&mut game, ada), ["hi"]);
}

#[test]
fn an_announcement_reaches_everyone_as_typed() {
    let mut game = Game::new();
    let players = [game.join("ada"), game.join_at("bob", TIDEWATCH)];
    assert_eq!(game.op("announce --it's \"soon\"")["heard"], 2);
    assert_eq!(players.map(|it| heard(&mut game, it)), [["--it's \"soon\""]; 2]);
}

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

#[test]
fn an_invisible_line_is_refused_and_a_tower_of_accents_is_cut_down() {
    let mut game = Game::new();
    let (ada, bob) = (game.join("ada"), game.join("bob"));
    for blank in [
        "\u{200b}",
        "\u{3164}",
        "\u{2800} \u{feff}\u{2060}",
        "\u{115f}\u{1160}",
        "\u{200d}\u{fe0f}",
        "\u{e0041}\u{301}",
    ] {
        for verb in ["say", "whisper bob"] {
            assert_eq!(
                game.notice(ada, &format!("{verb} {blank}")),
                "There is nothing in that line to say."
            );
        }
        assert!(game.op_error(&format!("announce {blank}")).contains("nothing in that line"));
    }
    let accents = || ('\u{300}'..='\u{33f}').cycle();
    game.say(ada, &format!("say x{}", accents().take(237).collect::<String>()));
    game.say(
        ada,
        &format!("say x{}", accents().take(99).flat_map(|it| [it, '\u{200b}']).collect::<String>()),
    );
    game.say(ada, &format!("say a{}b\u{ad}c", "\u{3164}".repeat(200)));
    let tower = "x\u{300}\u{301}\u{302}\u{303}";
    assert_eq!(heard(&mut game, bob), [tower, tower, "a bc"]);
}

#[test]
fn every_script_and_emoji_is_heard_whole() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let line = "Việt Vie\u{323}\u{302}t हिन्दी क्\u{200d}ष ที่นี่ မြွှေ שָׁ\u{5bc}\u{591}לוֹם می\u{200c}خواهم 한글 1\u{fe0f}\u{20e3} \
        ❤\u{fe0f}\u{200d}🔥 👩🏽\u{200d}🚀 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f} 葛\u{e0100}";
    game.say(ada, &format!("say {line}"));
    assert_eq!(heard(&mut game, ada), [line]);
}

#[test]
fn no_login_restart_or_other_world_renews_a_limit_and_it_runs_on_offline() {
    type Renewal = (fn() -> Game, fn(&mut Game, Player));
    let relog: fn(&mut Game, Player) = |game, ada| {
        game.log_out(ada);
        game.advance(seconds(2.0));
    };
    let renewals: [Renewal; 3] = [
        (Game::new, relog),
        (Game::new, |game, _| {
            game.restart();
            game.advance(seconds(2.0));
        }),
        (
            || Game::realm(&["east", "west"], &[], 1),
            |game, ada| {
                game.log_out(ada);
                game.at("west").advance(seconds(2.0));
            },
        ),
    ];
    for (start, renew) in renewals {
        let mut game = start();
        let (ada, _) = (game.join("ada"), game.join("bob"));
        for line in ["say hi", "visit bob", "withdraw bob"].repeat(5) {
            game.say(ada, line);
        }
        game.advance(2 * STEP);
        let began = game.now();
        renew(&mut game, ada);
        game.rejoin(ada);
        game.join("cy");
        assert_eq!(game.notice(ada, "say hi"), "You are talking too fast. Try again in 8s.");
        assert_eq!(
            game.notice(ada, "visit cy"),
            "You have made too many offers. Try again in 58s."
        );

        game.advance(began + seconds(10.0) - game.now());
        game.say(ada, "say again");
        assert_eq!(heard(&mut game, ada), ["again"]);
    }
}

#[test]
fn a_whisper_to_a_former_name_reaches_its_player() {
    let mut game = Game::new();
    let (ada, bob) = (game.join("ada"), game.join("bob"));
    game.op("rename bob Rob");
    game.told(bob);
    game.rejoin(bob);
    game.say(ada, "whisper bob still there?");
    assert_eq!(heard(&mut game, bob), ["still there?"]);
}

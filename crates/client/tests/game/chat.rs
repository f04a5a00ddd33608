//! What is typed, at the console and after a `/`.

use farstep_client::game::{console::slash, play::log::MessageLog};

use crate::harness::*;

#[test]
fn speech_is_the_rest_of_the_line_as_typed() {
    let mut game = Game::new();
    let (ada, bob) = (game.join("Ada"), game.join("bob"));
    for (line, kind, text) in [
        (r#"say it's "fine" C:\x --help"#, "say", r#"it's "fine" C:\x --help"#),
        ("say -- 旅人", "say", "-- 旅人"),
        ("whisper  bob  don't # tell", "whisper", "don't # tell"),
    ] {
        game.say(ada, line);
        let heard = game.expect(bob, "chat");
        assert_eq!([&heard["from"], &heard["kind"], &heard["text"]], ["Ada", kind, text]);
    }
}

#[test]
fn a_bad_line_gets_an_error_and_the_player_stays() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let long = "x".repeat(3000);
    for (command, argument, words) in [
        ("say", &*long, "A line holds 240 characters"),
        ("say", "", "usage: say TEXT"),
        ("whisper", "bob", "usage: whisper PLAYER TEXT"),
        ("mark", &long[..21], "1 to 20 characters"),
        ("visit", "a;b", "A name is 2 to 20"),
        ("use", &long, "no id is longer"),
        ("cast", &long, "no id is longer"),
    ] {
        game.say(ada, &format!("{command} {argument}"));
        let reply = game.expect(ada, command);
        assert!(reply["error"].as_str().is_some_and(|error| error.contains(words)), "{reply}");
    }
    for (line, name) in [("mark Ada's den", "Ada's den"), ("mark \"two words\"", "two words")] {
        game.notice(ada, line);
        assert_eq!(point(&game.view(ada)["marks"][name]), GROVE);
    }
}

#[test]
fn a_slash_command_completes_and_runs() {
    let mut game = Game::new();
    let (ada, _) = (game.join("ada"), game.join("Bob"));
    game.notice(ada, "mark Old oak");
    game.advance(ticks(1));
    for (typed, expected) in [
        ("ba", &["back"][..]),
        ("un", &["unmark ", "unignore ", "unequip "]),
        ("visit b", &["visit Bob"]),
        ("whisper ", &["whisper Bob "]),
        ("whisper Bob B", &[]),
        ("recall old o", &["recall Old oak"]),
        ("equip ", &["equip wolf_pup"]),
        ("travel haven_stone l", &[]),
        ("nonsense x", &[]),
    ] {
        let found: Vec<_> =
            slash::complete(game.world(ada), typed).into_iter().map(|it| it.line).collect();
        assert_eq!(found, expected, "{typed}");
    }

    slash::run(game.world(ada), "bakc");
    let log = &game.world(ada).resource::<MessageLog>().entries;
    assert!(log.back().unwrap().text.ends_with("did you mean back?"));
    slash::run(game.world(ada), "recall old oak");
    assert_eq!(game.expect(ada, "teleport_started")["route"], "recall");
}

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
    game.place(ada, SHRINE);
    slash::run(game.world(ada), "recall old oak");
    assert_eq!(game.expect(ada, "teleport_started")["route"], "recall");
}

#[test]
fn a_reply_goes_to_whoever_whispered_last_by_any_of_its_names() {
    let mut game = Game::new();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| game.join(name));
    game.say(ada, "reply hello?");
    assert_eq!(game.expect(ada, "reply")["error"], "nobody has whispered to you");
    for (friend, line) in [(bob, "reply it's me"), (cy, "r it's me")] {
        slash::run(game.world(friend), "w ada who's there?");
        assert_eq!(game.expect(ada, "chat")["text"], "who's there?");
        game.say(ada, "whisper bob wait");
        game.expect(bob, "chat");
        slash::run(game.world(ada), line);
        let heard = game.expect(friend, "chat");
        assert_eq!([&heard["from"], &heard["kind"], &heard["text"]], ["ada", "whisper", "it's me"]);
    }
    assert_eq!(
        ["r a b", "w bob a b", "mark a b"].map(slash::spoken),
        [Some("a b"), Some("a b"), None]
    );
}

#[test]
fn help_explains_every_command_and_any_one() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let all = slash::complete(game.world(ada), "");
    assert!(all.len() > 30 && all.iter().all(|it| !it.purpose.is_empty()));
    assert_eq!(slash::complete(game.world(ada), "w")[0].line, "whisper ");
    for (line, words) in [
        ("help", "/help COMMAND explains one."),
        ("help withdraw", "/withdraw PLAYER: Take back your offer to a player."),
        ("help /offers", "/offers ON|OFF: Let players make you offers, or stop them."),
        ("help vist", "did you mean visit?"),
    ] {
        slash::run(game.world(ada), line);
        let said = &game.world(ada).resource::<MessageLog>().entries.back().unwrap().text;
        assert!(said.ends_with(words), "{said}");
    }
}

#[test]
fn status_shows_the_offers_both_ways_their_switch_and_the_most_marks() {
    let mut game = Game::with(&["marks.most=7"]);
    let (ada, bob) = (game.join_at("ada", SHRINE), game.join("bob"));
    game.offer(ada, "summon", bob);
    let offer = serde_json::json!([{ "from": "ada", "to": "bob", "kind": "summon", "place": "Dawn Shrine", "gift": null }]);
    assert_eq!([ada, bob].map(|it| game.view(it)["offers"].clone()), [offer.clone(), offer]);
    game.say(ada, "withdraw bob");
    assert_eq!(game.expect(bob, "offer_ended")["reason"], "withdrawn");

    game.say(ada, "offers maybe");
    assert_eq!(game.expect(ada, "offers")["ok"], false);
    game.notice(ada, "offers off");
    let view = game.view(ada);
    assert!(
        view["takes_offers"] == false && view["most_marks"] == 7 && view["offers"][0].is_null()
    );
}

#[test]
fn a_command_that_is_ignored_in_flight_says_so() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.begin(ada, "cast tidewatch");
    slash::run(game.world(ada), "mark here");
    let log = &game.world(ada).resource::<MessageLog>().entries;
    assert_eq!(log.back().unwrap().text, "You can't do that just now.");
}

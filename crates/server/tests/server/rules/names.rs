use serde_json::json;

use super::*;

fn names(game: &mut Game, prefix: &str) -> Vec<String> {
    let reply = game.op(&format!("characters {prefix}"));
    reply["characters"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap().into())
        .collect()
}

#[test]
fn characters_are_listed_by_prefix_online_or_not() {
    let mut game = Game::new();
    let [zoe, ..] = ["Zoë", "Ada", "adam"].map(|name| game.join(name));
    game.log_out(zoe);
    game.advance(seconds(1.0));
    assert_eq!(names(&mut game, ""), ["Ada", "adam", "Zoë"]);
    assert_eq!(names(&mut game, "AD"), ["Ada", "adam"]);
    assert_eq!(names(&mut game, "%"), [""; 0]);
}

#[test]
fn a_rename_in_mid_flight_keeps_the_trip_and_ignore_lists_follow() {
    let mut game = Game::new();
    let [ada, bob, cy] = ["Ada", "Bob", "Cy"].map(|name| game.join(name));
    [bob, cy].into_iter().for_each(|it| _ = game.notice(it, "ignore ada"));
    game.log_out(cy);
    game.op("allow ada");
    game.begin(ada, "cast elderwood");

    game.op("rename ada Bea");

    assert!(game.told(ada).contains("renaming your character to Bea"));
    for _ in 0..2 {
        let status = game.op("status bea");
        assert!(point(&status["position"]).distance(arrival_of("elderwood")) < 0.1);
        assert_eq!(
            (&status["items"]["law_rune"], &status["formerly"]),
            (&json!(19), &json!(["Ada"]))
        );
        for name in ["bob", "cy"] {
            assert_eq!(game.op(&format!("status {name}"))["ignored"], json!(["bea"]));
        }
        assert_eq!(game.op("allowed")["allowed"], json!(["Bea"]));
        assert_eq!(game.op_error("kick ada"), "there is no character ada; it has been renamed Bea");
        game.crash();
    }
    game.connect(ada, None);
    assert_eq!(game.expect(ada, "joined")["name"], "Bea");
    let stranger = game.client_with("Ada", "another machine", CONTENT.clone());
    assert!(game.turned_away(stranger, None).contains("another key"));
}

#[test]
fn a_login_during_a_rename_makes_no_second_character() {
    for delay in 0..6 {
        let mut game = Game::new();
        let ada = game.join("Ada");
        game.log_out(ada);
        game.advance(seconds(1.0));
        let thief = game.client("Bea");
        game.connect(ada, None);
        game.connect(thief, None);
        game.advance(STEP * delay);
        let renamed = game.operate("rename ada Bea")["ok"] == true;
        game.advance(seconds(1.0));
        assert_eq!(names(&mut game, ""), if renamed { &["Bea"][..] } else { &["Ada", "Bea"] });
    }
}

#[test]
fn a_new_name_must_be_free_and_a_refusal_disturbs_nobody() {
    let mut game = Game::new();
    let [ada, _] = ["Ada", "Bob"].map(|name| game.join(name));
    game.op("rename bob Rob");
    for (new, words) in [
        ("rob", "another character"),
        ("R0b", "looks like it"),
        ("Bob", "another character"),
        ("-x", "cannot begin with -"),
        ("Ada", "name already"),
        ("'a b'", "2 to 20"),
    ] {
        let error = game.op_error(&format!("rename ada {new}"));
        assert!(error.contains(words), "{new}: {error}");
    }
    game.disk.set_full(true);
    game.op("give ada law_rune 1");
    assert!(game.op_error("rename ada Bea").contains("disk is full"));
    assert!(!game.events(ada).contains(&"disconnected"));

    game.disk.set_full(false);
    game.op("rename ada ADA");
    game.op("rename rob Bob");
    assert_eq!(names(&mut game, ""), ["ADA", "Bob"]);
    assert_eq!(game.op("status bob")["formerly"], json!(["Rob"]));
}

#[test]
fn only_an_offline_character_is_deleted_and_all_its_names_are_then_free() {
    let mut game = Game::new();
    let ada = game.join("Ada");
    game.op("give ada sun_sigil 1");
    assert!(game.op_error("delete ada").contains("is in the world"));
    game.op("rename ada Bea");
    game.told(ada);

    game.op("delete bea");

    assert_eq!(game.op_error("delete bea"), "there is no character bea");
    for name in ["Ada", "Bea"] {
        let newcomer = game.client_with(name, "another machine", CONTENT.clone());
        game.rejoin(newcomer);
        assert_eq!(game.count(newcomer, "sun_sigil"), 0);
    }
    game.restart();
    assert_eq!(names(&mut game, ""), ["Ada", "Bea"]);
}

#[test]
fn a_former_name_stays_safe_from_look_alikes_until_its_character_is_deleted() {
    let mut game = Game::new();
    let [alice, _] = ["Alice", "Bob"].map(|name| game.join(name));
    game.op("rename alice Carol");
    game.told(alice);
    let impostor = game.client("AIice");

    for _ in 0..2 {
        assert!(game.turned_away(impostor, None).contains("too much like"));
        assert!(game.op_error("rename bob AIice").contains("looks like it"));
        game.restart();
    }
    game.op("rename carol AIice");

    game.op("delete AIice");
    game.rejoin(impostor);
}

use super::*;

#[test]
fn an_operator_at_one_world_moderates_the_whole_realm() {
    let mut game = two_worlds(&[]);
    let [ada, bob] =
        [("west", "Ada"), ("east", "bob")].map(|(world, name)| game.at(world).join(name));
    let players = game.op("players");
    assert_eq!(
        format!("{} {}", players["players"], players["worlds"]),
        r#"["Ada","bob"] {"east":["bob"],"west":["Ada"]}"#
    );
    let status = game.op("status ada");
    assert_eq!((&status["world"], &status["online"]), (&"west".into(), &true.into()));

    assert_eq!(game.op("announce Back in \"five\".")["heard"], 2);
    for player in [ada, bob] {
        assert_eq!(game.expect(player, "chat")["text"], "Back in \"five\".");
    }
    game.op("mute ada 1m");
    assert!(game.notice(ada, "say hello").contains("muted"));
    game.op("kick ada");
    assert!(words(game.expect(ada, "disconnected")).contains("kicked"));

    game.at("west").rejoin(ada);
    game.at("east").op("ban ada");
    assert!(words(game.expect(ada, "disconnected")).contains("banned"));
    game.advance(seconds(0.5));
    game.connect(ada, None);
    assert!(words(game.expect(ada, "disconnected")).contains("banned"));
    game.op("unban ada");

    game.at("west").rejoin(ada);
    let code = game.at("east").op("reset-key ada")["code"].as_str().unwrap().to_owned();
    game.expect(ada, "disconnected");
    let new_machine = game.client_with("ada", "new", REALM_CONTENT.clone());
    game.connect(new_machine, Some(&code));
    game.expect(new_machine, "joined");
    game.travel(new_machine, "world west");
    assert_eq!(game.world_of(new_machine), Some("west"));
}

#[test]
fn an_offline_edit_claims_saves_and_releases_and_a_look_claims_nothing() {
    let mut game = two_worlds(&[]);
    let ada = game.join("ada");
    game.log_out(ada);
    game.advance(seconds(0.5));
    let version = game.database().saved("ada").version;
    assert!(game.at("west").op("status ada")["world"].is_null());
    assert!(words(game.operate("give nobody law_rune 1")).contains("no character nobody"));
    game.advance(seconds(0.5));
    assert_eq!(game.database().saved("ada").version, version);
    assert_eq!(game.database().characters.len(), 1);

    game.op("give ada sun_sigil 4");
    game.advance(3 * STEP);
    let saved = game.database().saved("ada").clone();
    assert_eq!((saved.owner, saved.record.unwrap().sheet.count("sun_sigil")), (None, 4));
}

#[test]
fn an_edit_follows_a_character_that_is_crossing() {
    for (console, steps) in
        ["east", "west"].into_iter().flat_map(|it| (0..5).map(move |steps| (it, steps)))
    {
        let mut game = two_worlds(&["spell.flight=400ms"]);
        let ada = join(&mut game, "east", "ada");
        set_out(&mut game, ada);
        game.advance(STEP * steps);
        game.at(console).op("give ada sun_sigil 1");
        assert_in(&mut game, ada, "west", TIDEWATCH);
        assert_eq!(game.count(ada, "sun_sigil"), 1);
    }
}

#[test]
fn a_command_that_a_world_does_not_answer_fails_names_it_and_is_not_done_later() {
    let mut game = two_worlds(&[]);
    let ada = game.at("west").join("ada");
    game.host("west").is_paused = true;
    assert!(
        game.at("east").op("players")["warning"].as_str().unwrap().contains("west did not answer")
    );
    assert!(words(game.operate("give ada sun_sigil 1")).contains("the world west did not answer"));
    game.host("west").is_paused = false;
    game.advance(seconds(1.0));
    assert_eq!(game.count(ada, "sun_sigil"), 0);
}

#[test]
fn two_consoles_may_ask_each_other_at_once() {
    let mut game = two_worlds(&[]);
    [("east", "ada"), ("west", "bob")]
        .into_iter()
        .for_each(|(world, name)| _ = game.at(world).join(name));
    let replies = [("east", "bob"), ("west", "ada")]
        .map(|(at, name)| game.at(at).submit(&format!("status {name}")));
    game.advance(seconds(0.6));
    assert!(replies.iter().all(|reply| reply.try_recv().is_ok_and(|reply| reply.ok)));
}

#[test]
fn a_rename_a_ban_and_the_allow_list_hold_in_every_world() {
    let mut game = two_worlds(&["allow_list=true", "greeting=Hello"]);
    let [ada, bob] = [("west", "Ada"), ("east", "Bob")].map(|(world, name)| {
        let allowed = game.at("east").op(&format!("allow {name}"));
        game.advance(seconds(1.0));
        let player = game.at(world).client(name);
        game.connect(player, allowed["code"].as_str());
        game.expect(player, "joined");
        game.forget_events(player);
        player
    });
    game.notice(bob, "ignore ada");

    game.at("east").op("rename ada Bea");
    assert!(game.told(ada).contains("Bea"));
    game.advance(seconds(1.0));
    assert_eq!(game.view(bob)["ignored"], serde_json::json!(["bea"]));
    game.at("east").rejoin(ada);
    game.forget_events(ada);
    game.say(ada, "world west");
    game.until("the crossing", |game| game.events(ada).contains(&"released"));
    assert!(!game.events(ada).contains(&"notice"), "a crossing is no login to greet");
    assert_eq!(game.op("status bea")["world"], "west");
    assert!(game.op_error("delete bea").contains("is in the world"));
    assert!(game.at("west").op_error("rename bea B0b").contains("looks like"));
    game.told(ada);

    game.at("east").op("ban bea --for 10s --reason shouting");
    assert!(game.at("west").turned_away(ada, None).contains("s. Reason: shouting"));
    game.advance(seconds(10.0));
    game.rejoin(ada);
    game.at("east").op("disallow bea");
    assert!(game.told(ada).contains("not on it"));
}

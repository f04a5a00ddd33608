//! Roles, reports and a griefer, on a lone server and across a realm.

use bevy::prelude::*;
use farstep_client::game::{console::slash, play::bulletin::Bulletin};
use farstep_server::game::net::peer::Peer;
use farstep_shared::game::stop::Stop;
use serde_json::{Value, json};

use crate::harness::*;

/// Mod is a moderator and Boss an admin. In the realm Bo plays in another world than they do.
fn teams() -> [(Game, [Player; 3]); 2] {
    [Game::new(), Game::realm(&["east", "west"], &[], 1)].map(|mut game| {
        let [moderator, admin] = ["Mod", "Boss"].map(|name| game.join(name));
        game.op("role mod moderator");
        game.op("role boss admin");
        let bo = game.join("Bo");
        if game.servers().count() > 1 {
            game.travel(bo, "world west");
        }
        (game, [moderator, admin, bo])
    })
}

fn op(game: &mut Game, player: Player, command: &str) -> Value {
    game.advance(seconds(0.6));
    game.say(player, &format!("op {command}"));
    game.expect(player, "op")
}

#[track_caller]
fn refusal(game: &mut Game, player: Player, command: &str) -> String {
    let reply = op(game, player, command);
    reply["error"].as_str().unwrap_or_else(|| panic!("{command}: {reply}")).into()
}

fn join_from(game: &mut Game, name: &str, address: &str) -> Player {
    let player = game.client(name);
    let connection = game.connect(player, None);
    game.server().entity_mut(connection).insert(Peer::Remote(address.parse().unwrap()));
    game.expect(player, "joined");
    game.settle(player);
    player
}

#[test]
fn a_command_above_ones_role_names_the_cause_and_changes_nothing() {
    for (mut game, [moderator, admin, bo]) in teams() {
        for (player, command, cause) in [
            (bo, "who", "takes the role moderator, and you have none"),
            (bo, "role bo admin", "you have none"),
            (moderator, "give bo law_rune 5", "takes the role admin, and you have moderator"),
            (moderator, "'give' bo law_rune 5", "takes the role admin"),
            (moderator, "stop", "takes the role admin"),
            (moderator, "role bo moderator", "takes the role admin"),
            (moderator, "kick BOSS", "Boss has the role admin"),
            (moderator, "place boss 0 0", "equal or higher"),
            (moderator, "ban mod", "their own role or sanctions"),
            (admin, "role boss none", "their own role"),
            (admin, "backup stolen.db", "name a file"),
            (admin, "rollback bo old.db", "name a file"),
        ] {
            let error = refusal(&mut game, player, command);
            assert!(error.to_lowercase().contains(&cause.to_lowercase()), "{command}: {error}");
        }
        assert_eq!(game.count(bo, "law_rune"), 20);
        assert_eq!(game.op("players")["players"], json!(["Bo", "Boss", "Mod"]));
        let roles =
            json!([{ "name": "Boss", "role": "admin" }, { "name": "Mod", "role": "moderator" }]);
        assert_eq!(game.op("roles")["roles"], roles);

        assert_eq!(op(&mut game, admin, "give bo law_rune 5")["ok"], true);
        assert_eq!(game.count(bo, "law_rune"), 25);
        assert_eq!(op(&mut game, admin, "role mod none")["ok"], true);
        assert!(refusal(&mut game, moderator, "who").contains("you have none"));
    }
}

#[test]
fn a_moderator_tells_mutes_and_kicks_with_reasons_and_the_record_says_who() {
    for (mut game, [moderator, _, bo]) in teams() {
        slash::run(game.world(moderator), "tell bo Mind <b>your</b> words");
        let chat = game.expect(bo, "chat");
        assert_eq!(
            [&chat["kind"], &chat["from"], &chat["text"]],
            ["tell", "Mod", "Mind <b>your</b> words"]
        );

        assert_eq!(op(&mut game, moderator, "mute bo 10m --reason spam in town")["ok"], true);
        game.advance(seconds(0.5));
        assert!(game.notice(bo, "say hello").ends_with("Reason: spam in town"));
        slash::run(game.world(moderator), "kick Bo --reason once more");
        assert_eq!(game.told(bo), "You were kicked from the server. Reason: once more");

        let history = op(&mut game, moderator, "history bo");
        let sanctions =
            history["entries"].as_array().unwrap().iter().filter(|it| it["kind"] == "sanction");
        let sanctions: Vec<_> = sanctions.map(|it| [&it["by"], &it["change"]["command"]]).collect();
        assert_eq!(
            sanctions,
            [["Mod", "mute bo 10m --reason spam in town"], ["Mod", "kick Bo --reason once more"]]
        );

        slash::run(game.world(moderator), "history bo");
        game.until("the bulletin", |game| game.world(moderator).contains_resource::<Bulletin>());
        assert!(game.world(moderator).resource::<Bulletin>().text.contains("once more, by Mod"));
    }
}

#[test]
fn in_chat_a_players_command_wins_over_the_servers_of_the_same_name() {
    let mut game = Game::new();
    let admin = game.join("Boss");
    game.op("role boss admin");
    slash::run(game.world(admin), "stop");
    game.advance(seconds(1.0));
    assert!(!game.server().resource::<Stop>().is_requested());
    slash::run(game.world(admin), "op stop --in 1h");
    game.advance(seconds(1.0));
    game.op("cancel-stop");
}

#[test]
fn a_report_reaches_the_moderators_and_waits_for_those_who_are_away() {
    for (mut game, [moderator, admin, bo]) in teams() {
        game.log_out(admin);
        game.forget_events(moderator);
        assert_eq!(game.notice(bo, "report nobody hm"), "There is no player called nobody.");
        assert_eq!(
            game.notice(bo, "report boss took my runes"),
            "Your report about Boss has reached the moderators."
        );
        assert_eq!(
            game.expect(moderator, "notice")["message"],
            "[Report] Bo about Boss: took my runes"
        );
        game.log_out(moderator);
        game.advance(seconds(3.0));
        game.connect(moderator, None);
        game.until("word of the report", |game| {
            let lines = game.forget_events(moderator);
            lines
                .iter()
                .any(|it| it["message"] == "One report is waiting. Type /reports to read it.")
        });
        game.settle(moderator);

        let report = op(&mut game, moderator, "reports")["reports"][0].take();
        assert_eq!(
            [&report["from"], &report["about"], &report["text"]],
            ["Bo", "Boss", "took my runes"]
        );
        let close = format!("close-report {}", report["number"]);
        assert!(refusal(&mut game, moderator, &close).contains("equal or higher"));
        game.op(&close);
        assert_eq!(game.op("reports")["reports"], json!([]));
        assert!(game.op_error(&close).contains("no open report"));

        for number in 0..5 {
            assert!(
                game.notice(bo, &format!("report mod number {number}")).contains("has reached")
            );
        }
        assert!(game.notice(bo, "report mod one more").contains("5 reports open already"));
        assert_eq!(op(&mut game, moderator, "reports")["reports"], json!([]));
    }
}

#[test]
fn a_role_outlasts_a_restart_follows_a_rename_and_is_not_inherited_by_a_name() {
    let mut game = Game::new();
    let moderator = game.join("Mod");
    game.op("role mod moderator");
    game.log_out(moderator);
    game.op("rename mod Warden");
    game.restart();
    assert_eq!(game.op("status warden")["role"], "moderator");
    game.op("delete warden");
    game.join("Warden");
    assert_eq!(
        (&game.op("status warden")["role"], &game.op("roles")["roles"]),
        (&Value::Null, &json!([]))
    );
    assert!(game.op_error("role nobody admin").contains("no character nobody"));
}

#[test]
fn who_lists_everyone_and_a_player_gets_only_the_names() {
    for (mut game, [_, _, bo]) in teams() {
        game.place_in(bo, "inn", Vec2::new(17.0, 30.0));
        let (who, world) =
            (game.op("who")["players"][0].take(), game.op("status bo")["world"].take());
        assert_eq!(
            (&who["name"], &who["space"], &who["world"]),
            (&json!("Bo"), &json!("inn"), &world)
        );
        assert!(point(&who["position"]).distance(game.place_of(bo)) < 0.05);
        assert!(who["place"].as_str().is_some_and(|it| !it.is_empty()));
        game.say(bo, "who");
        assert_eq!(game.expect(bo, "who")["players"], json!(["Bo", "Boss", "Mod"]));
    }
}

#[test]
fn a_griefer_is_known_by_address_and_banned_by_it() {
    for mut game in [
        Game::with(&["web.proxies=10.0.0.0/8"]),
        Game::realm(&["east"], &["web.proxies=10.0.0.0/8"], 1),
    ] {
        let first = join_from(&mut game, "Grief", "[::ffff:203.0.113.7]:1");
        game.log_out(first);
        game.advance(seconds(5.0));
        let second = join_from(&mut game, "Grief2", "203.0.113.7:2");
        let moderator = join_from(&mut game, "Mod", "198.51.100.1:1");
        game.op("role mod moderator");
        for (name, address) in [("Local", "127.0.0.1:1"), ("Proxied", "10.1.2.3:1")] {
            join_from(&mut game, name, address);
            assert!(game.op_error(&format!("ban-address {name}")).contains("loopback or a proxy"));
        }
        let status = op(&mut game, moderator, "status grief2");
        assert_eq!(
            (&status["last_address"], &status["same_address"]),
            (&json!("203.0.113.7"), &json!(["Grief"]))
        );

        for range in ["0.0.0.0/0", "198.51.0.0/23", "::/1", "127.0.0.1", "::1", "10.9.9.9"] {
            assert!(
                refusal(&mut game, moderator, &format!("ban-address {range}"))
                    .contains("no more than a /24")
            );
        }
        assert!(
            refusal(&mut game, moderator, "ban-address 198.51.100.0/24")
                .contains("equal or higher")
        );
        game.op("role local admin");
        let error = refusal(&mut game, moderator, "ban-address local");
        assert!(error.contains("equal or higher") && !error.contains("127."), "{error}");
        assert_eq!(
            op(&mut game, moderator, "ban-address grief --for 1d")["address"],
            "203.0.113.7/32"
        );
        assert!(game.told(second).starts_with("Your address is banned"));

        assert!(game.op_error("ban Grief3").contains("--reserve"));
        game.op("ban Grief3 --reserve");
        let third = game.client("Grief3");
        assert!(game.turned_away(third, None).contains("banned"));
    }
}

#[test]
fn closed_registration_keeps_out_only_new_names_that_have_no_code() {
    for (settings, command) in
        [(&["new_characters=false"][..], "roles"), (&[], "registration closed")]
    {
        let mut game = Game::with(settings);
        let code = game.op("allow Ada")["code"].as_str().unwrap().to_owned();
        game.op(command);
        let [ada, bob] = ["Ada", "Bob"].map(|name| game.client(name));
        game.connect(ada, Some(&code));
        game.expect(ada, "joined");
        game.restart();
        assert!(game.turned_away(bob, None).contains("takes no new characters"));
        game.rejoin(ada);
        assert_eq!(game.op("registration open")["warning"].is_null(), settings.is_empty());
    }
}

#[test]
fn players_are_counted_down_to_a_stop_or_a_drain() {
    let mut game = Game::new();
    let ada = game.join("Ada");
    game.forget_events(ada);
    assert!(game.op_error("stop --in soon").contains("soon"));
    game.op("stop --in 12s");
    for left in ["12s", "10s", "5s"] {
        assert_eq!(
            game.expect(ada, "notice")["message"],
            format!("The server stops in {left}. Your character will be saved.")
        );
        assert!(!game.server().resource::<Stop>().is_requested());
    }
    game.advance(seconds(5.0));
    assert!(game.server().resource::<Stop>().is_requested());

    let mut game = Game::realm(&["east", "west"], &[], 1);
    let ada = game.join("Ada");
    game.op("drain --in 6s");
    game.op("cancel-stop");
    game.advance(seconds(20.0));
    game.op("drain --in 6s");
    game.advance(seconds(5.0));
    assert_eq!(game.world_of(ada), Some("east"));
    game.until("the drain", |game| game.world_of(ada) == Some("west"));
}

//! A character's history and its rollback, on a lone server and across a realm.

use std::{collections::BTreeMap, fs, sync::atomic::Ordering};

use bevy::prelude::*;
use farstep_shared::game::STEP;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

const BRISK: &[&str] = &["home.cast=1s", "home.cooldown=0s", "world.cast=1s", "world.cooldown=0s"];

fn games() -> [Game; 2] {
    [Game::with(BRISK), Game::realm(&["east", "west"], BRISK, 1)]
}

fn entries(game: &mut Game, arguments: &str) -> Vec<Value> {
    game.op(&format!("history {arguments}"))["entries"].as_array().unwrap().clone()
}

fn kinds(entries: &[Value]) -> Vec<&str> {
    entries.iter().map(|it| it["kind"].as_str().unwrap()).collect()
}

/// Each balance follows from the one before, every change has a cause, and the last are what the character has.
#[track_caller]
fn assert_adds_up(game: &mut Game, name: &str) {
    let (mut held, entries) = (BTreeMap::new(), entries(game, name));
    for entry in &entries {
        assert_ne!(entry["kind"], "other", "{entries:#?}");
        for (item, change) in entry["change"]["items"].as_object().into_iter().flatten() {
            let count: &mut i64 = held.entry(item).or_default();
            *count += change["delta"].as_i64().unwrap();
            assert_eq!(change["balance"], *count, "{entries:#?}");
        }
    }
    held.retain(|_, count| *count != 0);
    assert_eq!(game.op(&format!("status {name}"))["items"], json!(held));
}

#[test]
fn it_tells_where_the_runes_went() {
    for mut game in games() {
        let (ada, bob) = (game.join("Ada"), game.join("Bob"));
        game.say(ada, "hand bob law_rune 5");
        game.expect(bob, "offer");
        game.say(bob, "accept ada");
        game.until("the gift", |game| game.count(bob, "law_rune") == 25);
        game.travel(ada, "cast tidewatch");
        game.op("take ada law_rune 4");
        game.op("kill ada");
        game.advance(seconds(8.0));
        game.log_out(ada);
        game.advance(seconds(5.0));

        let all = entries(&mut game, "ada");
        let runes = all.iter().filter(|it| !it["change"]["items"]["law_rune"].is_null());
        let runes: Vec<_> = runes
            .map(|it| json!([it["kind"], it["by"], it["change"]["items"]["law_rune"]["balance"]]))
            .collect();
        let expected = json!([
            ["created", "Ada", 20],
            ["gift", "Ada", 15],
            ["payment", "Ada", 14],
            ["command", "(operator)", 10]
        ]);
        assert_eq!(json!(runes), expected);
        for kind in ["login", "trip", "death"] {
            assert!(kinds(&all).contains(&kind), "{all:#?}");
        }
        let last_trip = all.iter().rfind(|it| it["kind"] == "trip").unwrap();
        assert_eq!(last_trip["change"]["space"], "island");
        assert_eq!(entries(&mut game, "bob").last().unwrap()["change"]["from"], "Ada");
        assert!(game.op_error("history ada --since nine").contains("nine"));
    }
}

#[test]
fn it_agrees_with_the_save_whenever_a_server_crashes_or_a_disk_fills() {
    for (seed, mut game) in (0..2).flat_map(|seed| games().map(|game| (seed, game))) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let is_realm = game.servers().count() > 1;
        let mut players = [game.join("Ada"), game.join("Bob")];
        for _ in 0..12 {
            rng.shuffle(&mut players);
            let [one, other] = players;
            let [name, others] = players.map(|it| game.name(it).to_string());
            match rng.usize(..5) {
                0 => game.say(one, "cast tidewatch"),
                1 => game.say(one, "gate tidewatch"),
                2 => game.say(one, ["world east", "world west"][rng.usize(..2)]),
                3 => _ = game.operate(&format!("give {name} law_rune 3")),
                _ => {
                    players.iter().for_each(|&it| game.place(it, SHRINE));
                    game.say(one, &format!("hand {others} law_rune 2"));
                    game.advance(seconds(0.5));
                    game.say(other, &format!("accept {name}"));
                }
            }
            game.disk.set_full(rng.usize(..4) == 0);
            game.advance(STEP * rng.u32(..[8, 120][seed as usize % 2]));
            if is_realm {
                let world = ["east", "west"][rng.usize(..2)];
                game.kill_world(world, false);
                game.start_world(world);
            } else {
                game.crash();
            }
            game.disk.set_full(false);
            players.iter().for_each(|&it| game.log_out(it));
            game.advance(seconds(15.0));
            players.iter().for_each(|&it| game.rejoin(it));
        }
        ["ada", "bob"].iter().for_each(|name| assert_adds_up(&mut game, name));
    }
}

#[test]
fn loot_is_put_down_to_its_cause() {
    let mut game = Game::new();
    let ada = game.join_at("Ada", WISPS);
    (0..4).for_each(|_| hunt(&mut game, ada));
    assert!(kinds(&entries(&mut game, "ada")).contains(&"loot"));
    assert_adds_up(&mut game, "ada");
}

#[test]
fn it_follows_a_rename_expires_and_goes_with_its_character() {
    for mut game in games() {
        let (ada, bob) = (game.join("Ada"), game.join("Bob"));
        game.say(ada, "hand bob law_rune 5");
        game.expect(bob, "offer");
        game.say(bob, "accept ada");
        game.advance(seconds(2.0));
        game.op("rename ada Eve");
        assert_adds_up(&mut game, "eve");
        assert_eq!(
            entries(&mut game, "eve").last().unwrap()["change"]["command"],
            "rename ada Eve"
        );
        game.op("delete eve");
        assert_eq!(entries(&mut game, "bob").last().unwrap()["change"]["from"], "(deleted)");
        game.join("Eve");
        assert_eq!(kinds(&entries(&mut game, "eve"))[..2], ["created", "login"]);
        assert!(!kinds(&entries(&mut game, "eve")).contains(&"gift"));
    }
    let mut game = Game::with(&["history.keep=1h"]);
    game.join("Ada");
    game.advance(seconds(2.0));
    game.clock.fetch_add(3_600_000, Ordering::Relaxed);
    game.op("give ada law_rune 1");
    assert_eq!(kinds(&entries(&mut game, "ada")), ["command"]);
    game.clock.fetch_add(60_000, Ordering::Relaxed);
    game.op("mute ada");
    assert_eq!(kinds(&entries(&mut game, "ada --since 30s")), ["sanction"]);
    assert_eq!(kinds(&entries(&mut game, "ada --until 30s")), ["command"]);
}

#[test]
fn a_rollback_restores_one_character_and_leaves_its_sanctions_and_everyone_else() {
    for mut game in games() {
        let folder = TempDir::new().unwrap();
        let file = |name: &str| folder.path().join(name).display().to_string();
        let (ada, bob) = (game.join_at("Ada", SHRINE), game.join("Bob"));
        game.op(&format!("backup {}", file("nine.db")));
        if game.servers().count() > 1 {
            game.travel(ada, "world west");
        }
        game.travel(ada, "cast tidewatch");
        game.join("Cy");
        for command in ["take ada law_rune 19", "give bob law_rune 1", "mute ada 1h"] {
            game.op(command);
        }

        let whole = fs::read(file("nine.db")).unwrap();
        fs::write(file("cut.db"), &whole[..whole.len() / 2]).unwrap();
        fs::write(
            file("text.db"),
            "not a database, though long enough for one's header ".repeat(20),
        )
        .unwrap();
        for (number, page) in (0..whole.len()).step_by(4096).enumerate().skip(1) {
            let (mut bytes, damaged) = (whole.clone(), file(&format!("{number}.db")));
            bytes[page..][..4096].fill(0xAA);
            fs::write(&damaged, bytes).unwrap();
            assert!(game.op_error(&format!("rollback ada {damaged}")).contains("it is damaged"));
        }
        for (name, backup, cause) in [
            ("ada", "cut.db", "it is damaged"),
            ("ada", "text.db", "it is damaged"),
            ("ada", "none.db", "none.db"),
            ("cy", "nine.db", "has no character cy"),
        ] {
            let error = game.op_error(&format!("rollback {name} {}", file(backup)));
            assert!(error.contains(cause), "{error}");
        }
        assert_eq!(game.count(ada, "law_rune"), 0);

        game.op(&format!("rollback ada {}", file("nine.db")));
        game.settle(ada);
        game.assert_at(ada, SHRINE);
        assert_eq!([ada, bob].map(|it| game.count(it, "law_rune")), [20, 21]);
        assert_eq!(game.op("status ada")["muted"], true);
        let entry =
            entries(&mut game, "ada").into_iter().find(|it| it["kind"] == "rollback").unwrap();
        assert_eq!(entry["change"]["items"]["law_rune"], json!({ "delta": 20, "balance": 20 }));
        assert_adds_up(&mut game, "ada");

        game.log_out(bob);
        game.advance(seconds(15.0));
        game.op(&format!("rollback bob {}", file("nine.db")));
        game.advance(seconds(15.0));
        game.rejoin(bob);
        assert_eq!(game.count(bob, "law_rune"), 20);
    }
}

use std::fs;

use farstep_shared::game::content::Source;
use serde_json::json;
use tempfile::TempDir;

use super::*;

/// A game, and a way to give one of its files a new id, with or without saying so.
fn renamable() -> (Game, impl Fn(&str, &str, &str, bool)) {
    let folder = TempDir::new().unwrap();
    Source::BuiltIn.files().unwrap().export(folder.path()).unwrap();
    let game = Game::start(&[], Source::Folder(folder.path().into()), 1);
    (game, move |kind: &str, old: &str, new: &str, says_so: bool| {
        let [from, to] = [old, new].map(|id| folder.path().join(format!("{kind}/{id}.toml")));
        let heading = if says_so { format!("formerly = ['{old}']\n") } else { String::new() };
        fs::write(to, heading + &fs::read_to_string(&from).unwrap()).unwrap();
        fs::remove_file(from).unwrap();
    })
}

#[test]
fn saves_follow_every_kind_of_id_online_or_not() {
    let (mut game, rename) = renamable();
    let [ada, bob] = ["Ada", "Bob"].map(|name| game.join_at(name, arrival_of("tidewatch")));
    for (player, name) in [(ada, "ada"), (bob, "bob")] {
        game.op(&format!("give {name} fur_cloak 1"));
        game.op(&format!("quest {name} keepers_errand"));
        game.say(player, "equip fur_cloak");
        game.notice(player, "bind");
        game.place(player, arrival_of("lark_stone"));
    }
    game.advance(seconds(1.0));
    game.log_out(bob);
    rename("items", "fur_cloak", "parka", true);
    rename("items", "law_rune", "order_rune", true);
    rename("skills", "magic", "sorcery", true);
    rename("quests", "keepers_errand", "embers", true);
    rename("hearths", "tidewatch", "harbour", true);
    rename("destinations", "lark_stone", "lark_rock", true);

    assert_eq!(game.op("reload")["unknown"], json!([]));

    for name in ["ada", "bob"] {
        let status = game.op(&format!("status {name}"));
        assert_eq!(
            (&status["items"]["order_rune"], &status["items"]["law_rune"]),
            (&json!(20), &json!(null))
        );
        assert_eq!((&status["equipped"], &status["home"]), (&json!(["parka"]), &json!("harbour")));
        assert_eq!(
            (&status["skills"], &status["quests"]),
            (&json!({ "sorcery": 31 }), &json!({ "embers": "done" }))
        );
        assert!(status["discovered"].as_array().unwrap().contains(&json!("lark_rock")));
    }
    // The rules that name a rune and a skill have followed too.
    let before = game.get::<Sheet>(ada).skills["sorcery"];
    game.travel(ada, "cast elderwood");
    game.travel(ada, "back");
    assert_eq!(game.count(ada, "order_rune"), 18);
    assert!(game.get::<Sheet>(ada).skills["sorcery"] > before);
}

#[test]
fn what_the_content_forgets_is_reported_and_kept_until_it_is_known_again() {
    let (mut game, rename) = renamable();
    let [ada, bob] = ["Ada", "Bob"].map(|name| game.join_at(name, arrival_of("tidewatch")));
    [ada, bob].into_iter().for_each(|it| _ = game.notice(it, "bind"));
    game.log_out(bob);
    game.advance(seconds(1.0));

    rename("hearths", "tidewatch", "harbour", false);
    let unknown = json!([{ "kind": "hearth", "id": "tidewatch", "characters": 2 }]);
    assert_eq!(game.op("reload")["unknown"], unknown);
    game.rejoin(bob);
    game.advance(seconds(1.0));

    rename("hearths", "harbour", "tidewatch", false);
    rename("hearths", "tidewatch", "harbour", true);
    assert_eq!(game.op("reload")["unknown"], json!([]));
    assert_eq!(game.op("status bob")["home"], "harbour");
}

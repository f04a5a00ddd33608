//! Worlds whose content gives the same things different ids, as in the middle of a rolling update.

use std::fs;

use farstep_shared::game::content::{Content, Source};

use super::*;

/// The island, with each of these things under a new id.
fn renamed(things: &[(&str, &str, &str)]) -> Content {
    let folder = tempfile::tempdir().unwrap();
    Source::BuiltIn.files().unwrap().export(folder.path()).unwrap();
    for (kind, old, new) in things {
        let [from, to] = [old, new].map(|id| folder.path().join(format!("{kind}/{id}.toml")));
        let text = fs::read_to_string(&from).unwrap();
        fs::write(to, format!("formerly = ['{old}']\n{text}")).unwrap();
        fs::remove_file(from).unwrap();
    }
    Source::Folder(folder.path().into()).load().unwrap()
}

fn with_content(game: &mut Game, world: &str, content: Content) {
    game.host(world).content = content;
    game.start_world(world);
    game.advance(seconds(1.0));
}

#[test]
fn every_kind_of_thing_that_one_world_has_renamed_comes_back_whole_to_the_other() {
    let mut game = two_worlds(&["world.cooldown=0s"]);
    let content = renamed(&[
        ("items", "law_rune", "order_rune"),
        ("items", "fur_cloak", "parka"),
        ("skills", "magic", "sorcery"),
        ("quests", "keepers_errand", "embers"),
        ("hearths", "elderwood", "old_wood"),
        ("destinations", "lark_stone", "lark_rock"),
    ]);
    with_content(&mut game, "west", content);
    let ada = game.join_at("ada", ELDERWOOD);
    game.op("give ada fur_cloak 1");
    game.op("quest ada keepers_errand");
    game.say(ada, "equip fur_cloak");
    game.notice(ada, "bind");
    game.place(ada, arrival_of("lark_stone"));
    game.advance(seconds(1.0));
    let before = game.get::<Sheet>(ada);

    game.travel(ada, "world west");
    assert_eq!([game.count(ada, "order_rune"), game.count(ada, "law_rune")], [20, 0]);
    game.travel(ada, "world east");
    assert_eq!(game.get::<Sheet>(ada), before);
    game.travel(ada, "cast elderwood");
    assert_eq!(game.count(ada, "law_rune"), 19);
}

#[test]
fn what_was_first_had_under_a_new_id_works_under_the_old_one_and_under_another_new_one() {
    let mut game = Game::realm(&["east", "north", "west"], &[], 1);
    with_content(&mut game, "west", renamed(&[("items", "law_rune", "order_rune")]));
    with_content(&mut game, "north", renamed(&[("items", "law_rune", "rule_rune")]));
    for (name, world, rune) in [("ada", "east", "law_rune"), ("bob", "north", "rule_rune")] {
        let player = game.at("west").join(name);
        game.log_out(player);
        game.advance(seconds(1.0));
        assert_eq!(game.at(world).op(&format!("status {name}"))["items"][rune], 20);
        game.rejoin(player);
        game.travel(player, "cast elderwood");
        assert_eq!([game.count(player, rune), game.count(player, "order_rune")], [19, 0]);
    }
}

#[test]
fn a_reload_that_takes_a_rename_back_strands_nothing() {
    let folder = tempfile::tempdir().unwrap();
    Source::BuiltIn.files().unwrap().export(folder.path()).unwrap();
    let [old, new] =
        ["law_rune", "order_rune"].map(|id| folder.path().join(format!("items/{id}.toml")));
    let text = fs::read_to_string(&old).unwrap();
    let mut game = Game::start(&[], Source::Folder(folder.path().into()), 1);
    let [_, bob] = ["ada", "bob"].map(|name| game.join(name));

    fs::write(&new, format!("formerly = ['law_rune']\n{text}")).unwrap();
    fs::remove_file(&old).unwrap();
    game.op("reload");
    game.advance(seconds(1.0));
    game.log_out(bob);
    fs::write(old, text).unwrap();
    fs::remove_file(new).unwrap();
    assert_eq!(game.op("reload")["unknown"], serde_json::json!([]));
    for name in ["ada", "bob"] {
        assert_eq!(game.op(&format!("status {name}"))["items"]["law_rune"], 20);
    }
}

#[test]
fn what_a_player_types_follows_a_former_id() {
    let mut game = two_worlds(&[]);
    let content = renamed(&[
        ("items", "fur_cloak", "parka"),
        ("quests", "keepers_errand", "embers"),
        ("destinations", "frostpeak", "summit"),
    ]);
    let keeper = content.catalogue.quests["embers"].giver_stands.position.xz();
    with_content(&mut game, "west", content);
    let ada = game.at("west").join_at("ada", keeper + Vec2::X);
    assert!(game.notice(ada, "talk keepers_errand").starts_with("Quest started"));
    game.op("give ada parka 1");
    game.place(ada, GROVE);
    game.say(ada, "equip fur_cloak");
    game.travel(ada, "travel haven_tree frostpeak");
    game.assert_at(ada, FROSTPEAK);
    game.say(ada, "unequip fur_cloak");
    game.advance(ticks(1));
    assert!(game.get::<Sheet>(ada).equipped.iter().all(|item| item.as_str() != "parka"));
}

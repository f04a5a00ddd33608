//! What is live at a reload, or typed after it, follows an id's `formerly`.

use std::fs;

use farstep_server::game::play::combat::Blow;
use farstep_shared::game::content::Source;
use tempfile::TempDir;

use super::*;

fn editable() -> (Game, TempDir) {
    let folder = TempDir::new().unwrap();
    Source::BuiltIn.files().unwrap().export(folder.path()).unwrap();
    (Game::start(&[], Source::Folder(folder.path().into()), 1), folder)
}

fn rename(folder: &TempDir, kind: &str, old: &str, new: &str) {
    let [from, to] = [old, new].map(|id| folder.path().join(format!("{kind}/{id}.toml")));
    fs::write(to, format!("formerly = '{old}'\n") + &fs::read_to_string(&from).unwrap()).unwrap();
    fs::remove_file(from).unwrap();
}

fn piles(game: &mut Game) -> Vec<(String, Vec2)> {
    let world = game.server();
    let pile = |(identity, at): (&Identity, &Transform)| match identity {
        Identity::Loot(item, _) => Some((item.to_string(), at.translation.xz())),
        _ => None,
    };
    world.query::<(&Identity, &Transform)>().iter(world).filter_map(pile).collect()
}

#[test]
fn loot_on_the_ground_follows_its_items_new_id() {
    let (mut game, folder) = editable();
    let monster = "name = 'Miser'\nmodel = 'wolf'\nhealth = 1\ndrops = [{ item = 'law_rune', count = 7 }]\n\
                   camps = [{ x = 300, z = 300 }]";
    fs::write(folder.path().join("monsters/miser.toml"), monster).unwrap();
    game.op("reload");
    let ada = game.join("ada");
    game.advance(seconds(0.5));
    let world = game.server();
    let is_miser =
        |it: &Identity| matches!(it, Identity::Monster(kind, _) if kind.as_str() == "miser");
    let entity =
        world.query::<(Entity, &Identity)>().iter(world).find(|it| is_miser(it.1)).unwrap().0;
    world.trigger(Blow { entity, damage: 1 });
    game.step();
    rename(&folder, "items", "law_rune", "order_rune");

    game.op("reload");
    game.advance(seconds(0.5));

    let [(item, spot)] = piles(&mut game).try_into().unwrap();
    assert_eq!(item, "order_rune");
    game.place(ada, spot);
    game.advance(seconds(1.0));
    assert_eq!((game.count(ada, "order_rune"), game.count(ada, "law_rune")), (27, 0));
}

#[test]
fn an_operators_commands_follow_former_ids() {
    let (mut game, folder) = editable();
    let ada = game.join("ada");
    rename(&folder, "items", "law_rune", "order_rune");
    rename(&folder, "skills", "magic", "sorcery");
    rename(&folder, "quests", "keepers_errand", "embers");
    rename(&folder, "destinations", "tidewatch", "harbour");
    game.op("reload");

    for command in [
        "give ada law_rune 5",
        "take ada law_rune 2",
        "skill ada magic 40",
        "quest ada keepers_errand",
        "send ada tidewatch",
    ] {
        game.op(command);
    }

    game.expect(ada, "teleported");
    game.assert_at(ada, TIDEWATCH);
    let status = game.op("status ada");
    assert_eq!(status["items"]["order_rune"], 23);
    assert_eq!(
        (&status["skills"]["sorcery"], &status["quests"]["embers"]),
        (&40.into(), &"done".into())
    );
}

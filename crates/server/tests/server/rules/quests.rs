//! Every gate can be opened by playing. Operators only carry the player between the errands.

use super::*;

fn run_errand(game: &mut Game, ada: Player, id: &str, hunting_ground: Vec2, item: &str) {
    let giver = CONTENT.catalogue.quests[id].giver_stands.position.xz();
    let talk = |game: &mut Game| {
        game.place(ada, giver + 1.0);
        game.say(ada, &format!("talk {id}"));
        game.advance(ticks(1));
        game.op("status ada")["quests"][id].clone()
    };
    assert_eq!(talk(game), "started");
    assert_eq!(talk(game), "started", "empty hands finish nothing");

    for _ in 0..30 {
        if game.count(ada, item) < 3 {
            // Rest in town, as a player would.
            game.place(ada, giver + 1.0);
            game.until("health", |game| game.get::<Health>(ada).fraction() == 1.0);
            game.place(ada, hunting_ground);
            hunt(game, ada);
            game.until("life", |game| game.phase(ada).is_none());
        }
    }
    assert_eq!(talk(game), "done");
    assert_eq!(game.count(ada, item), 0);
}

fn send(game: &mut Game, ada: Player, destination: &str) {
    game.advance(seconds(6.0));
    game.op(&format!("send ada {destination}"));
    game.settle(ada);
    game.assert_at(ada, CONTENT.atlas.destinations[destination].arrival.position.xz());
}

#[test]
fn the_keepers_errand_opens_the_hollows_gate() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.say(ada, "talk keepers_errand");
    game.advance(ticks(1));
    assert!(
        game.op("status ada")["quests"]["keepers_errand"].is_null(),
        "the Keeper is out of reach"
    );

    run_errand(&mut game, ada, "keepers_errand", WISPS, "wisp_ember");

    send(&mut game, ada, "hollow_gate");
}

#[test]
fn the_furrier_makes_the_cloak_for_frostpeak() {
    let mut game = Game::new();
    let ada = game.join("ada");
    // Strong enough to stand still before a wolf.
    game.op("skill ada magic 55");
    run_errand(&mut game, ada, "furriers_order", WOLVES + 12.0 * Vec2::X, "wolf_pelt");

    game.say(ada, "equip fur_cloak");
    send(&mut game, ada, "frostpeak");

    game.say(ada, "unequip fur_cloak");
    game.advance(ticks(1));
    assert_eq!(game.operate("send ada frostpeak")["ok"], false);
}

#[test]
fn the_harbourmaster_trades_the_sigil_for_sunscar() {
    let mut game = Game::new();
    let ada = game.join("ada");
    run_errand(&mut game, ada, "pearls_for_the_sun", Vec2::new(735.0, 448.0), "sea_pearl");
    send(&mut game, ada, "sunscar");
}

#[test]
fn a_quest_waits_for_what_it_requires_counts_only_later_deeds_and_can_end_afield() {
    let (mut game, write) = Game::editable(&[]);
    let quest = "name = 'Cull'\ngiver = 'Ranger'\nat = { x = 3, z = 20 }\nhand_in = false\ngives = { sun_sigil = 1 }\n\
        defeat = { meadow_wisp = 2 }\nreach = 'tidewatch'\nrequires = { quests = ['keepers_errand'] }";
    write("quests/cull.toml", quest);
    game.op("reload");
    let ada = game.join_at("ada", WISPS);
    hunt(&mut game, ada);
    game.place(ada, Vec2::new(2.0, 20.0));
    assert!(game.notice(ada, "talk cull").contains("you need: The Keeper's Errand completed"));
    game.op("quest ada keepers_errand");
    assert!(game.notice(ada, "talk cull").starts_with("Quest started"));

    send(&mut game, ada, "tidewatch");
    game.advance(ticks(1));
    game.restart();
    game.op("reload");
    game.rejoin(ada);
    for stage in ["started", "done"] {
        game.place(ada, WISPS);
        hunt(&mut game, ada);
        game.advance(ticks(1));
        assert_eq!(
            game.op("status ada")["quests"]["cull"],
            stage,
            "{:?}",
            game.get::<Sheet>(ada).deeds
        );
    }
    assert_eq!((game.count(ada, "sun_sigil"), game.get::<Sheet>(ada).deeds.len()), (1, 0));
}

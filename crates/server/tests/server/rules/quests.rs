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
            game.until("health", |game| game.view(ada)["health"] == 30);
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

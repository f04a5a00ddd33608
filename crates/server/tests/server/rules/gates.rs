use super::*;

/// In front of its gate.
const RIDGE: Vec2 = Vec2::new(-800.0, -40.0);

fn runes(game: &mut Game, player: Player) -> [u32; 3] {
    ["law_rune", "air_rune", "fire_rune"].map(|rune| game.count(player, rune))
}

fn open(game: &mut Game, player: Player, spell: &str) {
    game.journal.clear();
    game.say(player, &format!("gate {spell}"));
    game.advance(3 * STEP);
    assert!(
        game.journal.iter().any(|(_, line)| line["event"] == "gate_opened"),
        "{:?}",
        game.journal
    );
}

#[test]
fn the_standing_pair_leads_there_and_back_for_nothing_and_sets_the_return_point() {
    let mut game = Game::new();
    let ada = game.join_at("ada", RIDGE);
    let items = game.get::<Sheet>(ada).items;
    game.travel(ada, "enter aurora_gate");
    game.assert_at(ada, arrival_of("haven_gate"));
    assert_eq!(game.get::<Sheet>(ada).return_point.unwrap().position.xz(), RIDGE);
    game.travel(ada, "enter haven_gate");
    game.assert_at(ada, RIDGE);
    assert_eq!(game.get::<Sheet>(ada).items, items);
}

#[test]
fn an_unknown_or_distant_gate_its_back_and_combat_are_each_refused() {
    let mut game = Game::new();
    let ada = game.join_at("ada", RIDGE);
    assert_eq!(game.refusal(ada, "enter nowhere")["reason"], "unknown");
    assert_eq!(game.refusal(ada, "enter haven_gate")["reason"], "out_of_range");
    game.place(ada, Vec2::new(-800.0, -35.0));
    assert_eq!(game.refusal(ada, "enter aurora_gate")["reason"], "out_of_range");
    game.place(ada, RIDGE);
    game.op("damage ada 1");
    assert_eq!(game.refusal(ada, "enter aurora_gate")["reason"], "in_combat");
}

#[test]
fn a_gate_costs_three_times_the_runes_and_takes_a_group_whatever_becomes_of_its_caster() {
    let mut game = Game::new();
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, RIDGE));
    game.op("skill bob magic 1");
    let experience = game.get::<Sheet>(ada).skills["magic"].0;
    open(&mut game, ada, "tidewatch");
    assert_eq!(runes(&mut game, ada), [17, 51, 17]);
    assert_eq!(game.get::<Sheet>(ada).skills["magic"].0, experience + 35);

    game.log_out(ada);
    game.travel(bob, "enter opened/1");
    game.assert_at(bob, TIDEWATCH);
    assert_eq!(runes(&mut game, bob), [20, 60, 20]);
    game.rejoin(ada);
    assert_eq!(game.refusal(ada, "gate elderwood")["reason"], "busy");
    game.advance(seconds(30.0));
    assert_eq!(game.refusal(ada, "enter opened/1")["reason"], "unknown");
    open(&mut game, ada, "elderwood");
}

#[test]
fn each_traveller_needs_the_destinations_requirements() {
    let mut game = Game::new();
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, RIDGE));
    game.op("skill ada magic 45");
    open(&mut game, ada, "emberfall");
    assert_eq!(game.refusal(bob, "enter opened/1")["reason"], "requirements");
    game.travel(ada, "enter opened/1");
    game.assert_at(ada, EMBERFALL);
}

#[test]
fn a_gate_that_cannot_open_says_why_and_takes_nothing() {
    let mut game = Game::new();
    let ada = game.join_at("ada", Vec2::new(-800.0, -40.0));
    let refuse = |game: &mut Game, spell: &str, reason: &str| {
        let sheet = game.get::<Sheet>(ada);
        assert_eq!(game.refusal(ada, &format!("gate {spell}"))["reason"], reason);
        assert_eq!(game.get::<Sheet>(ada), sheet);
    };
    refuse(&mut game, "nowhere", "unknown");
    refuse(&mut game, "sunscar", "requirements");
    game.begin(ada, "cast elderwood");
    refuse(&mut game, "tidewatch", "busy");
    game.settle(ada);

    game.place(ada, Vec2::new(8.0, -2.0));
    game.say(ada, "walk 8 -3");
    game.advance(seconds(1.0));
    refuse(&mut game, "tidewatch", "no_room");
    game.op("take ada fire_rune 18");
    refuse(&mut game, "tidewatch", "cost");
    game.op("damage ada 1");
    refuse(&mut game, "tidewatch", "in_combat");
}

#[test]
fn a_journey_that_has_begun_arrives_though_its_gate_closes() {
    let mut game = Game::with(&["gate.lifetime=500ms"]);
    let ada = game.join_at("ada", RIDGE);
    open(&mut game, ada, "tidewatch");
    game.begin(ada, "enter opened/1");
    game.disconnect(ada);
    game.advance(seconds(11.0));
    game.rejoin(ada);
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_crash_ends_an_opened_gate_and_its_runes_stay_spent() {
    let mut game = Game::new();
    let ada = game.join_at("ada", RIDGE);
    open(&mut game, ada, "tidewatch");
    game.crash();
    game.rejoin(ada);
    assert_eq!(runes(&mut game, ada), [17, 51, 17]);
    assert_eq!(game.refusal(ada, "enter opened/1")["reason"], "unknown");
}

#[test]
fn a_reload_leads_a_standing_gate_elsewhere() {
    let (mut game, write) = Game::editable(&[]);
    let ada = game.join_at("ada", RIDGE);
    let gate = |destination, x| {
        format!("name = 'G'\ndestination = '{destination}'\nat = {{ x = {x}, z = -37 }}")
    };
    write("gates/aurora_gate.toml", &gate("tidewatch", -800));
    write("gates/other.toml", &gate("haven_gate", -795));
    game.op("reload");
    game.travel(ada, "enter aurora_gate");
    game.assert_at(ada, TIDEWATCH);
}

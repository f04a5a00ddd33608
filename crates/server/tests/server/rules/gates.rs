mod refunds;
mod walls;

use farstep_shared::teleport::Gate;

use super::*;

/// In front of its gate.
const RIDGE: Vec2 = Vec2::new(-800.0, -40.0);

/// Level ground, out of the way of any gate.
const FIELD: Vec2 = SHRINE;

fn runes(game: &mut Game, player: Player) -> [u32; 3] {
    ["law_rune", "air_rune", "fire_rune"].map(|rune| game.count(player, rune))
}

/// The reason and the words.
#[track_caller]
pub(super) fn refused(game: &mut Game, player: Player, line: &str) -> String {
    let refusal = game.refusal(player, line);
    ["reason", "message"].map(|field| refusal[field].as_str().unwrap()).join(": ")
}

/// Has a player come to stand here, looking this way.
fn stand(game: &mut Game, player: Player, place: Vec2, way: Vec2) {
    game.place(player, place - way * 0.5);
    game.say(player, &format!("walk {} {}", place.x, place.y));
    game.advance(ticks(1));
}

#[track_caller]
pub(super) fn open(game: &mut Game, player: Player, spell: &str) {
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
    assert_eq!(
        refused(&mut game, ada, "enter aurora_gate"),
        "out_of_range: The Gate to Central Haven can only be entered from its front."
    );
    game.place(ada, RIDGE);
    game.op("damage ada 1");
    assert_eq!(game.refusal(ada, "enter aurora_gate")["reason"], "in_combat");
}

#[test]
fn a_gate_costs_three_times_the_runes_and_takes_a_group_whatever_becomes_of_its_caster() {
    let mut game = Game::new();
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, FIELD));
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
    assert_eq!(refused(&mut game, ada, "gate elderwood"), "busy: You have a gate open already.");
    game.advance(seconds(30.0));
    assert_eq!(
        refused(&mut game, ada, "enter opened/1"),
        "unknown: There is no such gate, or it has closed."
    );
    open(&mut game, ada, "elderwood");
}

#[test]
fn each_traveller_needs_the_destinations_requirements() {
    let mut game = Game::new();
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, FIELD));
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
    let ada = game.join_at("ada", FIELD);
    open(&mut game, ada, "tidewatch");
    game.begin(ada, "enter opened/1");
    game.disconnect(ada);
    game.advance(seconds(11.0));
    game.rejoin(ada);
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn no_gate_opens_within_six_metres_of_another_of_either_kind() {
    let mut game = Game::new();
    let [ada, bob] = ["ada", "bob"].map(|name| game.join(name));
    game.place(ada, arrival_of("haven_gate"));
    assert_eq!(
        refused(&mut game, ada, "gate tidewatch"),
        "no_room: There is no room for a gate so near the Gate to Aurora Ridge."
    );
    stand(&mut game, ada, RIDGE + Vec2::Y * 0.1, Vec2::NEG_Y);
    assert_eq!(game.refusal(ada, "gate tidewatch")["reason"], "no_room");
    assert_eq!(runes(&mut game, ada), [20, 60, 20]);

    stand(&mut game, ada, RIDGE - Vec2::Y * 0.1, Vec2::NEG_Y);
    open(&mut game, ada, "tidewatch");
    stand(&mut game, bob, RIDGE - Vec2::Y * 2.0, Vec2::NEG_Y);
    assert_eq!(
        refused(&mut game, bob, "gate elderwood"),
        "no_room: There is no room for a gate so near the Gate to Tidewatch."
    );
}

#[test]
fn a_standing_gate_stays_in_sight_behind_seventeen_opened_ones() {
    let mut game = Game::with(&["gate.lifetime=10m"]);
    let square = Vec2::new(-5.0, -15.0);
    let mut spots =
        (0..49).map(|it| square + 7.0 * Vec2::new((it % 7 - 3) as f32, (it / 7 - 3) as f32));
    let opened = |game: &mut Game| {
        let world = game.server();
        world.query::<&Gate>().iter(world).count() - CONTENT.catalogue.gates.len()
    };
    for count in 1..=17 {
        let caster = game.join(&format!("caster_{}", char::from(b'a' + count as u8)));
        while opened(&mut game) < count {
            game.place(caster, spots.next().expect("the square has room"));
            game.say(caster, "gate tidewatch");
            game.advance(3 * STEP);
        }
        game.log_out(caster);
    }

    let ada = game.join_at("ada", square - Vec2::Y * 10.0);
    game.advance(seconds(1.0));
    let world = game.world(ada);
    let is_it =
        |it: &Identity| matches!(it, Identity::Gate(gate, _) if gate.id.as_str() == "haven_gate");
    assert!(world.query::<&Identity>().iter(world).any(is_it));
}

#[test]
fn a_casters_one_gate_follows_a_rename_and_is_not_inherited_with_the_name() {
    let mut game = Game::new();
    let ada = game.join_at("ada", FIELD);
    open(&mut game, ada, "tidewatch");
    game.travel(ada, "enter opened/1");
    game.op("rename ada Bea");
    game.told(ada);
    game.rejoin(ada);
    assert_eq!(game.refusal(ada, "gate elderwood")["reason"], "busy");

    game.log_out(ada);
    game.advance(ticks(1));
    game.op("delete Bea");
    let newcomer = game.join_at("Bea", FIELD + Vec2::X * 10.0);
    open(&mut game, newcomer, "elderwood");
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

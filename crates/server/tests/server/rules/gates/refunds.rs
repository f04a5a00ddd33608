//! An opened gate that ends with its server, unused, is given back once. No other is.

use std::fs;

use farstep_shared::game::{content::Source, protocol::Notice};

use super::*;

const PAID: [u32; 3] = [17, 51, 17];
const WHOLE: [u32; 3] = [20, 60, 20];

/// Logs in, and returns the runes held and how many refunds were told of.
fn come_back(game: &mut Game, player: Player) -> ([u32; 3], usize) {
    game.forget_events(player);
    game.connect(player, None);
    after_a_while(game, player)
}

fn after_a_while(game: &mut Game, player: Player) -> ([u32; 3], usize) {
    game.advance(seconds(4.0));
    let runes_back = CONTENT.catalogue.spells["tidewatch"].gate_runes();
    let words = Notice::GateRepaid(runes_back).words(&CONTENT.catalogue).1;
    assert!(words.ends_with("given back 9 × Air rune, 3 × Fire rune, 3 × Law rune."));
    let told = game.forget_events(player).iter().filter(|line| line["message"] == *words).count();
    (runes(game, player), told)
}

/// Ada has opened a gate, and Bob stands before it.
fn with_a_gate(mut game: Game) -> (Game, Player, Player) {
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, FIELD));
    open(&mut game, ada, "tidewatch");
    (game, ada, bob)
}

#[test]
fn a_crash_or_a_stop_gives_the_runes_back_once_whether_the_caster_is_there_or_not() {
    for end in [Game::crash, Game::restart] {
        for logs_out in [false, true] {
            let (mut game, ada, _) = with_a_gate(Game::new());
            if logs_out {
                game.log_out(ada);
                game.advance(seconds(1.0));
            }
            end(&mut game);
            assert_eq!(game.op("status ada")["items"]["law_rune"], 20);
            end(&mut game);
            assert_eq!(come_back(&mut game, ada), (WHOLE, 1));
            assert_eq!(game.refusal(ada, "enter opened/1")["reason"], "unknown");
            end(&mut game);
            assert_eq!(come_back(&mut game, ada), (WHOLE, 0));
        }
    }
}

#[test]
fn a_login_while_the_gate_stands_gives_nothing_back_and_loses_no_refund() {
    let (mut game, ada, bob) = with_a_gate(Game::new());
    game.log_out(ada);
    game.advance(seconds(1.0));
    assert_eq!(come_back(&mut game, ada), (PAID, 0));
    game.op("damage bob 1");
    assert_eq!(game.refusal(bob, "enter opened/1")["reason"], "in_combat");
    game.crash();
    assert_eq!(come_back(&mut game, ada), (WHOLE, 1));
}

#[test]
fn a_gate_that_was_used_or_ran_its_time_is_never_given_back() {
    let uses: [fn(&mut Game, Player); 2] =
        [|game, bob| game.begin(bob, "enter opened/1"), |game, _| game.advance(seconds(30.0))];
    for spend in uses {
        for logs_out in [false, true] {
            let (mut game, ada, bob) = with_a_gate(Game::new());
            if logs_out {
                game.log_out(ada);
                game.advance(seconds(1.0));
            }
            spend(&mut game, bob);
            game.advance(if logs_out { 2 * STEP } else { STEP });
            game.crash();
            assert_eq!(come_back(&mut game, ada), (PAID, 0));
        }
    }
}

#[test]
fn the_casters_own_trip_is_saved_with_the_end_of_the_refund() {
    let (mut game, ada, _) = with_a_gate(Game::new());
    game.begin(ada, "enter opened/1");
    game.step();
    game.crash();
    assert_eq!(come_back(&mut game, ada), (PAID, 0));
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_rename_neither_brings_on_the_refund_nor_keeps_it_past_a_use() {
    let (mut game, _, bob) = with_a_gate(Game::new());
    game.op("rename ada Bea");
    assert_eq!(game.op("status Bea")["items"]["law_rune"], 17);
    game.travel(bob, "enter opened/1");
    game.crash();
    assert_eq!(game.op("status Bea")["items"]["law_rune"], 17);
}

#[test]
fn a_gate_follows_its_destinations_rename_and_is_given_back_if_that_goes() {
    for is_renamed in [true, false] {
        let folder = tempfile::TempDir::new().unwrap();
        let path = |file: &str| folder.path().join(file);
        Source::BuiltIn.files().unwrap().export(folder.path()).unwrap();
        let spell = fs::read_to_string(path("spells/tidewatch.toml")).unwrap();
        let lead_to = |id: &str| {
            let text = spell.lines().filter(|line| !line.starts_with("destination"));
            let text = format!("destination = '{id}'\n{}", text.collect::<Vec<_>>().join("\n"));
            fs::write(path("spells/tidewatch.toml"), text).unwrap()
        };
        let quay = "name = 'Quay'\nicon = 'icons/tidewatch.png'\narrival = { x = 695, z = 520 }";
        fs::write(path("destinations/quay.toml"), quay).unwrap();
        lead_to("quay");
        let mut game = Game::start(&[], Source::Folder(folder.path().into()), 1);
        game.op("reload");
        let (mut game, ada, bob) = with_a_gate(game);

        fs::remove_file(path("destinations/quay.toml")).unwrap();
        let formerly = if is_renamed { "formerly = ['quay']\n" } else { "" };
        fs::write(path("destinations/wharf.toml"), format!("{formerly}{quay}")).unwrap();
        lead_to("wharf");
        game.op("reload");

        if is_renamed {
            assert_eq!(after_a_while(&mut game, ada), (PAID, 0));
            game.travel(bob, "enter opened/1");
            game.assert_at(bob, Vec2::new(695.0, 520.0));
        } else {
            assert_eq!(after_a_while(&mut game, ada), (WHOLE, 1));
            assert_eq!(game.refusal(bob, "enter opened/1")["reason"], "unknown");
        }
    }
}

/// The gate is in `east`, where Bob is, and leads nowhere else. Ada is in `west`, or offline.
fn in_a_realm(goes_west: bool) -> (Game, Player, Player) {
    let mut game = Game::realm(&["east", "west"], &[], 1);
    game.host("east").content.atlas = CONTENT.atlas.clone();
    assert!(game.start_world("east"));
    game.advance(seconds(1.0));
    let (mut game, ada, bob) = with_a_gate(game);
    game.log_out(ada);
    game.advance(seconds(1.0));
    if goes_west {
        assert_eq!(come_back(game.at("west"), ada), (PAID, 0));
    }
    (game, ada, bob)
}

const ENDS_OF_EAST: [fn(&mut Game); 3] = [
    |game| _ = game.start_world("east"),
    |game| {
        game.kill_world("east", false);
        game.advance(seconds(11.0));
    },
    |game| {
        game.at("east").op("stop");
    },
];

#[test]
fn in_a_realm_the_runes_come_back_in_whichever_world_the_caster_is() {
    for end in ENDS_OF_EAST {
        let (mut game, ada, _) = in_a_realm(true);
        assert_eq!(game.refusal(ada, "gate elderwood")["reason"], "busy");
        end(&mut game);
        assert_eq!(after_a_while(&mut game, ada), (WHOLE, 1));

        let (mut game, ada, _) = in_a_realm(false);
        end(&mut game);
        assert_eq!(come_back(game.at("west"), ada), (WHOLE, 1));
    }
}

#[test]
fn in_a_realm_a_use_or_the_gates_time_ends_the_refund_wherever_the_caster_is() {
    let uses: [fn(&mut Game, Player); 2] =
        [|game, bob| game.travel(bob, "enter opened/1"), |game, _| game.advance(seconds(30.0))];
    for spend in uses {
        for goes_west in [true, false] {
            let (mut game, ada, bob) = in_a_realm(goes_west);
            spend(&mut game, bob);
            game.advance(seconds(0.3));
            assert!(game.start_world("east"));
            let check = if goes_west { after_a_while } else { come_back };
            assert_eq!(check(game.at("west"), ada), (PAID, 0));
        }
    }
}

#[test]
fn a_use_while_the_database_is_away_ends_the_refund_when_it_is_back() {
    let (mut game, ada, bob) = in_a_realm(false);
    game.host("east").wiring.faults().is_cut = true;
    game.travel(bob, "enter opened/1");
    game.advance(seconds(3.0));
    game.host("east").wiring.faults().is_cut = false;
    game.advance(seconds(3.0));
    assert!(game.start_world("east"));
    assert_eq!(come_back(game.at("west"), ada), (PAID, 0));
}

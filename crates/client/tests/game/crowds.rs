//! A school behind one address. In the harness, every client counts as coming from the same one.

use crate::{harness::*, programs::*};

const PUPILS: usize = 40;

fn school(game: &mut Game) -> Vec<Player> {
    let pupils: Vec<_> = (0..PUPILS).map(|it| game.client(&format!("pupil{}", 200 + it))).collect();
    for class in pupils.chunks(20) {
        class.iter().for_each(|&pupil| _ = game.connect(pupil, None));
        class.iter().for_each(|&pupil| _ = game.expect(pupil, "joined"));
    }
    pupils
}

#[test]
fn a_school_whose_world_dies_gets_into_another() {
    let mut game = Game::realm(&["east", "west"], &[], 1);
    let pupils = school(&mut game);

    game.kill_world("east", false);

    game.until("everyone", |game| pupils.iter().all(|&it| game.world_of(it) == Some("west")));
    let mut queued = 0;
    for pupil in pupils {
        let lines = game.forget_events(pupil);
        assert!(lines.iter().all(|line| line["event"] != "disconnected"), "{lines:?}");
        queued += lines.iter().filter(|line| line.to_string().contains("your turn")).count();
    }
    assert_eq!(queued, PUPILS - 32);
}

#[test]
fn a_school_crosses_together() {
    let mut game = Game::realm(&["east", "west"], &[], 1);
    let pupils = school(&mut game);

    for command in ["cast tidewatch", "world east"] {
        pupils.iter().for_each(|&pupil| game.say(pupil, command));
        for &pupil in &pupils {
            game.expect(pupil, "released");
        }
    }

    let crossings = game.journal.iter().filter(|(_, it)| it["event"] == "crossing");
    let outcomes: Vec<_> = crossings.map(|(_, it)| it["outcome"].as_str().unwrap()).collect();
    assert_eq!(outcomes, ["crossed"; 2 * PUPILS]);
}

#[test]
fn a_household_gets_back_in_after_a_restart() {
    let mut site = Site::new("--set limits.pending_per_address=1");
    let mut household = ["ada", "bob", "cy", "dee"].map(|name| site.join(name));
    site.server.say("stop");
    site.server.finish();
    for player in &mut household {
        player.expect("disconnected");
        player.say("reconnect");
    }

    site.start_again();

    household.iter_mut().for_each(|player| _ = player.expect("joined"));
    assert_eq!(site.server.say("players")["players"].as_array().unwrap().len(), 4);
}

use farstep_server::game::realm::database::{RETIREMENT, Request, RunId, Serial};

use super::*;

fn listed(game: &mut Game, player: Player) -> Vec<String> {
    game.advance(seconds(1.0));
    game.say(player, "worlds");
    let worlds = game.expect(player, "worlds")["worlds"].clone();
    worlds.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().into()).collect()
}

#[test]
fn players_see_the_running_worlds_first_however_many_have_retired_and_those_expire() {
    let mut game = two_worlds(&[]);
    for run in 1000..1300 {
        let entry = model::entry(&format!("a{run}"), run, 1, LEASE);
        game.database().apply(&Request::Join(entry));
        game.database().apply(&Request::Mourn { run: RunId(run), heartbeat: Serial(0) });
    }
    let ada = game.join_at("ada", GROVE);
    let names = listed(&mut game, ada);
    assert!(names[..2] == ["east", "west"] && names.len() == 18, "{names:?}");
    game.travel(ada, "world west");
    assert_in(&mut game, ada, "west", GROVE);

    game.database().now += RETIREMENT;
    assert_eq!(listed(&mut game, ada), ["east", "west"]);
    assert_eq!(game.op("worlds")["worlds"].as_array().unwrap().len(), 2);
}

#[test]
fn a_return_whose_world_has_retired_stays_in_this_one() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", GROVE);
    game.travel(ada, "cast tidewatch");
    game.op("stop");
    game.advance(seconds(1.0));
    game.database().now += RETIREMENT;
    assert_eq!(listed(game.at("west"), ada), ["west"]);
    game.travel(ada, "back");
    assert_in(&mut game, ada, "west", GROVE);
}

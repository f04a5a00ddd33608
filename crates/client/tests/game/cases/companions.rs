use farstep_client::{
    game::play::companions::Companion,
    teleport::{LocalTraveller, Presence},
};

use super::*;

/// On this client, each player in sight who has a pup has exactly one, beside them.
#[track_caller]
fn assert_at_heel(game: &mut Game, watcher: Player) {
    let view = game.view(watcher);
    let owner = if game.name(watcher).as_str() == "ada" {
        &view["position"]
    } else {
        &view["nearby"]["ada"]
    };
    let world = game.world(watcher);
    let mut drawn = world.query_filtered::<&Presence, With<Companion>>();
    let drawn: Vec<_> = drawn.iter(world).map(Presence::vanished).collect();
    if owner.is_null() {
        return assert_eq!(drawn, [0.0; 0]);
    }
    assert_eq!(drawn, [0.0]);
    assert!(
        (0.5..1.7).contains(&point(&view["companions"]["ada"]).distance(point(owner))),
        "{view}"
    );
}

fn pup_and_watchers() -> (Game, [Player; 4]) {
    let mut game = Game::with(&[&QUICK[..], &["return.cooldown=0s"]].concat());
    let ada = rich(&mut game, "ada", TIDEWATCH);
    game.say(ada, "equip wolf_pup");
    let [bob, cy, dee] = [("bob", TIDEWATCH), ("cy", ELDERWOOD), ("dee", HOME)]
        .map(|(name, at)| game.join_at(name, at - 3.0));
    (game, [ada, bob, cy, dee])
}

#[test]
fn a_pup_vanishes_with_its_owner_and_is_there_at_the_reveal_on_every_route() {
    let (mut game, players @ [ada, _, cy, _]) = pup_and_watchers();
    game.notice(ada, "mark pier");
    game.op("give ada haven_tablet 1");
    game.offer(cy, "summon", ada);
    let lines = [
        "accept cy",
        "back",
        "home",
        "recall pier",
        "travel tidewatch_tree elderwood",
        "cast tidewatch",
        "use haven_tablet",
    ];
    for line in lines {
        game.forget_events(ada);
        game.say(ada, line);
        game.until(line, |game| {
            let world = game.world(ada);
            let pup = world
                .query_filtered::<&Presence, With<Companion>>()
                .single(world)
                .unwrap()
                .vanished();
            let mut own = world.query_filtered::<&Presence, With<LocalTraveller>>();
            assert_eq!(pup, own.single(world).unwrap().vanished());
            game.events(ada).contains(&"revealed")
        });
        let view = game.view(ada);
        assert!(
            point(&view["companions"]["ada"]).distance(point(&view["position"])) < 1.7,
            "{line}"
        );
        game.settle(ada);
        game.advance(seconds(1.5));
        players.into_iter().for_each(|watcher| assert_at_heel(&mut game, watcher));
    }
}

#[test]
fn a_logout_or_a_death_in_flight_leaves_exactly_one_pup() {
    let mishaps: [fn(&mut Game, Player); 2] = [
        |game, _| _ = game.op("kill ada"),
        |game, ada| {
            game.log_out(ada);
            game.advance(ticks(1));
            game.rejoin(ada);
        },
    ];
    for mishap in mishaps {
        let (mut game, players @ [ada, ..]) = pup_and_watchers();
        game.begin(ada, "cast elderwood");
        mishap(&mut game, ada);
        game.settle(ada);
        game.advance(seconds(1.5));
        players.into_iter().for_each(|watcher| assert_at_heel(&mut game, watcher));
    }
}

#[test]
fn a_pup_follows_a_walk_and_goes_when_it_is_put_away() {
    let (mut game, [ada, bob, ..]) = pup_and_watchers();
    game.say(ada, "walk 690 540");
    game.advance(seconds(5.0));
    [ada, bob].into_iter().for_each(|watcher| assert_at_heel(&mut game, watcher));

    game.say(ada, "unequip wolf_pup");
    game.advance(seconds(1.0));
    let world = game.world(bob);
    assert_eq!(world.query::<&Companion>().iter(world).count(), 0);
}

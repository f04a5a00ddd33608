use farstep_server::teleport::Traveller;

use super::*;

fn neighbours(settings: &[&str]) -> (Game, Player, Player) {
    let mut game = two_worlds(settings);
    let [ada, bob] = [("east", "ada", HOME), ("west", "Bob", GROVE)].map(|(world, name, place)| {
        let player = join(&mut game, world, name);
        game.place(player, place);
        player
    });
    (game, ada, bob)
}

fn stand_ins(game: &mut Game, world: &str) -> usize {
    let world = game.at(world).server();
    world.query_filtered::<(), (With<Traveller>, Without<Identity>)>().iter(world).count()
}

#[test]
fn a_whisper_reaches_another_world_and_speech_does_not() {
    let (mut game, ada, bob) = neighbours(&[]);
    ["say anyone?", "whisper bob one", "whisper bob two"]
        .iter()
        .for_each(|line| game.say(ada, line));
    for text in ["one", "two"] {
        let heard = game.expect(bob, "chat");
        assert_eq!([&heard["from"], &heard["kind"], &heard["text"]], ["ada", "whisper", text]);
    }
    assert_eq!(game.notice(ada, "whisper cy hello"), "There is no player called cy.");
    game.log_out(bob);
    game.advance(seconds(0.5));
    assert_eq!(game.notice(ada, "whisper bob hello"), "bob is not online.");
}

#[test]
fn a_whisper_follows_one_who_is_crossing() {
    let (mut game, ada, _) = neighbours(&[]);
    let cy = game.join("cy");
    set_out(&mut game, ada);
    game.say(cy, "whisper ada wait for me");
    assert_eq!(game.expect(ada, "chat")["text"], "wait for me");
}

#[test]
fn ignoring_silences_whispers_and_offers_from_another_world() {
    let (mut game, ada, bob) = neighbours(&[]);
    game.offer(bob, "visit", ada);
    assert_eq!(game.notice(ada, "ignore bob"), "You are ignoring Bob.");
    assert_eq!(game.expect(bob, "offer_ended")["reason"], "declined");
    game.forget_events(ada);
    ["whisper ada hello", "summon ada"].iter().for_each(|line| game.say(bob, line));
    game.advance(seconds(2.0));
    assert_eq!((game.events(ada), game.events(bob)), (vec![], vec![]));
}

#[test]
fn an_accepted_offer_crosses_and_its_traveller_pays() {
    for kind in ["visit", "summon"] {
        let (mut game, ada, bob) = neighbours(&[]);
        let (traveller, world, place) =
            if kind == "visit" { (ada, "west", GROVE) } else { (bob, "east", HOME) };
        let runes = game.count(traveller, "law_rune");
        game.offer(ada, kind, bob);
        game.say(bob, "accept ada");
        for player in [ada, bob] {
            assert_eq!(game.expect(player, "offer_ended")["reason"], "accepted");
        }
        let moved = game.expect(traveller, "teleported");
        assert_eq!([&moved["route"], &moved["world"]], ["visit", world]);
        assert!(game.place_of(traveller).distance(place) < 1.0);
        assert_eq!(game.count(traveller, "law_rune"), runes - 1);
        assert!(game.notice(bob, "accept ada").contains("offer"));
        assert_eq!(["east", "west"].map(|world| stand_ins(&mut game, world)), [0, 0]);
    }
}

#[test]
fn a_refusal_leaves_an_offer_open_and_its_limits_are_those_of_one_world() {
    let (mut game, ada, bob) = neighbours(&[]);
    game.offer(ada, "visit", bob);
    assert_eq!(game.notice(ada, "summon bob"), "You have asked Bob already.");
    game.op("teleblock ada 2s");
    game.say(bob, "accept ada");
    assert_eq!(game.expect(ada, "teleport_refused")["reason"], "teleblocked");
    game.advance(seconds(2.0));
    assert_eq!(game.events(bob), ["notice"]);
    for _ in 0..4 {
        game.say(bob, "decline ada");
        assert_eq!(game.expect(ada, "offer_ended")["reason"], "declined");
        game.offer(ada, "visit", bob);
    }
    game.say(bob, "decline ada");
    game.expect(ada, "offer_ended");
    assert!(game.notice(ada, "visit bob").contains("too many offers"));
}

#[test]
fn an_offer_between_worlds_ends_for_both_players() {
    type Ending = fn(&mut Game, Player);
    let endings: [(Ending, &str); 3] = [
        (|game, _| _ = game.op("kill ada"), "dead"),
        (|game, ada| game.say(ada, "cast tidewatch"), "left"),
        (|_, _| (), "expired"),
    ];
    for (end, reason) in endings {
        let (mut game, ada, bob) = neighbours(&["offer.lifetime=5s"]);
        game.offer(ada, "visit", bob);
        end(&mut game, ada);
        for player in [ada, bob] {
            assert_eq!(game.expect(player, "offer_ended")["reason"], reason);
        }
        assert_eq!(["east", "west"].map(|world| stand_ins(&mut game, world)), [0, 0]);
    }
}

#[test]
fn a_crossing_renews_no_limit_and_a_reply_follows_it() {
    let (mut game, ada, bob) = neighbours(&[]);
    game.say(bob, "whisper ada come over");
    game.expect(ada, "chat");
    (0..5).for_each(|_| game.say(ada, "say farewell"));
    game.travel(ada, "cast tidewatch");
    assert_eq!(game.world_of(ada), Some("west"));
    assert!(game.notice(ada, "reply here").starts_with("You are talking too fast."));
    game.advance(seconds(10.0));
    game.say(ada, "reply here");
    assert_eq!(game.expect(bob, "chat")["text"], "here");
}

#[test]
fn a_drain_gives_back_the_runes_of_a_gate_that_it_ends() {
    let (mut game, ada, _) = neighbours(&[]);
    game.place(ada, SHRINE);
    let runes = game.count(ada, "law_rune");
    game.say(ada, "gate elderwood");
    game.advance(ticks(1));
    assert_eq!(game.count(ada, "law_rune"), runes - 3);

    game.at("east").op("drain");

    game.until("the refund", |game| {
        game.forget_events(ada).into_iter().any(|line| words(line).contains("given back"))
    });
    assert_eq!((game.world_of(ada), game.count(ada, "law_rune")), (Some("west"), runes));
}

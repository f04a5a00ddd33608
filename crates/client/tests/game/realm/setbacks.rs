//! What becomes of a traveller whose crossing fails, and what they are told.

use farstep_shared::game::stop::Stop;

use super::*;

/// Ada, in `east`, is half a second from the end of her cast to visit Bob in `west`. With her sheet from before.
fn visitor(kind: &str) -> (Game, Player, Sheet) {
    let mut game = two_worlds(&[]);
    let (ada, bob) = (join(&mut game, "east", "ada"), game.at("west").join_at("bob", HOME));
    game.at("east").travel(ada, "cast elderwood");
    game.place(ada, GROVE);
    let before = game.get::<Sheet>(ada);
    let (asker, asked) = if kind == "visit" { (ada, bob) } else { (bob, ada) };
    game.offer(asker, kind, asked);
    let answer = format!("accept {}", game.name(asker));
    game.say(asked, &answer);
    game.expect(ada, "teleport_started");
    game.advance(seconds(4.5));
    game.forget_events(ada);
    (game, ada, before)
}

#[track_caller]
fn assert_unmoved_and_repaid(game: &mut Game, ada: Player, before: &Sheet) {
    game.advance(seconds(2.0));
    assert_in(game, ada, "east", GROVE);
    assert_eq!(&game.get::<Sheet>(ada), before);
    // A save also counts the offer against her limit.
    let saved = Sheet::clone(&game.database().saved("ada").record.as_ref().unwrap().sheet);
    assert_eq!(&Sheet { recent: None, ..saved }, before);
}

#[test]
fn a_visit_to_a_frozen_world_leaves_the_visitor_unmoved_and_repaid() {
    for kind in ["visit", "summon"] {
        let (mut game, ada, before) = visitor(kind);
        game.host("west").is_paused = true;
        let told = words(game.expect(ada, "notice"));
        assert!(
            told.contains("does not answer") && told.ends_with("You stay where you were."),
            "{told}"
        );
        assert!(words(game.expect(ada, "notice")).contains("1 × Law rune"));
        // It wakes with her ticket still to read.
        game.host("west").is_paused = false;
        assert_unmoved_and_repaid(&mut game, ada, &before);
        assert_eq!(game.outcomes("visit"), ["cancelled"]);
        assert_eq!(game.view(ada)["cover"], 0.0);
        game.place(ada, SHRINE);
        game.travel(ada, "back");
        assert_in(&mut game, ada, "east", GROVE);
    }
}

#[test]
fn so_does_any_other_end_of_a_visit_short_of_the_friends_world() {
    let faults: [fn(&mut Game, Player); 3] = [
        |game, ada| game.disconnect(ada),
        |game, _| game.kill_world("east", false),
        |game, _| game.server().resource::<Stop>().request(),
    ];
    for (fault, has_ticket) in faults.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut game, ada, before) = visitor("visit");
        game.kill_world("west", true);
        game.until("the move", |game| game.character(ada).is_none());
        if has_ticket {
            game.until("the ticket", |game| game.database().saved("ada").ticket.is_some());
        }
        fault(&mut game, ada);
        game.step();
        game.log_out(ada);
        game.advance(seconds(15.0));
        game.start_world("east");
        game.forget_events(ada);
        game.rejoin(ada);
        assert_unmoved_and_repaid(&mut game, ada, &before);
    }
}

#[test]
fn a_visit_that_arrives_is_paid_for_once_and_saved_so() {
    let (mut game, ada, before) = visitor("visit");
    game.expect(ada, "released");
    let record = game.database().saved("ada").record.clone().unwrap();
    assert_eq!(record.sheet.count("law_rune"), before.count("law_rune") - 1);
    assert!(record.stance.position.xz().distance(HOME) < 1.0);
    assert_eq!(record.sheet.return_point.as_ref().unwrap().position.xz(), GROVE);
}

#[test]
fn one_who_is_turned_away_hears_the_other_worlds_own_reason() {
    for (trip, fate, place) in [
        ("cast tidewatch", "You arrive in this one instead.", TIDEWATCH),
        ("world west", "You stay where you were.", GROVE),
    ] {
        let mut game = two_worlds(&[]);
        game.host("west").settings.admission.allow_list = true;
        game.start_world("west");
        game.advance(seconds(1.0));
        let ada = join(&mut game, "east", "ada");
        game.place(ada, GROVE);
        game.begin(ada, trip);
        let told = words(game.expect(ada, "notice"));
        assert!(
            told.contains("only for the players on its list") && told.ends_with(fate),
            "{told}"
        );
        assert_in(&mut game, ada, "east", place);
    }
}

#[test]
fn a_world_that_begins_to_drain_in_the_flight_is_said_to_be_closing() {
    let mut game = two_worlds(&["combat.duration=1m"]);
    game.at("west").join("bob");
    game.op("damage bob 1");
    let ada = join(&mut game, "east", "ada");
    game.begin(ada, "cast tidewatch");
    game.at("west").op("drain");
    assert!(words(game.expect(ada, "notice")).contains("it is closing"));
}

#[test]
fn an_outage_is_not_blamed_on_the_other_world() {
    let mut game = two_worlds(&[]);
    game.host("west").is_walled_off = true;
    let ada = join(&mut game, "east", "ada");
    set_out(&mut game, ada);
    game.until("the ticket", |game| game.database().saved("ada").ticket.is_some());
    game.host("east").wiring.faults().is_cut = true;
    game.expect(ada, "notice");
    game.at("west").op("stop");
    game.advance(seconds(1.0));
    game.host("east").wiring.faults().is_cut = false;
    assert!(words(game.expect(ada, "notice")).contains("database is out of reach"));
}

#[test]
fn one_who_waits_between_worlds_loses_sight_of_those_who_leave() {
    let mut game = two_worlds(&[]);
    game.host("west").is_walled_off = true;
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| join(&mut game, "east", name));
    set_out(&mut game, ada);
    let players_shown = |game: &mut Game| {
        in_sight(game, ada, |identity, _| matches!(identity, Identity::Player(_))).len()
    };
    assert_eq!(players_shown(&mut game), 3);
    game.place(bob, EMBERFALL);
    game.log_out(cy);
    game.advance(seconds(0.5));
    assert!(game.character(ada).is_none(), "the crossing has ended already");
    assert_eq!(players_shown(&mut game), 1);
    game.expect(ada, "teleported");
    assert_in(&mut game, ada, "east", TIDEWATCH);
}

#[test]
fn what_is_said_to_a_world_that_has_yet_to_learn_of_its_own_claim_is_answered() {
    let mut game = two_worlds(&[]);
    let bob = game.at("west").join("bob");
    let ada = join(&mut game, "east", "ada");
    set_out(&mut game, ada);
    game.host("west").wiring.faults().mutes_claims = true;
    game.until("the claim", |game| game.database().owner_of("ada") == Some("west"));
    game.host("west").is_paused = true;
    game.until("the old world to hang up", |game| game.view(ada)["world"] == "west");

    game.say(ada, "whisper bob here");
    game.say(ada, "cast nowhere");
    game.advance(ticks(2));
    game.host("west").is_paused = false;
    game.advance(ticks(2));
    game.host("west").wiring.faults().mutes_claims = false;
    game.expect(ada, "teleport_refused");
    assert_eq!(game.expect(bob, "chat")["text"], "here");
}

use serde_json::{Value, json};

use super::*;

/// The members that the player's own client is shown, the leader first.
fn shown(game: &mut Game, player: Player) -> Vec<String> {
    game.advance(ticks(1));
    let party = &game.view(player)["party"];
    let members = party["members"].as_array().into_iter().flatten();
    members.map(|member| member["name"].as_str().unwrap().into()).collect()
}

fn notices(game: &mut Game, player: Player) -> Vec<String> {
    game.advance(ticks(1));
    let lines = game.forget_events(player).into_iter().filter(|line| line["event"] == "notice");
    lines.map(|line| line["message"].as_str().unwrap().into()).collect()
}

fn three() -> (Game, [Player; 3]) {
    let mut game = Game::new();
    let players = ["ada", "bob", "cy"].map(|name| game.join(name));
    game.form_party(&players);
    (game, players)
}

#[test]
fn any_member_invites_and_everyone_is_told_who_has_joined() {
    let mut game = Game::new();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| game.join(name));
    game.form_party(&[ada, bob]);
    game.form_party(&[bob, cy]);
    for player in [ada, bob, cy] {
        assert_eq!(shown(&mut game, player), ["ada", "bob", "cy"]);
    }
    assert_eq!(
        game.op("status cy")["party"],
        json!({ "leader": "ada", "members": ["ada", "bob", "cy"] })
    );

    let dee = game.join("dee");
    assert_eq!(game.op("status dee")["party"], Value::Null);
    game.say(cy, "invite dee");
    game.expect(dee, "offer");
    assert_eq!(game.notice(dee, "accept cy"), "You are in a party with ada, bob and cy.");
    assert_eq!(notices(&mut game, ada), ["cy has joined the party.", "dee has joined the party."]);
}

#[test]
fn the_leader_alone_dismisses_and_promotes_and_the_next_member_leads_after_them() {
    let (mut game, [ada, bob, cy]) = three();
    for (player, line, answer) in [
        (bob, "dismiss cy", "Only the party's leader can do that."),
        (bob, "promote bob", "Only the party's leader can do that."),
        (ada, "dismiss dee", "dee is not in your party."),
        (ada, "dismiss ADA", "That is you. Name another player."),
        (ada, "invite bob", "bob is in your party already."),
        (ada, "promote cy", "cy leads the party now."),
    ] {
        assert_eq!(game.notice(player, line), answer);
    }
    assert_eq!(shown(&mut game, bob), ["cy", "ada", "bob"]);

    game.forget_events(ada);
    assert_eq!(game.notice(cy, "leave"), "You are no longer in the party.");
    assert_eq!(
        notices(&mut game, ada),
        ["cy is no longer in the party.", "You lead the party now."]
    );
    assert_eq!(game.notice(cy, "leave"), "You are not in a party.");

    game.log_out(bob);
    game.advance(ticks(1));
    assert_eq!(game.notice(ada, "dismiss bob"), "The party has broken up.");
    game.rejoin(bob);
    assert!([ada, bob, cy].iter().all(|&it| shown(&mut game, it).is_empty()));
}

#[test]
fn of_two_who_take_the_last_place_at_once_one_is_told_that_it_is_full() {
    let mut game = Game::new();
    let players = ["ada", "bob", "cy", "dee", "eve", "fay"].map(|name| game.join(name));
    let [ada, bob, .., eve, fay] = players;
    game.form_party(&players[..4]);
    for (host, line, guest) in [(ada, "invite eve", eve), (bob, "invite fay", fay)] {
        game.say(host, line);
        game.expect(guest, "offer");
    }
    game.say(eve, "accept ada");
    assert_eq!(game.notice(fay, "accept bob"), "The party is full: it holds 5.");
    assert_eq!(shown(&mut game, ada), ["ada", "bob", "cy", "dee", "eve"]);
    assert_eq!(game.notice(ada, "invite fay"), "The party is full: it holds 5.");
    assert!(shown(&mut game, fay).is_empty());
}

#[test]
fn an_invitation_to_a_party_that_its_sender_has_left_is_stale() {
    let (mut game, [ada, _, cy]) = three();
    let dee = game.join("dee");
    game.say(cy, "invite dee");
    game.expect(dee, "offer");
    game.notice(cy, "leave");
    assert_eq!(
        game.notice(dee, "accept cy"),
        "That invitation is out of date: cy is no longer in the party that it was for."
    );
    assert_eq!((shown(&mut game, ada).len(), shown(&mut game, dee).len()), (2, 0));
}

#[test]
fn a_character_is_in_one_party_and_an_invitation_waits_while_it_leaves_that() {
    let mut game = Game::new();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| game.join(name));
    game.say(cy, "invite bob");
    game.expect(bob, "offer");
    game.form_party(&[ada, bob]);
    assert_eq!(game.notice(cy, "invite ada"), "ada is in another party.");
    assert_eq!(game.notice(bob, "accept cy"), "You are in a party already. Leave it first.");
    game.notice(bob, "leave");
    assert_eq!(game.notice(bob, "accept cy"), "You are in a party with cy.");
}

#[test]
fn an_invitation_has_the_limits_of_any_offer_and_offers_off_lets_the_party_through() {
    let (mut game, [ada, bob, _]) = three();
    let [dee, eve] = ["dee", "eve"].map(|name| game.join(name));
    for player in [bob, dee] {
        game.notice(player, "offers off");
    }
    assert_eq!(game.notice(ada, "invite dee"), "dee has turned offers off.");
    assert_eq!(game.notice(eve, "visit bob"), "bob has turned offers off.");
    game.offer(ada, "visit", bob);

    game.notice(eve, "ignore ada");
    game.say(ada, "invite eve");
    assert_eq!(game.notice(ada, "visit eve"), "You have asked eve already.");
    game.advance(ticks(1));
    assert!(game.events(eve).is_empty());
    game.say(ada, "withdraw eve");
    game.say(ada, "invite eve");
    game.say(ada, "withdraw eve");
    assert!(game.notice(ada, "invite eve").starts_with("You have made too many offers."));
}

#[test]
fn party_chat_reaches_members_anywhere_and_nobody_else() {
    let (mut game, [ada, bob, cy]) = three();
    let dee = game.join("dee");
    game.place(bob, TIDEWATCH);
    game.notice(cy, "ignore ada");
    game.say(ada, "party this <b>way</b>");
    for player in [ada, bob] {
        let heard = game.expect(player, "chat");
        assert_eq!(
            (&heard["voice"], &heard["text"]),
            (&json!({ "Party": "ada" }), &json!("this <b>way</b>"))
        );
    }
    assert!([cy, dee].iter().all(|&it| !game.events(it).contains(&"chat")));
    assert_eq!(game.notice(dee, "party hello"), "You are not in a party.");
    game.op("mute ada");
    game.advance(ticks(1));
    assert_eq!(game.notice(ada, "party hello"), "You are muted.");
}

#[test]
fn members_alone_learn_how_each_other_is_and_where() {
    let (mut game, [ada, bob, cy]) = three();
    game.place(bob, TIDEWATCH);
    game.op("damage bob 7");
    game.notice(cy, "leave");
    game.advance(ticks(1));
    let vitals = game.view(ada)["party"]["members"][1]["vitals"].clone();
    assert_eq!(point(&vitals["position"]), TIDEWATCH);
    assert_eq!(vitals["health"], json!(game.get::<Health>(bob)));
    assert!(vitals["place"].as_str().unwrap().contains("Tidewatch"), "{vitals}");
    assert_eq!(game.view(cy)["party"], Value::Null);

    game.log_out(bob);
    game.advance(seconds(1.0));
    assert_eq!(game.view(ada)["party"]["members"][1]["vitals"], Value::Null);
}

#[test]
fn a_party_outlasts_a_crash_and_renames_and_a_deleted_members_name_inherits_nothing() {
    let (mut game, [ada, bob, cy]) = three();
    game.op("rename ada Ida");
    game.op("rename bob BOB");
    game.advance(ticks(1));
    assert_eq!(shown(&mut game, cy), ["Ida", "BOB", "cy"]);
    assert!(notices(&mut game, cy).is_empty());
    game.disconnect(ada);
    game.crash();
    game.rejoin(bob);
    assert_eq!(shown(&mut game, bob), ["Ida", "BOB", "cy"]);

    game.op("delete Ida");
    assert_eq!(shown(&mut game, bob), ["BOB", "cy"]);
    game.crash();
    let heir = game.join("Ida");
    assert!(shown(&mut game, heir).is_empty());
    assert_eq!(game.op("status cy")["party"]["members"], json!(["BOB", "cy"]));
}

#[test]
fn a_party_stays_as_it_is_while_saving_fails() {
    let (mut game, [ada, ..]) = three();
    let answer = "Parties cannot change while saving fails. Try again later.";
    game.disk.set_full(true);
    assert_eq!(game.notice(ada, "leave"), answer, "the first write is the one that finds out");
    game.op("give ada law_rune 1");
    game.advance(seconds(2.0));
    assert_eq!(game.notice(ada, "dismiss bob"), answer);
    game.disk.set_full(false);
    game.advance(seconds(2.0));
    assert_eq!(shown(&mut game, ada), ["ada", "bob", "cy"]);
}

#[test]
fn members_near_a_kill_share_its_experience_and_each_rolls_their_own_loot() {
    let (mut game, edit) = Game::editable(&[]);
    let wisp = std::fs::read_to_string("../../assets/monsters/meadow_wisp.toml").unwrap();
    let certain: Vec<_> = wisp.split("chance = ").collect();
    let certain = certain.iter().skip(1).fold(certain[0].to_owned(), |text, rest| {
        format!(
            "{text}chance = 1.0{}",
            rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.')
        )
    });
    edit("monsters/meadow_wisp.toml", &certain);
    game.op("reload");
    let [ada, bob, dee] = ["ada", "bob", "dee"].map(|name| game.join_at(name, WISPS));
    let cy = game.join_at("cy", WISPS + Vec2::X * 60.0);
    game.form_party(&[ada, bob, cy]);

    let wealth = |game: &mut Game| {
        [ada, bob, cy, dee].map(|player| {
            let sheet = game.get::<Sheet>(player);
            (sheet.skills["magic"].0, sheet.items.values().sum::<u32>())
        })
    };
    let before = wealth(&mut game);
    hunt(&mut game, ada);
    let after = wealth(&mut game);
    let gains = [0, 1, 2, 3].map(|it| (after[it].0 - before[it].0, after[it].1 - before[it].1));
    let wisp = &CONTENT.catalogue.monsters["meadow_wisp"];
    let share = (u32::from(wisp.health) * 4 / 2, wisp.drops.iter().map(|drop| drop.count).sum());
    assert_eq!(gains, [share, share, (0, 0), (0, 0)]);
    assert!(in_sight(&mut game, dee, is_loot).is_empty());
}

use farstep_server::game::play::parties::{PartyId, Revision};
use serde_json::json;

use super::*;

fn members(game: &mut Game, player: Player) -> Value {
    game.view(player)["party"]["members"].clone()
}

#[test]
fn a_party_spans_worlds_with_its_frames_and_its_chat_and_outlasts_a_crossing_and_a_kill() {
    let mut game = two_worlds(&[]);
    let (ada, bob) = (join(&mut game, "east", "ada"), join(&mut game, "west", "Bob"));
    game.place(bob, GROVE);
    game.form_party(&[ada, bob]);
    game.advance(seconds(2.0));
    let party = game.view(ada)["party"].clone();
    assert_eq!((&party["leader"], &party["members"]), (&json!("ada"), &json!(["ada", "Bob"])));
    assert_eq!(
        (&party["online"]["Bob"]["world"], point(&party["online"]["Bob"]["position"])),
        (&json!("west"), GROVE)
    );
    game.say(ada, "party on my way");
    let heard = game.expect(bob, "chat");
    assert_eq!([&heard["from"], &heard["kind"], &heard["text"]], ["ada", "party", "on my way"]);

    game.travel(ada, "cast tidewatch");
    assert_eq!(
        (game.world_of(ada), members(&mut game, ada)),
        (Some("west"), json!(["ada", "Bob"]))
    );
    game.kill_world("west", false);
    game.start_world("west");
    assert_eq!(game.at("west").op("status bob")["party"]["members"], json!(["ada", "Bob"]));
}

#[test]
fn two_worlds_that_fill_the_last_place_in_one_step_admit_one() {
    let mut game = two_worlds(&[]);
    let party = ["ada", "bob", "cy", "dee"].map(|name| game.at("east").join(name));
    let guests = [("east", "eve"), ("west", "fay")].map(|(world, name)| game.at(world).join(name));
    game.form_party(&party);
    for guest in guests {
        game.say(party[1], &format!("invite {}", game.name(guest)));
        game.expect(guest, "offer");
    }
    guests.iter().for_each(|&guest| game.say(guest, "accept bob"));
    let told = guests.map(|guest| words(game.expect(guest, "notice")));
    assert_eq!(
        told,
        ["You are in a party with ada, bob, cy and dee.", "The party is full: it holds 5."]
    );
    for world in ["east", "west"] {
        assert_eq!(
            game.at(world).op("status eve")["party"]["members"].as_array().unwrap().len(),
            5
        );
    }
}

#[test]
fn a_rename_and_a_deletion_in_one_world_reach_the_members_in_another() {
    let mut game = two_worlds(&[]);
    let players = [("east", "ada"), ("east", "bob"), ("west", "cy")]
        .map(|(world, name)| game.at(world).join(name));
    game.form_party(&players);
    game.at("east").op("rename ada Ida");
    game.advance(seconds(1.0));
    assert_eq!(members(&mut game, players[2]), json!(["Ida", "bob", "cy"]));
    game.op("delete Ida");
    game.advance(seconds(1.0));
    assert_eq!(members(&mut game, players[2]), json!(["bob", "cy"]));
}

#[test]
fn a_led_trip_to_another_world_takes_the_party_there() {
    let mut game = two_worlds(&[]);
    let players @ [ada, bob] = ["ada", "bob"].map(|name| join(&mut game, "east", name));
    game.form_party(&players);
    let runes = game.count(bob, "law_rune");
    game.begin(ada, "lead tidewatch");
    game.expect(bob, "offer");
    game.say(bob, "accept ada");
    for player in players {
        let moved = game.expect(player, "teleported");
        assert_eq!([&moved["route"], &moved["world"]], ["lead", "west"]);
        game.settle(player);
        assert!(game.place_of(player).distance(TIDEWATCH) < 1.0);
    }
    assert_eq!(game.count(bob, "law_rune"), runes - 1);
    assert_eq!(game.database().reservations().count(), 0);
}

#[test]
fn a_world_that_has_missed_a_pruned_row_still_learns_that_the_party_has_ended() {
    let mut game = two_worlds(&[]);
    let party = [join(&mut game, "east", "ada"), join(&mut game, "east", "bob")];
    game.form_party(&party);
    {
        let parties = &mut game.database().parties;
        let id = parties.since(default())[0].id;
        assert!(parties.write(parties.revision(), &[(id, None)]));
        for _ in 0..2 * Revision::REMEMBERED {
            assert!(parties.write(parties.revision(), &[(PartyId(1), None)]));
        }
        assert!(parties.since(default()).iter().all(|row| row.id != id));
    }
    game.advance(seconds(6.0));
    assert_eq!(members(&mut game, party[0]), Value::Null);
}

use farstep_shared::game::{
    protocol::{Login, ServerMessage},
    secret::Secret,
};

use super::*;

#[test]
fn a_login_at_any_world_takes_over_the_character_where_it_is() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", GROVE);
    let spare = game.client("ada");
    game.at("west").rejoin(spare);
    assert!(words(game.expect(ada, "disconnected")).contains("somewhere else"));
    assert_in(&mut game, spare, "east", GROVE);
}

#[test]
fn a_client_whose_world_dies_finds_another_by_itself() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", GROVE);
    game.kill_world("east", true);
    let killed = game.now();
    assert!(words(game.expect(ada, "notice")).contains("Looking for another"));
    assert!(game.expect_at(ada, "joined").0 - killed < LEASE + seconds(2.5));
    assert_in(&mut game, ada, "west", GROVE);
}

#[test]
fn a_search_passes_over_a_world_that_is_full_and_ends_in_words_if_none_answers() {
    for full in ["north", "west"] {
        let mut game =
            Game::realm(&["east", "north", "west"], &["max_players=1", "realm.lease=2s"], 1);
        game.at(full).join("bob");
        let ada = game.at("east").join("ada");
        game.kill_world("east", true);
        game.expect(ada, "joined");
        assert!(game.world_of(ada).is_some_and(|world| world != full));

        ["north", "west"].iter().for_each(|world| game.kill_world(world, false));
        assert!(words(game.expect(ada, "disconnected")).contains("lost"));
    }
}

#[test]
fn a_world_that_restarts_frees_its_characters_at_once() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", GROVE);
    game.start_world("east");
    let restarted = game.now();
    assert!(game.expect_at(ada, "joined").0 - restarted < seconds(1.5));
    assert_in(&mut game, ada, "west", GROVE);
}

#[test]
fn whichever_world_dies_at_whichever_step_the_payment_and_the_arrival_stay_together() {
    for (victim, steps) in
        ["east", "west"].into_iter().flat_map(|it| (0..14).map(move |steps| (it, steps)))
    {
        let mut game =
            two_worlds(&["spell.flight=200ms", "transition.fade_out=100ms", "realm.lease=1s"]);
        let ada = join(&mut game, "east", "ada");
        game.place(ada, GROVE);
        let runes = game.count(ada, "law_rune");
        game.say(ada, "cast tidewatch");
        game.advance(STEP * steps);
        game.kill_world(victim, false);
        game.advance(seconds(7.0));
        let place = [GROVE, TIDEWATCH][(runes - game.count(ada, "law_rune")) as usize];
        assert_in(&mut game, ada, if victim == "east" { "west" } else { "east" }, place);
    }
}

#[test]
fn a_new_name_may_not_pass_for_one_from_another_world() {
    let mut game = two_worlds(&[]);
    game.join("Bob");
    let twin = game.client("B0b");
    game.at("west").connect(twin, None);
    assert!(words(game.expect(twin, "disconnected")).contains("looks too much like"));
    assert_eq!(game.database().characters.len(), 1);
}

/// Puts this ticket in every login that its client sends by replicon.
#[derive(Resource)]
struct Forgery(Secret);

/// The latest ticket that its client was given.
#[derive(Resource)]
struct Kept(Secret);

fn forge(forgery: If<Res<Forgery>>, mut logins: MessageMutator<Login>) {
    logins.read().for_each(|login| login.ticket = Some(forgery.0.0.clone()));
}

fn keep(mut commands: Commands, mut server_messages: MessageReader<ServerMessage>) {
    for message in server_messages.read() {
        if let ServerMessage::Ticket(.., ticket) = message {
            commands.insert_resource(Kept(ticket.clone()));
        }
    }
}

#[test]
fn a_ticket_that_is_forged_misdirected_stale_or_used_changes_nothing() {
    let mut game = Game::realm(&["east", "north", "west"], &[], 1);
    let (ada, spare) = (join(&mut game, "east", "ada"), game.client("ada"));
    game.app(ada).add_systems(Update, keep);
    game.app(spare).add_systems(Update, forge);
    let refused = |game: &mut Game, world: &str, ticket: Option<Secret>| {
        let ticket = ticket.unwrap_or_else(|| game.world(ada).resource::<Kept>().0.clone());
        let epoch = game.database().saved("ada").version.epoch;
        game.world(spare).insert_resource(Forgery(ticket));
        game.at(world).connect(spare, None);
        assert!(
            words(game.expect(spare, "disconnected")).contains("ticket is forged, too old or used")
        );
        game.step();
        assert_eq!(game.database().saved("ada").version.epoch, epoch);
    };
    game.travel(ada, "cast tidewatch");
    refused(&mut game, "west", None);
    assert_in(&mut game, ada, "west", TIDEWATCH);

    game.host("east").is_walled_off = true;
    game.begin(ada, "cast elderwood");
    game.until("the ticket", |game| game.database().saved("ada").ticket.is_some());
    game.advance(3 * STEP);
    game.host("west").is_paused = true;
    refused(&mut game, "east", Some(Secret::from_code("forged")));
    refused(&mut game, "north", None);
    game.advance(seconds(5.0));
    refused(&mut game, "east", None);
}

//! Looking into another world, through a gate or at the end of a cast.

use bevy_replicon::prelude::*;
use farstep_client::{
    game::play::{sight::Abroad, spaces::Elsewhere},
    teleport::{Departed, FarWorld},
};
use farstep_shared::{
    game::{
        protocol::{Look, ServerMessage},
        secret::Secret,
    },
    teleport::{Obstacle, Space},
};

use super::{crossing::standbys, *};

/// Haven's gate leads to Aurora Ridge, which is in `west`.
const BEFORE_THE_GATE: Vec2 = Vec2::new(19.0, 16.0);

/// The names of the players that another world shows.
fn seen_abroad(game: &mut Game, player: Player) -> Vec<String> {
    let world = game.world(player);
    let mut things = world.query_filtered::<&Identity, With<Abroad>>();
    let name = |identity: &Identity| match identity {
        Identity::Player(name) => Some(name.to_string()),
        _ => None,
    };
    things.iter(world).filter_map(name).collect()
}

fn is_showing(game: &mut Game, player: Player) -> bool {
    game.world(player).get_resource::<FarWorld>().is_some_and(|far| far.is_showing)
}

/// Ada looks from `east`. Each world has someone at Aurora Ridge, and `west` has someone elsewhere too.
fn looking_west(settings: &[&str]) -> (Game, Player) {
    let mut game = two_worlds(settings);
    game.at("west").join_at("bob", arrival_of("aurora_ridge"));
    game.join_at("dee", TIDEWATCH);
    game.at("east").join_at("cy", arrival_of("aurora_ridge"));
    let ada = join(&mut game, "east", "ada");
    game.place(ada, BEFORE_THE_GATE);
    game.advance(seconds(2.5));
    (game, ada)
}

#[test]
fn a_gate_shows_who_is_beyond_it_in_that_world_alone_and_only_while_one_stands_before_it() {
    let (mut game, ada) = looking_west(&[]);
    assert_eq!(seen_abroad(&mut game, ada), ["bob"]);
    assert_eq!(game.view(ada)["nearby"], serde_json::json!({}));
    assert_eq!(game.view(ada)["far_world"]["name"], "west");
    assert_eq!(game.database().reservations().count(), 0);
    assert_eq!(game.database().owner_of("ada"), Some("east"));

    game.advance(seconds(30.0));
    assert!(is_showing(&mut game, ada), "it outlasts the time for a login");

    game.place(ada, SHRINE);
    assert_eq!((seen_abroad(&mut game, ada), standbys(&mut game, ada)), (vec![], vec![]));
}

#[test]
fn a_destinations_creatures_come_during_the_cast_and_stay_through_the_crossing() {
    let mut game = two_worlds(&[]);
    game.at("west").join_at("bob", GROVE + 4.0);
    let ada = game.at("east").join_at("ada", GROVE);
    game.begin(ada, "world west");
    game.advance(seconds(1.0));
    assert_eq!(seen_abroad(&mut game, ada), ["bob"]);
    let world = game.world(ada);
    let mut things = world.query_filtered::<(Entity, &Identity), With<Abroad>>();
    let (bob, _) = things.iter(world).find(|it| matches!(it.1, Identity::Player(_))).unwrap();

    assert_in(&mut game, ada, "west", GROVE);
    assert!(!game.world(ada).entity(bob).contains::<Abroad>());
}

#[test]
fn a_world_that_dies_or_hangs_is_veiled_within_a_second_and_the_looker_plays_on() {
    let faults: [fn(&mut Game); 3] = [
        |game| game.kill_world("west", true),
        |game| game.kill_world("west", false),
        |game| game.host("west").is_paused = true,
    ];
    for fault in faults {
        let (mut game, ada) = looking_west(&[]);
        assert!(is_showing(&mut game, ada));
        fault(&mut game);
        game.advance(seconds(1.0));
        assert!(!is_showing(&mut game, ada));

        game.advance(2 * LEASE);
        assert_eq!(
            game.view(ada)["far_world"]["veiled_by"],
            "it is not running, or does not answer"
        );
        assert!(game.events(ada).is_empty() && is_calm(&game.view(ada)));
        game.start_world("west");
        game.until("the view", |game| is_showing(game, ada));
    }
}

#[test]
fn a_full_world_is_veiled_and_says_so() {
    let (mut game, ada) = looking_west(&["max_players=2"]);
    assert!(seen_abroad(&mut game, ada).is_empty() && !is_showing(&mut game, ada));
    assert!(game.view(ada)["far_world"]["veiled_by"].as_str().unwrap().contains("full"));
}

#[test]
fn a_world_that_would_not_let_the_player_in_is_veiled_until_it_would() {
    let (mut game, ada) = looking_west(&[]);
    let mut admission = game.host("west").settings.admission.clone();
    admission.allow_list = true;
    ["allow bob", "allow dee"].iter().for_each(|line| _ = game.op(line));
    game.advance(seconds(1.0));
    game.at("west").server().insert_resource(admission);
    game.advance(seconds(1.0));
    assert!(seen_abroad(&mut game, ada).is_empty() && !is_showing(&mut game, ada));
    assert_eq!(game.view(ada)["far_world"]["veiled_by"], Obstacle::Refused.to_string());

    game.op("allow ada");
    game.advance(seconds(2.0));
    assert_eq!(seen_abroad(&mut game, ada), ["bob"]);
    assert!(is_showing(&mut game, ada));
}

#[test]
fn nothing_of_another_world_is_ever_taken_for_the_players_own() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", SHRINE);
    game.op(&format!("place ada {} {}", BEFORE_THE_GATE.x, BEFORE_THE_GATE.y));
    let mut most = 0;
    for _ in 0..60 {
        game.step();
        let world = game.world(ada);
        let mut things = world.query_filtered::<(&Space, Has<Elsewhere>), With<Abroad>>();
        assert!(
            things.iter(world).all(|(space, is_elsewhere)| space.is_in_far_world() && is_elsewhere)
        );
        most = most.max(things.iter(world).count());
    }
    assert!(most > 0);
}

#[derive(Resource, Default)]
struct LatestPass(Option<Secret>);

/// How many messages `west` sends in a second to a new connection that shows this pass.
fn shown_for(game: &mut Game, pass: &Secret) -> usize {
    // With no link to carry them off, its messages stay where they can be counted.
    let caller = game.at("west").server().spawn(ConnectedClient { max_size: 1200 }).id();
    let message = Look(pass.clone());
    game.server().write_message(FromClient { client_id: ClientId::Client(caller), message });
    game.advance(seconds(1.0));
    let mut messages = game.server().resource_mut::<ServerMessages>();
    messages.drain_sent().filter(|(client, ..)| *client == caller).count()
}

#[test]
fn a_pass_shows_nothing_if_it_is_made_up_or_withdrawn_or_its_world_has_stopped_vouching() {
    let endings: [fn(&mut Game, Player); 2] = [
        |game, ada| game.at("east").place(ada, SHRINE),
        |game, _| {
            game.host("east").is_paused = true;
            game.advance(seconds(3.0));
        },
    ];
    for end in endings {
        let mut game = two_worlds(&[]);
        let ada = game.join_at("ada", SHRINE);
        let note = |mut messages: MessageReader<ServerMessage>, mut latest: ResMut<LatestPass>| {
            for message in messages.read() {
                if let ServerMessage::Outlook(Some(outlook)) = message {
                    latest.0 = outlook.pass.clone().ok();
                }
            }
        };
        game.app(ada).init_resource::<LatestPass>().add_systems(Update, note);
        game.place(ada, BEFORE_THE_GATE);
        game.advance(seconds(1.0));
        let pass = game.world(ada).resource::<LatestPass>().0.clone().unwrap();

        assert_eq!(shown_for(&mut game, &Secret::generate().unwrap()), 0);
        assert!(shown_for(&mut game, &pass) > 0);
        end(&mut game, ada);
        assert_eq!(shown_for(&mut game, &pass), 0);
    }
}

#[test]
fn each_line_said_on_the_way_to_another_world_is_heard_once() {
    let mut game = two_worlds(&[]);
    let bob = game.at("west").join_at("bob", SHRINE);
    let ada = join(&mut game, "east", "ada");
    game.weather(ada).delay = seconds(0.1);
    game.begin(ada, "cast tidewatch");
    game.say(ada, "whisper bob before");
    game.until("the move", |game| game.character(ada).is_none());
    game.say(ada, "whisper bob between");
    game.expect(ada, "released");
    game.say(ada, "whisper bob after");
    game.advance(seconds(2.0));

    let lines = game.forget_events(bob);
    let heard: Vec<_> = lines.iter().filter_map(|line| line["text"].as_str()).collect();
    assert_eq!(heard, ["before", "between", "after"]);
}

#[test]
fn an_opened_gate_shows_who_is_beyond_it_in_the_other_world() {
    let mut game = two_worlds(&[]);
    game.at("west").join_at("bob", TIDEWATCH + 3.0);
    game.at("east").join_at("cy", TIDEWATCH + 3.0);
    let ada = join(&mut game, "east", "ada");
    game.place(ada, SHRINE);
    game.say(ada, "gate tidewatch");
    game.until("the view", |game| is_showing(game, ada));
    game.advance(seconds(3.0));
    assert_eq!(seen_abroad(&mut game, ada), ["bob"]);
}

#[test]
fn a_player_of_another_world_who_is_seen_for_only_a_moment_leaves_no_double_in_this_one() {
    for frames in 0..3 {
        let (mut game, ada) = looking_west(&[]);
        game.at("west").op("send dee aurora_ridge");
        game.until("a sight of dee", |game| seen_abroad(game, ada).len() == 2);
        game.advance(frames * STEP);

        // As the end of a look does.
        let world = game.world(ada);
        let abroad: Vec<_> = world.query_filtered::<Entity, With<Abroad>>().iter(world).collect();
        abroad.into_iter().for_each(|entity| _ = world.despawn(entity));
        let mut doubles = world.query_filtered::<&Space, With<Departed>>();
        let spaces: Vec<_> = doubles.iter(world).collect();
        assert!(!spaces.is_empty() && spaces.iter().all(|it| it.is_in_far_world()), "{spaces:?}");
    }
}

//! What the owner sees of a blink.

use bevy::prelude::*;
use farstep_client::{
    game::play::player::GiveOrder,
    teleport::{LocalTraveller, Presence},
};
use farstep_shared::game::protocol::orders::Order;

use crate::harness::*;

const START: Vec2 = Vec2::new(0.0, 20.0);

/// Where the character is drawn in each frame of the next two seconds, which are neither covered nor locked.
fn watch(game: &mut Game, player: Player) -> Vec<Vec2> {
    let frame = |_| {
        game.step();
        let view = game.view(player);
        assert!(view["cover"] == 0.0 && view["input_locked"] == false);
        point(&view["position"])
    };
    (0..40).map(frame).collect()
}

fn far_from_the_server(name: &str) -> (Game, Player) {
    let mut game = Game::new();
    let player = game.join_at(name, START);
    game.weather(player).delay = seconds(0.2);
    (game, player)
}

#[test]
fn it_shows_at_once_and_the_view_glides_there_and_never_back() {
    let (mut game, ada) = far_from_the_server("ada");
    game.say(ada, "blink 0 90");
    game.step();
    let world = game.world(ada);
    assert!(
        world.query_filtered::<&Presence, With<LocalTraveller>>().single(world).unwrap().flash()
            > 0.0
    );

    let frames = watch(&mut game, ada);

    assert!(frames[0].y > START.y + 2.0, "it has set out before the server has heard");
    assert!(frames.windows(2).all(|it| (-0.01..4.0).contains(&(it[1].y - it[0].y))), "{frames:?}");
    assert!(frames[39].distance(START + Vec2::Y * 10.0) < 0.05);
}

#[test]
fn a_refusal_puts_the_character_back() {
    let (mut game, ada) = far_from_the_server("ada");
    game.say(ada, "blink 0 90");
    game.op("teleblock ada 5s");

    let frames = watch(&mut game, ada);

    assert!(
        frames.iter().any(|it| it.y > START.y + 5.0) && frames[39].distance(START) < 0.05,
        "{frames:?}"
    );
    assert!(game.events(ada).contains(&"teleport_refused"));
}

#[test]
fn a_held_key_walks_on_from_the_landing() {
    let (mut game, ada) = far_from_the_server("ada");
    game.world(ada).trigger(GiveOrder(Order::Steer(Vec2::Y)));
    game.advance(seconds(0.6));
    game.say(ada, "blink 0 90");

    let frames = watch(&mut game, ada);

    assert!(frames.windows(2).all(|it| it[1].y > it[0].y + 0.2), "{frames:?}");
    assert!(game.place_of(ada).y > START.y + 22.0);
}

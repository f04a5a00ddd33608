//! A server that is not ready for a move.

use bevy_farstep::client::TeleportAbandoned;

use super::{prices::Leap, *};

#[derive(Resource)]
struct Loading;

fn loading() -> Plain {
    let mut game = Plain::with_purse();
    game.client().add_observer(|_: On<TeleportAbandoned>| -> () { panic!("it was abandoned") });
    game.stage.server.insert_resource(Loading).add_observer(
        |mut hold: On<HoldMove>, loading: Option<Res<Loading>>| hold.is_held |= loading.is_some(),
    );
    game
}

#[test]
fn a_held_move_waits_under_the_cover() {
    let mut game = loading();
    game.ask(Leap { mana: 3, gold: 0 }, 1.5);
    while game.stage.now() < seconds(10.0) {
        assert_eq!((game.state(), game.cover()), ((Vec3::ZERO, 7, 10), 1.0));
        game.stage.step();
    }
    game.server().remove_resource::<Loading>();
    game.stage.advance(seconds(1.0));
    assert_eq!((game.state(), game.cover()), ((FAR, 7, 10), 0.0));
}

#[test]
fn a_move_that_is_held_too_long_is_refunded() {
    let mut game = loading();
    let causes = record(game.client(), |it: &TeleportCancelled| it.cause.clone());
    game.server().add_observer(|refund: On<RefundTeleport>, saves: TeleportSaves| {
        assert_eq!(saves.of(refund.entity), Some(TeleportSave::default()), "it has not arrived");
    });
    game.ask(Leap { mana: 3, gold: 0 }, 12.0);
    assert_eq!((game.state(), game.cover()), ((Vec3::ZERO, 10, 10), 0.0));
    assert_eq!(causes.try_recv(), Ok(Some(Interruption::NotReady)));
}

#[test]
fn an_unstoppable_move_is_made_when_its_hold_runs_out() {
    let mut game = loading();
    let hero = game.character;
    game.server().force_teleport(hero, &RouteId::RESPAWN, Arrival::at(FAR)).unwrap();
    let waited = game.wait(|game| game.position() == FAR);
    assert!((seconds(12.0)..seconds(13.0)).contains(&waited), "{waited:?}");
}

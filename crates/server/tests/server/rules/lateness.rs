//! A server that is behind its clock.

use std::time::Duration;

use farstep_server::game::play::step::{Lateness, Snapshots};

use super::*;

#[test]
fn a_late_server_takes_every_other_snapshot_and_leaves_nothing_untold() {
    for (late, expected) in [(Duration::ZERO, 20), (STEP, 20), (2 * STEP, 10), (Duration::MAX, 10)]
    {
        let mut game = Game::new();
        let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, GROVE));
        game.server().insert_resource(Lateness(late));
        let before = game.server().resource::<Snapshots>().taken;
        game.say(bob, "walk 20 13");
        game.advance(seconds(2.0));
        assert_eq!(game.server().resource::<Snapshots>().taken - before, expected, "{late:?}");

        let (stopped_at, client) = (game.place_of(bob), game.world(ada));
        let is_bob = |body: &Body| body.position.xz().distance(stopped_at) < 0.1;
        assert!(stopped_at.distance(GROVE) > 1.0);
        assert!(client.query::<&Body>().iter(client).any(|it| is_bob(it) && !it.progress.walking));
        game.travel(bob, "cast tidewatch");
        let is_player = |identity: &Identity, _: &Body| matches!(identity, Identity::Player(_));
        assert_eq!(in_sight(&mut game, ada, is_player).len(), 1);
    }
}

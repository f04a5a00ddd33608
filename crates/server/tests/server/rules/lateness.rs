//! A server that is behind its clock.

use std::time::Duration;

use farstep_server::game::play::step::{GameSystems, Lateness};

use super::*;

#[derive(Resource, Default)]
struct Snapshots(u32);

#[test]
fn a_late_server_takes_every_other_snapshot_and_leaves_nothing_untold() {
    for (late, expected) in [(Duration::ZERO, 20), (STEP, 20), (2 * STEP, 10), (Duration::MAX, 10)]
    {
        let mut game = Game::new();
        let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, GROVE));
        game.server().insert_resource(Lateness(late));
        let count = |mut snapshots: ResMut<Snapshots>| snapshots.0 += 1;
        game.stage
            .server
            .init_resource::<Snapshots>()
            .add_systems(FixedUpdate, count.in_set(GameSystems::Snapshot));
        game.say(bob, "walk 20 13");
        game.advance(seconds(2.0));
        assert_eq!(game.server().resource::<Snapshots>().0, expected, "{late:?}");

        let (stopped_at, client) = (game.place_of(bob), game.world(ada));
        let is_bob = |body: &Body| body.position.xz().distance(stopped_at) < 0.1;
        assert!(stopped_at.distance(GROVE) > 1.0);
        assert!(client.query::<&Body>().iter(client).any(|it| is_bob(it) && !it.progress.walking));
        game.travel(bob, "cast tidewatch");
        let is_player = |identity: &Identity, _: &Body| matches!(identity, Identity::Player(_));
        assert_eq!(in_sight(&mut game, ada, is_player).len(), 1);
    }
}

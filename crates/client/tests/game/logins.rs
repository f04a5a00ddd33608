use bevy::prelude::*;
use bevy_replicon::prelude::ClientSystems;
use farstep_client::teleport::Transition;
use farstep_shared::teleport::{Phase, protocol::Report};

use crate::harness::*;

#[test]
fn a_new_login_learns_of_a_flight_and_renews_no_deadline() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.set_cell_time(ada, seconds(80.0));
    game.begin(ada, "travel haven_tree tidewatch");
    let deadline = game.now() + seconds(10.0);
    game.advance(seconds(4.0));
    game.disconnect(ada);
    game.advance(seconds(2.0));

    game.connect(ada, None);
    game.advance(seconds(1.0));
    assert_eq!(
        (&game.view(ada)["phase"], game.phase(ada)),
        (&"departing".into(), Some(Phase::Departing))
    );

    game.until("the move", |game| game.place_of(ada) == TIDEWATCH);
    assert_eq!(game.now(), deadline);
}

#[test]
fn a_login_in_mid_arrival_reveals_its_own_landing_and_not_a_later_one() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.set_cell_time(ada, seconds(60.0));
    game.op("damage ada 1");
    game.op("place ada 700 520");
    let spare = game.client("ada");
    game.connect(spare, None);
    // Reports and snapshots travel apart. From the second report on, these are held back.
    game.app(spare).add_systems(
        PreUpdate,
        (|mut reports: ResMut<Messages<Report>>, status: Res<Transition>| {
            if status.is_informed() {
                reports.clear();
            }
        })
        .after(ClientSystems::Receive),
    );
    game.step();
    game.until("the first report", |game| {
        let world = game.world(spare);
        !world.resource::<Messages<Report>>().is_empty()
    });
    game.op("place ada -660 560");
    game.expect(spare, "revealed");
    assert_eq!(point(&game.view(spare)["position"]), TIDEWATCH);
}

#[test]
fn a_renamed_player_gets_in_under_any_of_the_names_and_a_stranger_under_none() {
    for order in [["Ada", "Bea", "Cleo"], ["Cleo", "Bea", "Ada"], ["Bea", "Cleo", "Cleo"]] {
        let mut game = Game::new();
        game.join("Ada");
        game.op("give ada sun_sigil 1");
        game.op("rename ada Bea");
        game.op("rename bea Cleo");
        for name in order {
            let stranger = game.client_with(name, "another machine", CONTENT.clone());
            assert!(game.turned_away(stranger, None).contains("another key"), "{name}");
            let own = game.client_with(name, "Ada", CONTENT.clone());
            game.connect(own, None);
            assert_eq!(game.expect(own, "joined")["name"], "Cleo");
            assert_eq!(game.view(own)["items"]["sun_sigil"], 1);
        }
    }
}

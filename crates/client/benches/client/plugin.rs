//! What the plugin costs a host game's server, with none of Farstep's game in it.

use std::time::Duration;

use bevy::prelude::*;
use cpu_time::ThreadTime;
use farstep_server::prelude::*;
use farstep_shared::teleport::testing::{self, Harness};
use farstep_testkit::scorecard::Scorecard;

pub fn score(card: &mut Scorecard) {
    let [small, large] = [1000, 10_000].map(|count| time(count).map(|time| (count, time)));
    let features = [
        ("Installing an atlas", "destinations"),
        ("A second in which nobody travels", "characters"),
        ("Everyone takes a station at once", "characters"),
    ];
    for ((feature, unit), runs) in features.into_iter().zip(small.into_iter().zip(large)) {
        card.feature(
            feature,
            "plugin",
            <[_; 2]>::from(runs).map(|(count, time)| (format!("{count} {unit}"), time)),
        );
    }
}

/// With so many destinations, and a character who travels to each.
fn time(count: u16) -> [Duration; 3] {
    let mut server = testing::app();
    server.add_plugins(TeleportServerPlugin);
    let id = |number: u16| DestinationId::from(&*format!("town_{number}"));
    let spot =
        |number: u16| Vec3::new(f32::from(number % 100 + 1), 0.0, f32::from(number / 100)) * 100.0;
    let town = |number| {
        (id(number), Destination::new("Town", Arrival::at(spot(number))).on_network("rings"))
    };
    let atlas = Atlas {
        destinations: (0..count).map(town).collect(),
        stations: vec![Station::new("ring", "Ring", "rings", Vec3::X)],
        ..default()
    };
    let installing = cpu_time_of(|| Registry::install(server.world_mut(), atlas));

    let mut stage = Harness::new(server);
    let characters: Vec<_> =
        (0..count).map(|_| stage.server.world_mut().spawn(Traveller::default()).id()).collect();
    stage.step();
    let idling = cpu_time_of(|| stage.advance(Duration::from_secs(1)));
    let travelling = cpu_time_of(|| {
        for (number, &character) in (0..).zip(&characters) {
            let request =
                TeleportRequest::Station { station: "ring".into(), destination: id(number) };
            stage.server.world_mut().request_teleport(character, request).unwrap();
        }
        // No client is there to say that it is ready, so each waits as long as the route allows.
        stage.advance(Duration::from_secs(12));
    });
    for (number, &character) in (0..).zip(&characters) {
        assert_eq!(
            stage.server.world().get::<Transform>(character).unwrap().translation,
            spot(number)
        );
    }
    [installing, idling, travelling]
}

fn cpu_time_of(work: impl FnOnce()) -> Duration {
    let began = ThreadTime::now();
    work();
    began.elapsed()
}

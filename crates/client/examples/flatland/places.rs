//! Where teleports lead, as data.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::*;

pub const BLINK: RouteId = RouteId::from_static("blink");
pub const BACK: RouteId = RouteId::from_static("back");
pub const CAMP: Vec3 = Vec3::ZERO;
pub const ORCHARD: Vec3 = Vec3::new(400.0, 0.0, 0.0);
pub const VAULT: Vec3 = Vec3::new(0.0, 0.0, 400.0);
pub const WELL: Vec3 = Vec3::new(-16.0, 0.0, -16.0);
pub const GATE: Vec3 = Vec3::new(1.2, 0.0, -6.0);
pub const HERMIT: Vec3 = Vec3::new(8.0, 0.0, 392.0);

/// The built-in routes with a quicker home, and four more.
pub fn routes() -> Routes {
    let seconds = Duration::from_secs_f32;
    let timings = Timings {
        home_cast: seconds(3.0),
        home_cooldown: seconds(8.0),
        min_black: seconds(0.5),
        ..default()
    };
    let mut routes = Routes::new(&timings);
    routes.insert(Route {
        cast: seconds(0.75),
        cooldown: seconds(3.0),
        ..Route::instant(BLINK, &timings)
    });
    for id in [BACK, RouteId::VISIT] {
        routes.insert(Route { cast: seconds(1.0), ..Route::instant(id, &timings) });
    }
    routes.insert(Route::gate(&timings));
    routes
}

pub fn go_back() -> TeleportRequest {
    TeleportRequest::Custom { route: BACK, destination: None }
}

/// The waystones charge 1 mana, and 10 more for each kilometre.
pub fn fares() -> AtlasExtras {
    let (kind, key, text) = ("mana".into(), "".into(), "mana".into());
    let mana = Requirement { kind, key, amount: 1, text, hint: default() };
    let mut extras = AtlasExtras::default();
    extras.set_fare("waystones".into(), Fare::new(mana, 1, 10.0));
    extras
}

/// In mana.
pub fn price(request: &TeleportRequest, registry: &Registry) -> f32 {
    match request {
        TeleportRequest::Spell(_) => 40.0,
        TeleportRequest::Custom { route, .. } if *route != RouteId::GATE => 10.0,
        _ => registry.fare(request).map_or(0.0, |fare| fare.amount as f32),
    }
}

pub fn atlas() -> Atlas {
    let key = Requirement {
        kind: "keys".into(),
        key: "brass".into(),
        amount: 1,
        text: "The brass key".into(),
        hint: "It lies near the camp.".into(),
    };
    let mut atlas = Atlas::default();
    atlas
        .networks
        .insert("waystones".into(), Network { name: "Waystones".into(), emblem: "".into() });
    for (id, name, position, requirements) in [
        ("camp", "Camp", CAMP, vec![]),
        ("orchard", "Orchard", ORCHARD, vec![]),
        ("vault", "Vault", VAULT, vec![key]),
        ("well", "Well", WELL, vec![Requirement::discovery(&"well".into(), "The well")]),
    ] {
        let (icon, arrival, network) = ("".into(), Arrival::at(position), Some("waystones".into()));
        atlas.destinations.insert(
            id.into(),
            Destination { name: name.into(), icon, arrival, network, requirements },
        );
        atlas.stations.push(Station {
            id: id.into(),
            name: "Waystone".into(),
            description: "It hums.".into(),
            network: "waystones".into(),
            position: position + Vec3::new(-2.8, 0.0, -1.5),
        });
    }
    atlas
}

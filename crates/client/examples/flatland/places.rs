//! Where teleports lead, as data.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::*;

pub const BLINK: RouteId = RouteId::from_static("blink");
pub const CAMP: Vec3 = Vec3::ZERO;
pub const ORCHARD: Vec3 = Vec3::new(400.0, 0.0, 0.0);
pub const VAULT: Vec3 = Vec3::new(0.0, 0.0, 400.0);

/// The built-in routes with a quicker home, and a fifth.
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
    routes
}

/// In mana.
pub fn price(request: &TeleportRequest) -> f32 {
    match request {
        TeleportRequest::Spell(_) => 40.0,
        TeleportRequest::Custom { .. } => 10.0,
        _ => 0.0,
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

//! The landmarks, and the built-in routes. Destinations and stations are in `assets/flatland.atlas.ron`.

use std::time::Duration;

use bevy::prelude::*;
use bevy_farstep::prelude::*;

pub const CAMP: Vec3 = Vec3::ZERO;
pub const ORCHARD: Vec3 = Vec3::new(400.0, 0.0, 0.0);
pub const VAULT: Vec3 = Vec3::new(0.0, 0.0, 400.0);
pub const GATE: Vec3 = Vec3::new(1.2, 0.0, -6.0);
pub const SQUIRE: Vec3 = Vec3::new(397.0, 0.0, -2.0);
pub const HERMIT: Vec3 = Vec3::new(8.0, 0.0, 392.0);

/// The plugin's routes with a quicker home, and those for visits and gates.
pub fn routes() -> Routes {
    let seconds = Duration::from_secs_f32;
    let timings = Timings {
        home_cast: seconds(3.0),
        home_cooldown: seconds(8.0),
        min_black: seconds(0.5),
        ..default()
    };
    let mut routes = Routes::new(&timings);
    routes.insert(Route::instant(RouteId::VISIT, &timings).with_cast(seconds(1.0)));
    routes.insert(Route::gate(&timings));
    routes
}

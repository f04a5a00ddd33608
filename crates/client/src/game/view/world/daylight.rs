//! The hour and the light of each biome, and the light indoors.

use bevy::prelude::*;
use farstep_shared::{
    game::world::{Biome, Climate, Interior},
    teleport::Facing,
};

use crate::game::{
    play::streaming::WARM_RADIUS,
    sculpt::linear,
    view::{camera::FARTHEST_ZOOM, paint::Air},
};

/// The fog is total this far from the camera, so that the edge of the built cells is never seen.
pub(super) const FOG_END: f32 = WARM_RADIUS - FARTHEST_ZOOM;

struct Daylight {
    /// The horizon, the zenith, the sunlight and the shade.
    colours: [u32; 4],
    /// Its compass bearing and its height in degrees, and its strength. It falls across each town's first view.
    sun: [f32; 3],
    fog_start: f32,
    dusk: f32,
}

fn daylight(biome: Biome) -> Daylight {
    let (colours, sun, fog_start, dusk) = match biome {
        Biome::Meadow => {
            ([0xd8e8f0, 0x4f94e0, 0xffe6b4, 0x94a4d0], [250.0, 38.0, 1.25], 55.0, 0.25)
        }
        Biome::Coast => ([0xdcf2f6, 0x2f98ec, 0xfff4dc, 0x90b4d8], [205.0, 44.0, 1.15], 70.0, 0.1),
        Biome::Forest => ([0x4f8478, 0x1f4c5c, 0xffd884, 0x6c9ca4], [15.0, 36.0, 1.05], 10.0, 1.0),
        Biome::Snow => ([0xe4d4e4, 0x4c74c8, 0xffcca4, 0x8ca0dc], [105.0, 24.0, 1.3], 45.0, 0.55),
        Biome::Ash => ([0x8c4434, 0x241828, 0xff9c5c, 0x8884b4], [75.0, 24.0, 1.7], 25.0, 0.8),
        Biome::Desert => ([0xf8d4a0, 0x4894d0, 0xffdca0, 0x988cc0], [290.0, 28.0, 1.45], 55.0, 0.2),
        Biome::Aurora => ([0x18284e, 0x050818, 0x7c9cd0, 0x44548c], [230.0, 40.0, 1.0], 70.0, 1.0),
        Biome::Sky => ([0xffdcc0, 0x5c88dc, 0xffd8a0, 0xb4a8d8], [325.0, 17.0, 1.3], 60.0, 0.5),
        Biome::Blight => ([0x5c6484, 0x161630, 0xb8f0d8, 0x7c74ac], [300.0, 27.0, 1.15], 8.0, 0.9),
    };
    Daylight { colours, sun, fog_start, dusk }
}

/// The sun only tells one face of a thing from another. The pools of light are painted on the walls and floors.
fn indoors(interior: Interior) -> Air {
    let (haze, sunlight, shade) = match interior {
        Interior::Timber => (0x4a2c1c, 0xb89c78, 0xe0ccb4),
        Interior::Stone => (0x10121e, 0x7c90a0, 0xa8acd0),
    };
    Air {
        horizon: linear(haze),
        zenith: linear(haze),
        sun: Vec3::new(-0.45, 0.75, 0.48).normalize(),
        dusk: 1.0,
        sunlight: linear(sunlight),
        shade: linear(shade),
        fog_start: 14.0,
        fog_end: 90.0,
        night: 0.0,
    }
}

/// The air is a function of place alone, so it changes with the cut and never drifts in after it.
pub(super) fn air_of(climate: &Climate) -> Air {
    if let Some(interior) = climate.interior() {
        return indoors(interior);
    }
    let [horizon, zenith, sunlight, shade] =
        [0, 1, 2, 3].map(|part| climate.blend(|biome| linear(daylight(biome).colours[part])));
    let towards_sun = |biome| {
        let [bearing, height, _] = daylight(biome).sun;
        Facing(bearing).rotation() * Quat::from_rotation_x(height.to_radians()) * Vec3::NEG_Z
    };
    Air {
        horizon,
        zenith,
        sun: climate.blend(towards_sun).normalize(),
        dusk: climate.blend(|biome| daylight(biome).dusk),
        sunlight: sunlight * climate.blend(|biome| daylight(biome).sun[2]),
        shade,
        fog_start: climate.blend(|biome| daylight(biome).fog_start),
        fog_end: FOG_END,
        night: climate.share(Biome::Aurora).powi(4),
    }
}

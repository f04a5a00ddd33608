//! The ground, in pale colours that leave the bright ones for what stands on it.

use bevy::prelude::*;
use farstep_shared::game::world::{Biome, Cover, Ground, SEA_LEVEL, Unfit};
use image::RgbImage;

pub(super) const TOO_STEEP: [u8; 3] = [150, 140, 135];
pub(super) const BLOCKED: [u8; 3] = [96, 104, 92];

const WALL: [u8; 3] = [186, 180, 174];

/// Paints a space's map into a square at the picture's left, which is as high as the picture.
pub(super) fn paint(ground: &Ground, picture: &mut RgbImage) {
    const BLOCK: u32 = 2;
    let (area, size) = (ground.land.landscape().map_area(), picture.height());
    let corners = || (0..size).step_by(BLOCK as usize);
    for (x, y) in corners().flat_map(|y| corners().map(move |x| (x, y))) {
        let point = area.min + (UVec2::new(x, y).as_vec2() + 0.6) * area.width() / size as f32;
        let colour = colour(ground, point).into();
        (0..BLOCK * BLOCK).for_each(|it| picture.put_pixel(x + it % BLOCK, y + it / BLOCK, colour));
    }
}

fn colour(ground: &Ground, point: Vec2) -> [u8; 3] {
    let (terrain, Some(surface)) = (&ground.land.terrain, ground.terrain(point)) else {
        return WALL;
    };
    let feet = Vec3::new(point.x, surface.height, point.y);
    let soil = match (ground.footing(feet), terrain.cover(point).filter(|it| it.1 > 0.5)) {
        (Err(Unfit::UnderWater), _) if ground.top(point).is_none_or(|top| top.y <= SEA_LEVEL) => {
            return [170, 204, 228];
        }
        (Err(Unfit::InWall | Unfit::OutsideWorld), _) => return WALL,
        (Err(Unfit::InLava), _) => return [240, 130, 60],
        (Err(Unfit::TooSteep), _) => return TOO_STEEP,
        (Err(_), _) => return BLOCKED,
        (Ok(_), _) if ground.land.floor_plan().is_some() => Vec3::new(246.0, 236.0, 214.0),
        (Ok(_), Some((Cover::Crops, _))) => Vec3::new(226.0, 210.0, 140.0),
        (Ok(_), Some(_)) => Vec3::new(246.0, 236.0, 214.0),
        (Ok(_), None) => terrain.climate(point).blend(tint),
    };
    let light = (0.98 - 0.22 * (surface.normal.x + surface.normal.z)).clamp(0.8, 1.08);
    (soil * light).to_array().map(|channel| channel as u8)
}

fn tint(biome: Biome) -> Vec3 {
    Vec3::from(match biome {
        Biome::Meadow | Biome::Sky => [200.0, 220.0, 176.0],
        Biome::Coast => [218.0, 226.0, 184.0],
        Biome::Forest => [166.0, 198.0, 160.0],
        Biome::Snow | Biome::Aurora => [232.0, 237.0, 244.0],
        Biome::Ash => [190.0, 178.0, 176.0],
        Biome::Desert => [238.0, 218.0, 172.0],
        Biome::Blight => [188.0, 186.0, 202.0],
    })
}

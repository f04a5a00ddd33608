//! Paints the island for the world map, in the background.

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use farstep_shared::game::world::{EXTENT, Ground, Terrain};

use super::symbols::square_image;
use crate::game::{
    background::Priority, play::streaming::map_colour, session::IslandChanged,
    view::frame::ViewSystems,
};

const PIXELS: usize = 640;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|_: On<IslandChanged>, mut commands: Commands| {
        commands.run_system_cached(start_painting)
    })
    .add_systems(Startup, start_painting)
    .add_systems(Update, finish_painting.in_set(ViewSystems::Draw));
}

#[derive(Resource)]
pub(super) struct Chart {
    pub image: Handle<Image>,
    painting: Option<Task<Image>>,
}

/// Where a point of the island lies on the chart, from 0 to 1.
pub(super) fn share(point: Vec2) -> Vec2 {
    point / (2.0 * EXTENT) + 0.5
}

fn start_painting(mut commands: Commands, ground: Res<Ground>, mut images: ResMut<Assets<Image>>) {
    let island = ground.island.clone();
    let painting = Priority::Idle.spawn(async move { paint(&island.terrain).await });
    commands.insert_resource(Chart {
        image: images.add(square_image(1, vec![[31, 111, 174, 255]])),
        painting: Some(painting),
    });
}

async fn paint(terrain: &Terrain) -> Image {
    let spacing = 2.0 * EXTENT / PIXELS as f32;
    let row = |z: usize| -> Vec<_> {
        let points = (0..=PIXELS).map(|x| Vec2::new(x as f32, z as f32) * spacing - EXTENT);
        points.map(|point| Vec3::new(point.x, terrain.height(point), point.y)).collect()
    };
    let mut pixels = Vec::with_capacity(PIXELS * PIXELS);
    let mut north = row(0);
    for z in 1..=PIXELS {
        let south = row(z);
        let normal = |x: usize| (south[x] - north[x]).cross(north[x + 1] - north[x]).normalize();
        pixels.extend((0..PIXELS).map(|x| map_colour(terrain, north[x], normal(x))));
        north = south;
        Priority::Idle.pause().await;
    }
    square_image(PIXELS, pixels)
}

fn finish_painting(mut chart: ResMut<Chart>, mut images: ResMut<Assets<Image>>) -> Result {
    if let Some(image) = chart.painting.as_mut().and_then(check_ready) {
        images.insert(&chart.image, image)?;
        chart.painting = None;
    }
    Ok(())
}

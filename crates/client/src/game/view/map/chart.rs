//! Paints the space in view for the world map, in the background.

use std::sync::Arc;

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use farstep_shared::game::world::{CellId, Ground, Grounds, Land};

use super::symbols::square_image;
use crate::game::{
    background::Priority,
    play::streaming::{map_colour, plan_colour, stamp},
    view::frame::ViewSystems,
};

const PIXELS: usize = 640;
/// In metres.
const WIDEST_WITH_PROPS: f32 = 950.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Charts>().add_systems(
        Update,
        (start_painting.run_if(resource_changed::<Ground>), finish_painting)
            .chain()
            .in_set(ViewSystems::Camera),
    );
}

/// The chart of the space in view, and then the island's, which takes too long to paint on every return.
#[derive(Resource, Default)]
pub(super) struct Charts(Vec<Chart>);

struct Chart {
    land: Arc<Land>,
    image: Handle<Image>,
    painting: Option<Task<Image>>,
}

impl Charts {
    pub fn image(&self) -> Handle<Image> {
        self.0.first().map(|chart| chart.image.clone()).unwrap_or_default()
    }
}

/// Where a point lies on its space's chart, from 0 to 1.
pub(super) fn share(ground: &Ground, point: Vec2) -> Vec2 {
    let area = ground.land.landscape().map_area();
    (point - area.min) / area.size()
}

fn start_painting(
    (ground, grounds): (Res<Ground>, Res<Grounds>),
    mut charts: ResMut<Charts>,
    mut images: ResMut<Assets<Image>>,
) {
    let mut old = std::mem::take(&mut charts.0);
    let mut wanted = vec![&ground.land, &grounds.island().land];
    wanted.dedup_by_key(|land| land.fingerprint);
    for land in wanted {
        let kept = old.extract_if(.., |it| it.land.fingerprint == land.fingerprint).next();
        charts.0.push(kept.unwrap_or_else(|| Chart {
            land: land.clone(),
            image: images.add(square_image(1, vec![[31, 111, 174, 255]])),
            painting: Some(Priority::Idle.spawn(paint(land.clone(), land.landscape().map_area()))),
        }));
    }
}

/// A square of the land. One that is small enough has its buildings and its trees.
pub(super) async fn paint(land: Arc<Land>, area: Rect) -> Image {
    let terrain = &land.terrain;
    let spacing = area.width() / PIXELS as f32;
    let row = |z: usize| -> Vec<_> {
        let points = (0..=PIXELS).map(|x| Vec2::new(x as f32, z as f32) * spacing + area.min);
        points.map(|point| Vec3::new(point.x, terrain.height(point), point.y)).collect()
    };
    let mut pixels = Vec::with_capacity(PIXELS * PIXELS);
    let mut north = row(0);
    for z in 1..=PIXELS {
        let south = row(z);
        let normal = |x: usize| (south[x] - north[x]).cross(north[x + 1] - north[x]).normalize();
        pixels.extend((0..PIXELS).map(|x| match land.floor_plan() {
            Some(plan) => plan_colour(plan, north[x].xz()),
            None => map_colour(terrain, north[x], normal(x)),
        }));
        north = south;
        Priority::Idle.pause().await;
    }
    for id in CellId::covering(area).filter(|_| area.width() <= WIDEST_WITH_PROPS) {
        let props = land.cell(id).into_iter().flat_map(|cell| &cell.props);
        props.for_each(|prop| stamp(prop, &land, area, &mut pixels));
        Priority::Idle.pause().await;
    }
    square_image(PIXELS, pixels)
}

fn finish_painting(mut charts: ResMut<Charts>, mut images: ResMut<Assets<Image>>) -> Result {
    for chart in &mut charts.0 {
        if let Some(image) = chart.painting.as_mut().and_then(check_ready) {
            images.insert(&chart.image, image)?;
            chart.painting = None;
        }
    }
    Ok(())
}

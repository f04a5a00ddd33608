//! Zooms and pans the world map.

use bevy::{prelude::*, ui_widgets::observe};

use super::{chart::share, symbols::pointed_at};
use crate::{
    game::view::{camera::notches, frame::ViewSystems, open::Panel},
    teleport::LocalTraveller,
};

/// The side of the map's frame, as a percentage of the window's height.
pub(super) const SIDE: f32 = 88.0;
const CLOSEST: f32 = 6.0;
/// Each notch of the wheel, or press of a button.
const STEP: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lens>().add_systems(
        Update,
        (reset.run_if(resource_changed::<Panel>), place_sheet).chain().after(ViewSystems::Draw),
    );
}

/// The part of the chart that shows, within a square from 0 to 1.
#[derive(Resource, PartialEq)]
struct Lens(Rect);

impl Default for Lens {
    fn default() -> Self {
        Self(Rect::new(0.0, 0.0, 1.0, 1.0))
    }
}

impl Lens {
    /// Keeps the chart's point `at` under the point `under` of the frame.
    fn show(&mut self, at: Vec2, under: Vec2, steps: f32) {
        let side = (self.0.width() / STEP.powf(steps)).clamp(1.0 / CLOSEST, 1.0);
        let min = (at - under * side).clamp(Vec2::ZERO, Vec2::splat(1.0 - side));
        self.0 = Rect { min, max: min + side };
    }
}

/// The chart and its pins, inside a [`frame`].
#[derive(Component, Default)]
#[require(Node { position_type: PositionType::Absolute, ..default() })]
pub(super) struct MapSheet;

#[derive(Component)]
struct Frame;

pub(super) fn frame(side: Val) -> impl Bundle {
    (
        Frame,
        Node { width: side, height: side, overflow: Overflow::clip(), ..default() },
        observe(scroll),
        observe(drag),
    )
}

/// A button's zoom, which closes in on the player.
pub(super) fn zoom(world: &mut World, steps: f32) {
    if let Ok(player) = world.query_filtered::<&Transform, With<LocalTraveller>>().single(world) {
        let at = share(player.translation.xz());
        world.resource_mut::<Lens>().show(at, Vec2::splat(0.5), steps);
    }
}

fn scroll(
    scroll: On<Pointer<Scroll>>,
    frame: Single<(&ComputedNode, &UiGlobalTransform), With<Frame>>,
    scale: Res<UiScale>,
    mut lens: ResMut<Lens>,
) {
    let under = pointed_at(scroll.pointer_location.position, *frame, &scale) + 0.5;
    let at = lens.0.min + under * lens.0.width();
    lens.show(at, under, notches(&scroll));
}

fn drag(
    drag: On<Pointer<Drag>>,
    frame: Single<(&ComputedNode, &UiGlobalTransform), With<Frame>>,
    scale: Res<UiScale>,
    mut lens: ResMut<Lens>,
) {
    let now = drag.pointer_location.position;
    let [from, to] = [now - drag.delta, now].map(|it| pointed_at(it, *frame, &scale) + 0.5);
    let at = lens.0.min + from * lens.0.width();
    lens.show(at, to, 0.0);
}

fn reset(mut lens: ResMut<Lens>) {
    *lens = default();
}

fn place_sheet(lens: Res<Lens>, mut sheet: Single<&mut Node, With<MapSheet>>) {
    let side = 100.0 / lens.0.width();
    let (left, top) = (percent(-side * lens.0.min.x), percent(-side * lens.0.min.y));
    let node = Node { left, top, width: percent(side), height: percent(side), ..sheet.clone() };
    sheet.set_if_neq(node);
}

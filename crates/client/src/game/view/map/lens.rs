//! Zooms and pans the world map.

use bevy::{ecs::system::SystemParam, prelude::*, ui_widgets::observe};

use super::chart::share;
use crate::{
    game::view::{
        camera::notches,
        form_factor::{FormFactor, OnPhone},
        frame::ViewSystems,
        open::Panel,
        theme::pointed_at,
        touch::{Pinched, Swiped},
    },
    teleport::LocalTraveller,
};

/// The side of the map's frame, as a percentage of the window's height.
pub(super) const SIDE: f32 = 88.0;
const CLOSEST: f32 = 12.0;
/// For each of the columns beside the map. They share what room a phone has left.
pub(super) const COLUMN_ON_A_PHONE: OnPhone = OnPhone(|node, form| match form {
    FormFactor::Upright => {
        Node { height: auto(), flex_grow: 1.0, min_width: px(0), row_gap: px(6), ..node }
    }
    _ => Node { min_width: px(0), row_gap: px(6), ..node },
});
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
pub(super) struct Lens(pub Rect);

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

/// The square that the map is seen through.
pub(super) fn frame(size: Node) -> impl Bundle {
    (
        (Frame, Node { overflow: Overflow::clip(), ..size }),
        observe(|scroll: On<Pointer<Scroll>>, mut hand: Hand| {
            let at = scroll.pointer_location.position;
            hand.pull(at, at, notches(&scroll));
        }),
        observe(|drag: On<Pointer<Drag>>, mut hand: Hand| {
            let to = drag.pointer_location.position;
            hand.pull(to - drag.delta, to, 0.0);
        }),
        observe(|swipe: On<Swiped>, mut hand: Hand| hand.pull(swipe.from, swipe.to, 0.0)),
        observe(|pinch: On<Pinched>, mut hand: Hand| {
            hand.pull(pinch.from, pinch.to, pinch.spread.log(STEP));
        }),
    )
}

/// A button's zoom, which closes in on the player.
pub(super) fn zoom(world: &mut World, steps: f32) {
    if let Ok(player) = world.query_filtered::<&Transform, With<LocalTraveller>>().single(world) {
        let at = share(world.resource(), player.translation.xz());
        world.resource_mut::<Lens>().show(at, Vec2::splat(0.5), steps);
    }
}

/// Moves the map by points of the screen.
#[derive(SystemParam)]
struct Hand<'w, 's> {
    frame: Single<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform), With<Frame>>,
    scale: Res<'w, UiScale>,
    lens: ResMut<'w, Lens>,
}

impl Hand<'_, '_> {
    /// Brings what is under `from` to `to`, and zooms in about it.
    fn pull(&mut self, from: Vec2, to: Vec2, steps: f32) {
        let [from, to] = [from, to].map(|it| pointed_at(it, *self.frame, &self.scale) + 0.5);
        let at = self.lens.0.min + from * self.lens.0.width();
        self.lens.show(at, to, steps);
    }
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

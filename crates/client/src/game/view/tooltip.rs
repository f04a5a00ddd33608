use bevy::{
    picking::{hover::HoverMap, pointer::PointerId},
    prelude::*,
    window::PrimaryWindow,
};

use super::{
    frame::ViewSystems,
    keys::{Control, Keys},
    theme::{self, Style},
};
use crate::teleport::TeleportStatus;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, follow_pointer.in_set(ViewSystems::Draw));
}

/// Shown while the pointer is over this node.
#[derive(Component)]
pub(super) struct Tooltip(pub String);

/// Its key is named after the tooltip's first line.
#[derive(Component)]
pub(super) struct Shortcut(pub Control);

/// The tooltips of what this holds open beside it, and not over it.
#[derive(Component, Default)]
pub(super) struct KeptClear;

/// The tooltips of what this holds would cover the cast bar, so they wait until it has gone.
#[derive(Component)]
pub(super) struct UnderCastBar;

#[derive(Component)]
struct Bubble;

#[derive(Component)]
struct Words;

fn spawn(mut commands: Commands, style: Res<Style>) {
    let layout = Node {
        position_type: PositionType::Absolute,
        display: Display::None,
        padding: UiRect::axes(px(10), px(6)),
        ..theme::column(0.0)
    };
    commands.spawn((
        Bubble,
        style.panel(layout),
        GlobalZIndex(50),
        Pickable::IGNORE,
        children![(
            Words,
            style.text("", 13.0, style.text),
            Node { max_width: px(280), ..default() }
        )],
    ));
}

fn follow_pointer(
    hover: Res<HoverMap>,
    tooltips: Query<(Entity, &Tooltip, Option<&Shortcut>)>,
    parents: Query<&ChildOf>,
    panels: Query<(&ComputedNode, &UiGlobalTransform), With<KeptClear>>,
    (status, under_bar): (Res<TeleportStatus>, Query<(), With<UnderCastBar>>),
    keys: Keys,
    window: Single<&Window, With<PrimaryWindow>>,
    scale: Res<UiScale>,
    bubble: Single<&mut Node, With<Bubble>>,
    mut words: Single<&mut Text, With<Words>>,
) {
    let mut bubble = bubble.into_inner();
    let hovered = hover.get(&PointerId::Mouse).into_iter().flat_map(|hits| hits.keys());
    let covers_bar = |entity| {
        status.cast().is_some() && parents.iter_ancestors(entity).any(|it| under_bar.contains(it))
    };
    let tip = tooltips
        .iter_many(hovered)
        .find(|&(entity, ..)| !covers_bar(entity))
        .zip(window.cursor_position());
    theme::show(bubble.reborrow(), tip.is_some());
    let Some(((entity, Tooltip(tip), shortcut), pointer)) = tip else { return };
    let mut tip = tip.clone();
    if let Some(Shortcut(control)) = shortcut {
        tip.insert_str(
            tip.find('\n').unwrap_or(tip.len()),
            &format!(" ({})", keys.label(*control)),
        );
    }
    words.set_if_neq(Text(tip));

    let (at, size) = (pointer / scale.0, window.size() / scale.0);
    let (x, gap) = match panels.iter_many(parents.iter_ancestors(entity)).next() {
        Some((node, middle)) => (
            middle.translation.x * node.inverse_scale_factor,
            Vec2::X * node.size.x * node.inverse_scale_factor / 2.0 - Vec2::Y * 18.0,
        ),
        None => (at.x, Vec2::Y * 34.0),
    };
    // It opens towards the middle of the screen, so it never leaves it.
    let sides = |at: f32, size: f32, gap: f32| {
        if at < size / 2.0 { (px(at + gap), auto()) } else { (auto(), px(size - at + gap)) }
    };
    let ((left, right), (top, bottom)) =
        (sides(x, size.x, gap.x + 8.0), sides(at.y, size.y, gap.y));
    bubble.set_if_neq(Node { left, right, top, bottom, ..bubble.clone() });
}

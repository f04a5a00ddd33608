use bevy::{
    picking::{hover::HoverMap, pointer::PointerId},
    prelude::*,
    window::PrimaryWindow,
};

use super::{
    frame::ViewSystems,
    theme::{self, Style},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, follow_pointer.in_set(ViewSystems::Draw));
}

/// Shown while the pointer is over this node.
#[derive(Component)]
pub(super) struct Tooltip(pub String);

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
    tooltips: Query<&Tooltip>,
    window: Single<&Window, With<PrimaryWindow>>,
    scale: Res<UiScale>,
    bubble: Single<&mut Node, With<Bubble>>,
    mut words: Single<&mut Text, With<Words>>,
) {
    let mut bubble = bubble.into_inner();
    let hovered = hover.get(&PointerId::Mouse).into_iter().flat_map(|hits| hits.keys());
    let tip = tooltips.iter_many(hovered).next().zip(window.cursor_position());
    theme::show(bubble.reborrow(), tip.is_some());
    let Some((tooltip, pointer)) = tip else { return };
    words.set_if_neq(Text(tooltip.0.clone()));

    // It opens towards the middle of the screen, so it never leaves it.
    let (at, size) = (pointer / scale.0, window.size() / scale.0);
    let sides = |at: f32, size: f32, gap: f32| {
        if at < size / 2.0 { (px(at + gap), auto()) } else { (auto(), px(size - at + gap)) }
    };
    let ((left, right), (top, bottom)) = (sides(at.x, size.x, 8.0), sides(at.y, size.y, 34.0));
    bubble.set_if_neq(Node { left, right, top, bottom, ..bubble.clone() });
}

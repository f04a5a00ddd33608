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

const GAP: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, follow_pointer.in_set(ViewSystems::Draw));
}

/// Shown while the pointer is over this node.
#[derive(Component)]
pub(super) struct Tooltip(pub String);

/// Its key is named after the tooltip's first line.
#[derive(Component)]
pub(super) struct Shortcut(pub Control);

/// Where the tooltips of what this holds open, so that they cover none of it.
#[derive(Component, Default)]
pub(super) enum KeptClear {
    #[default]
    Beside,
    Above,
}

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
    panels: Query<(&KeptClear, &ComputedNode, &UiGlobalTransform)>,
    keys: Keys,
    window: Single<&Window, With<PrimaryWindow>>,
    scale: Res<UiScale>,
    bubble: Single<(&mut Node, &ComputedNode), With<Bubble>>,
    mut words: Single<&mut Text, With<Words>>,
) {
    let (mut bubble, laid_out) = bubble.into_inner();
    let hovered = hover.get(&PointerId::Mouse).into_iter().flat_map(|hits| hits.keys());
    let tip = tooltips.iter_many(hovered).next().zip(window.cursor_position());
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
    let panel =
        panels.iter_many(parents.iter_ancestors(entity)).next().map(|(side, node, middle)| {
            let scale = node.inverse_scale_factor;
            (side, Rect::from_center_size(middle.translation * scale, node.size * scale))
        });
    // It opens towards the middle of the screen, so it never leaves it.
    let sides = |at: f32, size: f32, gap: f32| {
        if at < size / 2.0 { (px(at + gap), auto()) } else { (auto(), px(size - at + gap)) }
    };
    let ((left, right), (top, bottom)) = match panel {
        None => (sides(at.x, size.x, GAP), sides(at.y, size.y, 34.0)),
        Some((KeptClear::Beside, panel)) => {
            (sides(panel.center().x, size.x, panel.half_size().x + GAP), sides(at.y, size.y, -18.0))
        }
        Some((KeptClear::Above, panel)) => {
            let highest = laid_out.size.y * laid_out.inverse_scale_factor;
            (sides(at.x, size.x, GAP), (auto(), px(size.y - (panel.min.y - GAP).max(highest))))
        }
    };
    bubble.set_if_neq(Node { left, right, top, bottom, ..bubble.clone() });
}

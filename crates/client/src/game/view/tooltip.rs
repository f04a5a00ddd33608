//! The bubble that explains what the pointer is on. It keeps off the player's character.

use bevy::{
    ecs::system::SystemParam,
    picking::{hover::HoverMap, pointer::PointerId},
    prelude::*,
    window::PrimaryWindow,
};

use super::{
    frame::ViewSystems,
    keys::{Control, Keys},
    theme::{self, Style},
};
use crate::teleport::{GateCamera, LocalTraveller};

const GAP: f32 = 8.0;
/// With its portal, in metres.
const PLAYER_SIZE: Vec2 = Vec2::new(2.6, 2.6);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, follow_pointer.in_set(ViewSystems::Draw));
}

/// Shown while the pointer is over this node.
#[derive(Component)]
pub(super) struct Tooltip(pub String);

/// Its key is named after the tooltip's first line.
#[derive(Component)]
pub(super) struct Shortcut(pub Control);

/// Where the tooltips of what this holds open, so that they cover none of it if there is room.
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
    panels: Query<(Entity, &KeptClear)>,
    nodes: Query<(&ComputedNode, &UiGlobalTransform)>,
    keys: Keys,
    window: Single<&Window, With<PrimaryWindow>>,
    stage: Stage,
    bubble: Single<(Entity, &mut Node, &mut UiTransform, &mut Visibility), With<Bubble>>,
    mut words: Single<&mut Text, With<Words>>,
) {
    let (bubble, node, mut transform, mut visibility) = bubble.into_inner();
    let hovered = hover.get(&PointerId::Mouse).into_iter().flat_map(|hits| hits.keys());
    let tip = tooltips.iter_many(hovered).next().zip(window.cursor_position());
    theme::show(node, tip.is_some());
    let Some(((entity, Tooltip(tip), shortcut), pointer)) = tip else { return };
    let mut tip = tip.clone();
    if let Some(Shortcut(control)) = shortcut {
        tip.insert_str(
            tip.find('\n').unwrap_or(tip.len()),
            &format!(" ({})", keys.label(*control)),
        );
    }
    let rect_of = |entity| {
        nodes.get(entity).map_or(Rect::default(), |(node, middle)| {
            let scale = node.inverse_scale_factor;
            Rect::from_center_size(middle.translation * scale, node.size * scale)
        })
    };
    // Its place depends on its size, which new words have only in the next frame.
    let size = rect_of(bubble).size();
    let is_measured = !words.set_if_neq(Text(tip)) && size != Vec2::ZERO;
    visibility.set_if_neq(if is_measured { Visibility::Inherited } else { Visibility::Hidden });

    let layout = Layout {
        size,
        pointer: pointer / stage.scale.0,
        screen: window.size() / stage.scale.0,
        subject: rect_of(entity),
        player: stage.player().unwrap_or_default(),
    };
    let corner = match panels.iter_many(parents.iter_ancestors(entity)).next() {
        None => layout.by_the_pointer(),
        Some((panel, KeptClear::Beside)) => layout.beside(rect_of(panel)),
        Some((panel, KeptClear::Above)) => layout.above(rect_of(panel)),
    };
    let corner = corner.min(layout.screen - size).max(Vec2::ZERO);
    let corner = (corner * stage.scale.0).round() / stage.scale.0;
    transform.set_if_neq(UiTransform::from_translation(Val2::px(corner.x, corner.y)));
}

#[derive(SystemParam)]
struct Stage<'w, 's> {
    camera: Single<'w, 's, (&'static Camera, &'static Transform), With<GateCamera>>,
    player: Query<'w, 's, &'static Transform, With<LocalTraveller>>,
    scale: Res<'w, UiScale>,
}

impl Stage<'_, '_> {
    /// What the player's character and its portal cover, in the UI's pixels.
    fn player(&self) -> Option<Rect> {
        let ((camera, eye), feet) = (*self.camera, self.player.single().ok()?.translation);
        let [one, other] = [(-1.0, 0.0), (1.0, PLAYER_SIZE.y)].map(|(side, height)| {
            let corner = feet + eye.right() * side * PLAYER_SIZE.x / 2.0 + Vec3::Y * height;
            camera.world_to_viewport(&(*eye).into(), corner).ok()
        });
        Some(Rect::from_corners(one? / self.scale.0, other? / self.scale.0).inflate(GAP))
    }
}

/// What decides a bubble's top left corner, in the UI's pixels.
struct Layout {
    size: Vec2,
    pointer: Vec2,
    screen: Vec2,
    /// The node that the tooltip is about.
    subject: Rect,
    player: Rect,
}

impl Layout {
    /// Towards the middle of the screen.
    fn by_the_pointer(&self) -> Vec2 {
        let gap = Vec2::new(GAP, 34.0);
        let is_near_the_origin = self.pointer.cmplt(self.screen / 2.0);
        Vec2::select(is_near_the_origin, self.pointer + gap, self.pointer - gap - self.size)
    }

    /// Where the player stands too near the panel for that, it stays in the panel's own column.
    fn beside(&self, panel: Rect) -> Vec2 {
        let (beside, within) = match panel.center().x < self.screen.x / 2.0 {
            true => (panel.max.x + GAP, panel.min.x),
            false => (panel.min.x - GAP - self.size.x, panel.max.x - self.size.x),
        };
        if beside >= self.player.max.x || beside + self.size.x <= self.player.min.x {
            return Vec2::new(beside, self.pointer.y - 18.0);
        }
        let over = |rect: Rect| rect.min.y - GAP - self.size.y;
        let fits = |top: &f32| (0.0..=self.screen.y - self.size.y).contains(top);
        let top = [over(panel), self.subject.max.y + GAP].into_iter().find(fits);
        Vec2::new(within, top.unwrap_or(over(self.subject)))
    }

    /// It steps aside for the player.
    fn above(&self, panel: Rect) -> Vec2 {
        let corner = self.by_the_pointer().with_y(panel.min.y - GAP - self.size.y);
        if Rect::from_corners(corner, corner + self.size).intersect(self.player).is_empty() {
            corner
        } else if self.pointer.x < self.player.center().x {
            corner.with_x(self.player.min.x - self.size.x)
        } else {
            corner.with_x(self.player.max.x)
        }
    }
}

//! The bubble that explains what the pointer is on. It keeps off the player's character.
//!
//! Bevy's [`Popover`] puts the bubble next to its parent and inside the window. The parent is an empty
//! anchor node, which is moved over whatever the bubble must not cover.

use bevy::{
    ecs::system::SystemParam,
    picking::{hover::HoverMap, pointer::PointerId},
    prelude::*,
    ui_widgets::popover::{Popover, PopoverAlign, PopoverPlacement, PopoverSide},
    window::PrimaryWindow,
};

use super::{
    form_factor::FormFactor,
    frame::ViewSystems,
    keys::{Control, Keys},
    theme::{self, Style},
    touch::{FINGER, Gesture},
};
use crate::teleport::{GateCamera, LocalTraveller};

const GAP: f32 = 8.0;
const WIDEST: f32 = 303.0;
/// A bubble wraps its words to fit between a panel and the player, down to this width.
const NARROWEST: f32 = 190.0;
/// The room that a bubble of four lines needs above a panel.
const HEADROOM: f32 = 88.0;
/// The width and height of the player's character with its portal, in metres.
const PLAYER_SIZE: Vec2 = Vec2::new(2.6, 2.6);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, follow_pointer.in_set(ViewSystems::Draw));
}

/// Shown while the mouse is over this node, or a finger is held on it.
#[derive(Component)]
pub struct Tooltip(pub String);

/// Adds this control's key to the first line of the node's [`Tooltip`].
#[derive(Component)]
pub(super) struct Shortcut(pub Control);

/// On a panel: where its descendants' tooltips open, so that they do not cover the panel.
#[derive(Component, Default)]
pub(super) enum KeptClear {
    #[default]
    Beside,
    Above,
}

#[derive(Component)]
struct Anchor;

#[derive(Component)]
struct Bubble;

#[derive(Component)]
struct BubbleText;

fn spawn(mut commands: Commands, style: Res<Style>) {
    let layout = Node {
        position_type: PositionType::Absolute,
        padding: UiRect::axes(px(10), px(6)),
        ..default()
    };
    let bubble = (
        (Bubble, Popover::default(), style.panel(layout), Pickable::IGNORE),
        children![(BubbleText, style.text("", 13.0, style.text))],
    );
    let hidden = Node { display: Display::None, ..default() };
    commands.spawn((Anchor, hidden, GlobalZIndex(50), Pickable::IGNORE, children![bubble]));
}

fn follow_pointer(
    (hover, gesture, form): (Res<HoverMap>, Res<Gesture>, Res<FormFactor>),
    tooltips: Query<(Entity, &Tooltip, Option<&Shortcut>)>,
    parents: Query<&ChildOf>,
    panels: Query<(Entity, &KeptClear)>,
    keys: Keys,
    measures: Measures,
    anchor: Single<&mut Node, With<Anchor>>,
    bubble: Single<(&mut Node, &mut Popover), (With<Bubble>, Without<Anchor>)>,
    mut text: Single<&mut Text, With<BubbleText>>,
) {
    let (mut anchor, (node, mut popover)) = (anchor.into_inner(), bubble.into_inner());
    let has_mouse = !form.is_phone() && measures.window.cursor_position().is_some();
    let pointer = gesture.is_hold().then_some(FINGER).or(has_mouse.then_some(PointerId::Mouse));
    let hovered = pointer.and_then(|it| hover.get(&it)).into_iter().flat_map(|hits| hits.keys());
    let tip = tooltips.iter_many(hovered).next();
    let Some((entity, Tooltip(tip), shortcut)) = tip else { return theme::show(anchor, false) };
    let mut tip = tip.clone();
    if let Some(Shortcut(control)) = shortcut.filter(|_| !form.is_phone()) {
        let end_of_title = tip.find('\n').unwrap_or(tip.len());
        tip.insert_str(end_of_title, &format!(" ({})", keys.label(*control)));
    }
    text.set_if_neq(Text(tip));

    let (subject, player) = (measures.node(entity), measures.player());
    let Layout { around, sides, aligns, max_width } = match panels
        .iter_many(parents.iter_ancestors(entity))
        .next()
    {
        _ if form.is_phone() => Layout::clear_of_the_finger(subject, measures.width()),
        None => Layout::next_to(subject),
        Some((panel, KeptClear::Above)) => Layout::above(measures.node(panel), subject, player),
        Some((panel, KeptClear::Beside)) => Layout::beside(measures.node(panel), subject, player),
    };
    anchor.set_if_neq(Node {
        position_type: PositionType::Absolute,
        left: px(around.min.x),
        top: px(around.min.y),
        width: px(around.width()),
        height: px(around.height()),
        ..default()
    });
    node.map_unchanged(|node| &mut node.max_width).set_if_neq(px(max_width));
    let positions = sides.iter().flat_map(|&side| {
        aligns.iter().map(move |&align| PopoverPlacement { side, align, gap: GAP })
    });
    popover.set_if_neq(Popover { positions: positions.collect(), window_margin: 0.0 });
}

/// Measures things on the screen, in the UI's pixels.
#[derive(SystemParam)]
struct Measures<'w, 's> {
    window: Single<'w, 's, &'static Window, With<PrimaryWindow>>,
    camera: Single<'w, 's, (&'static Camera, &'static Transform), With<GateCamera>>,
    player: Query<'w, 's, &'static Transform, With<LocalTraveller>>,
    nodes: Query<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform)>,
    scale: Res<'w, UiScale>,
}

impl Measures<'_, '_> {
    fn width(&self) -> f32 {
        self.window.width() / self.scale.0
    }

    fn node(&self, entity: Entity) -> Rect {
        self.nodes.get(entity).map_or(Rect::default(), |(node, middle)| {
            let scale = node.inverse_scale_factor;
            Rect::from_center_size(middle.translation * scale, node.size * scale)
        })
    }

    /// What the player's character and its portal cover, or the middle of the screen if they are out of view.
    fn player(&self) -> Rect {
        let (camera, eye) = *self.camera;
        let [one, other] = [(-1.0, 0.0), (1.0, PLAYER_SIZE.y)].map(|(side, height)| {
            let feet = self.player.single().ok()?.translation;
            let corner = feet + eye.right() * side * PLAYER_SIZE.x / 2.0 + Vec3::Y * height;
            camera.world_to_viewport(&(*eye).into(), corner).ok()
        });
        let middle = self.window.size() / 2.0;
        let (one, other) = one.zip(other).unwrap_or((middle, middle));
        Rect::from_corners(one / self.scale.0, other / self.scale.0).inflate(GAP)
    }
}

/// Where a bubble may open. The first side and alignment that fit in the window are taken.
struct Layout {
    /// The anchor's rectangle.
    around: Rect,
    sides: &'static [PopoverSide],
    aligns: &'static [PopoverAlign],
    max_width: f32,
}

impl Layout {
    const ANY_ALIGN: &[PopoverAlign] =
        &[PopoverAlign::Center, PopoverAlign::Start, PopoverAlign::End];
    const ABOVE_OR_BELOW: &[PopoverSide] = &[PopoverSide::Top, PopoverSide::Bottom];

    fn next_to(subject: Rect) -> Self {
        let (sides, aligns) = (Self::ABOVE_OR_BELOW, Self::ANY_ALIGN);
        Self { around: subject, sides, aligns, max_width: WIDEST }
    }

    /// Opens well above or below the subject, and as near to it as a narrow screen allows.
    fn clear_of_the_finger(subject: Rect, screen_width: f32) -> Self {
        let max_width = WIDEST.min(screen_width - 2.0 * GAP);
        let inset = max_width / 2.0 + GAP;
        let middle =
            subject.center().with_x(subject.center().x.max(inset).min(screen_width - inset));
        let around = Rect::from_center_size(middle, Vec2::new(1.0, subject.height() + 4.0 * GAP));
        Self { around, sides: Self::ABOVE_OR_BELOW, aligns: &[PopoverAlign::Center], max_width }
    }

    /// Opens level with the subject, between the panel and the player. If that gap is too narrow, it opens
    /// within the panel's own column.
    fn beside(panel: Rect, subject: Rect, player: Rect) -> Self {
        let around = Rect::new(panel.min.x, subject.min.y, panel.max.x, subject.max.y);
        let (room, inwards, outer_edge): (_, &[_], &[_]) =
            match panel.center().x < player.center().x {
                true => (player.min.x - panel.max.x, &[PopoverSide::Right], &[PopoverAlign::Start]),
                false => (panel.min.x - player.max.x, &[PopoverSide::Left], &[PopoverAlign::End]),
            };
        let (sides, aligns, room) = match room - GAP >= NARROWEST {
            true => (inwards, Self::ANY_ALIGN, room - GAP),
            false => (Self::ABOVE_OR_BELOW, outer_edge, room + panel.width()),
        };
        Self { around, sides, aligns, max_width: room.floor().clamp(NARROWEST, WIDEST) }
    }

    /// Opens above the panel, over the subject. If the player stands too near the panel for that, it opens
    /// to the side of the player that the subject is on.
    fn above(panel: Rect, subject: Rect, player: Rect) -> Self {
        let (edge, aligns): (_, &[_]) = match subject.center().x < player.center().x {
            _ if panel.min.y - player.max.y >= HEADROOM => (subject.center().x, Self::ANY_ALIGN),
            true => (subject.max.x.min(player.min.x), &[PopoverAlign::End, PopoverAlign::Center]),
            false => {
                (subject.min.x.max(player.max.x), &[PopoverAlign::Start, PopoverAlign::Center])
            }
        };
        let around = Rect::from_center_size(Vec2::new(edge, panel.min.y), Vec2::ONE);
        Self { around, sides: &[PopoverSide::Top], aligns, max_width: WIDEST }
    }
}

//! Whether the UI is laid out for a mouse or for fingers, and how a node differs between the two.
//!
//! A node is written for the desktop. [`OnPhone`], [`DesktopOnly`] and [`PhoneOnly`] say what changes, and
//! hold when the phone is turned or the player takes up another device.

use bevy::{
    input::{InputSystems, mouse::MouseButtonInput, touch::TouchPhase},
    prelude::*,
    text::EditableText,
    ui::UiSystems,
    ui_widgets::{Button, Slider},
    window::PrimaryWindow,
};

use crate::teleport::{TeleportStyle, widget::show};

/// The least width and height of anything that a finger must hit, in logical pixels.
pub(super) const TOUCH_TARGET: f32 = 44.0;
/// No phone's shorter side is this long, in logical pixels.
const PHONE_SIDE: f32 = 500.0;
/// No phone's screen has fewer physical pixels to a logical one.
const PHONE_DENSITY: f32 = 1.5;
/// A narrower window is upright, however little of its height an on-screen keyboard leaves.
const NARROWEST_SIDEWAYS: f32 = 560.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PointingDevice>()
        .init_resource::<FormFactor>()
        .add_systems(PreUpdate, (note_device, choose).chain().after(InputSystems))
        .add_systems(PostUpdate, (adapt, leave_out).chain().before(UiSystems::Prepare));
}

/// What the player last pointed with. A platform that knows beforehand may insert it.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum PointingDevice {
    /// A small, dense window is then taken for a phone's.
    #[default]
    Unknown,
    Mouse,
    Touch,
}

/// Any touch screen, a tablet's too, has one of the phone's two layouts.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum FormFactor {
    #[default]
    Desktop,
    Upright,
    Sideways,
}

impl FormFactor {
    pub fn is_phone(self) -> bool {
        self != Self::Desktop
    }
}

/// Makes a node's layout on a phone from its layout on a desktop. `display` is left alone.
#[derive(Component, Clone, Copy)]
pub(super) struct OnPhone(pub fn(Node, FormFactor) -> Node);

impl OnPhone {
    pub const FULL_WIDTH: Self =
        Self(|node, _| Node { width: percent(100), min_width: px(0), ..node });
    /// For a button among several in a narrow row.
    pub const NARROW: Self =
        Self(|node, _| Node { min_width: px(0), padding: UiRect::horizontal(px(4)), ..node });
    /// For buttons that share a narrow row's whole width.
    pub const SHARE_ROW: Self =
        Self(|node, form| Node { flex_grow: 1.0, ..Self::NARROW.0(node, form) });
}

#[derive(Component)]
pub(super) struct DesktopOnly;

#[derive(Component)]
pub(super) struct PhoneOnly;

/// What a node goes back to, while it is laid out for a phone.
#[derive(Component)]
struct DesktopLayout(Node);

fn is_phone_sized(window: &Window) -> bool {
    window.size().min_element() < PHONE_SIDE
}

/// A finger counts once it lifts, so that nothing moves from under it.
fn note_device(
    mut touches: MessageReader<TouchInput>,
    mut clicks: MessageReader<MouseButtonInput>,
    mut moves: MessageReader<CursorMoved>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut device: ResMut<PointingDevice>,
) {
    let has_touched = touches.read().filter(|touch| touch.phase == TouchPhase::Ended).count() > 0;
    let (has_clicked, has_moved) = (clicks.read().count() > 0, moves.read().count() > 0);
    let latest = match *device {
        _ if has_touched => PointingDevice::Touch,
        PointingDevice::Unknown if has_clicked || has_moved => PointingDevice::Mouse,
        // On X11 a finger moves the cursor too, and in a phone's browser a pen passes for a mouse.
        PointingDevice::Touch if has_clicked && !is_phone_sized(&window) => PointingDevice::Mouse,
        same => same,
    };
    device.set_if_neq(latest);
}

fn choose(
    device: Res<PointingDevice>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut form: ResMut<FormFactor>,
    style: ResMut<TeleportStyle>,
) {
    let is_touch = match *device {
        PointingDevice::Unknown => {
            is_phone_sized(&window) && window.scale_factor() >= PHONE_DENSITY
        }
        known => known == PointingDevice::Touch,
    };
    style.map_unchanged(|style| &mut style.touch).set_if_neq(is_touch);
    form.set_if_neq(match is_touch {
        false => FormFactor::Desktop,
        true if window.width() < window.height().max(NARROWEST_SIDEWAYS) => FormFactor::Upright,
        true => FormFactor::Sideways,
    });
}

type IsTarget = Or<(With<Button>, With<Slider>, With<EditableText>)>;

/// Applies each [`OnPhone`], and makes every button, slider and field large enough for a finger.
fn adapt(
    mut commands: Commands,
    form: Res<FormFactor>,
    nodes: Query<
        (Entity, &mut Node, Option<&OnPhone>, Option<&DesktopLayout>),
        Or<(With<OnPhone>, IsTarget)>,
    >,
    targets: Query<(), IsTarget>,
) {
    for (entity, mut node, on_phone, saved) in nodes {
        if form.is_phone() == saved.is_some() && !form.is_changed() {
            continue;
        }
        let mut layout = saved.map_or(&*node, |saved| &saved.0).clone();
        if form.is_phone() {
            commands.entity(entity).try_insert(DesktopLayout(layout.clone()));
            if let Some(OnPhone(change)) = on_phone {
                layout = change(layout, *form);
            }
            if targets.contains(entity) {
                layout.min_width = finger_sized(layout.min_width);
                layout.min_height = finger_sized(layout.min_height);
            }
        } else {
            commands.entity(entity).try_remove::<DesktopLayout>();
        }
        layout.display = node.display;
        node.set_if_neq(layout);
    }
}

fn finger_sized(least: Val) -> Val {
    match least {
        Val::Px(pixels) => px(pixels.max(TOUCH_TARGET)),
        _ => px(TOUCH_TARGET),
    }
}

fn leave_out(
    form: Res<FormFactor>,
    nodes: Query<(&mut Node, Has<PhoneOnly>), Or<(With<PhoneOnly>, With<DesktopOnly>)>>,
) {
    for (node, is_for_phones) in nodes {
        show(node, is_for_phones == form.is_phone());
    }
}

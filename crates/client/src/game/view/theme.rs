//! The game's fonts and the pieces that its screens are made of. The palette is [`TeleportStyle`],
//! so the plugin's widgets and the game's cannot drift apart.

use bevy::{
    input_focus::{InputFocus, InputFocusVisible, tab_navigation::TabIndex},
    prelude::*,
    text::{EditableText, TextCursorStyle},
    ui_widgets::{Activate, observe},
    window::PrimaryWindow,
};
use farstep_shared::{
    game::{
        language::tr,
        routes::{ITEM, LEAD, RECALL, RETURN, WORLD},
    },
    teleport::RouteId,
};

use super::{
    form_factor::{DesktopOnly, FormFactor, OnPhone, PhoneOnly, TOUCH_TARGET},
    keys::{Control, KeyCap},
};
pub(super) use crate::teleport::{
    TeleportStyle as Style,
    widget::{show, whole_screen},
};
use crate::{
    game::{preferences::Preferences, view::icon::Icon},
    teleport::{PortalColours, PortalShape, PortalShapes, Veil},
};

/// The HUD is laid out for a window of this size, and scales with the real one.
const DESIGN_SIZE: Vec2 = Vec2::new(1200.0, 675.0);
/// A touch screen that is larger than this, on its side, has a larger UI. A smaller one has the same.
const LARGEST_PHONE: Vec2 = Vec2::new(800.0, 520.0);

/// Each route's portal, and whatever else belongs to that route. Home has the style's blue.
pub(super) const RETURN_COLOUR: Color = Color::srgb_u8(0xff, 0xb0, 0x3c);
pub(super) const RECALL_COLOUR: Color = Color::srgb_u8(0x5c, 0xe8, 0x7c);
pub(super) const VISIT_COLOUR: Color = Color::srgb_u8(0xff, 0x78, 0xb8);
pub(super) const GATE_COLOUR: Color = Color::srgb_u8(0x54, 0xe4, 0xf4);
pub(super) const WORLD_COLOUR: Color = Color::srgb_u8(0xdc, 0xd8, 0xff);
/// The led trip, and all else that belongs to the party.
pub(super) const PARTY_COLOUR: Color = Color::srgb_u8(0xc8, 0xf0, 0x50);
const ITEM_COLOUR: Color = Color::srgb_u8(0xb0, 0x60, 0xff);

pub(super) fn plugin(app: &mut App) {
    let world = app.world_mut();
    let mut font = |bytes: &[u8]| world.add_asset(Font::from_bytes(bytes.to_vec()));
    let style = Style {
        font: font(notosans::REGULAR_TTF),
        bold_font: font(notosans::BOLD_TTF),
        ..default()
    };
    let glyphs = Glyphs(font(Icon::FONT));
    let portals = [
        (RETURN, RETURN_COLOUR),
        (RECALL, RECALL_COLOUR),
        (RouteId::VISIT, VISIT_COLOUR),
        (ITEM, ITEM_COLOUR),
        (LEAD, PARTY_COLOUR),
        (WORLD, WORLD_COLOUR),
        (RouteId::GATE, GATE_COLOUR),
    ];
    app.insert_resource(PortalColours::from_iter(portals));
    app.insert_resource(PortalShapes::from_iter([
        (RETURN, PortalShape::new(Veil::Hourglass)),
        (RECALL, PortalShape::new(Veil::Spire)),
        (RouteId::VISIT, PortalShape::new(Veil::Funnel)),
        (ITEM, PortalShape::new(Veil::Bowl)),
        (WORLD, PortalShape::new(Veil::Dome)),
        (LEAD, PortalShape::new(Veil::Bowl).with_radius(2.3)),
    ]));
    app.insert_resource(style).insert_resource(glyphs).add_systems(
        Update,
        (scale, ring_focus, reduce_motion.run_if(resource_changed::<Preferences>)),
    );
}

#[derive(Resource)]
pub(super) struct Glyphs(Handle<Font>);

/// Text that is a picture, and so means nothing to a screen reader.
#[derive(Component)]
pub(super) struct Decorative;

impl Glyphs {
    pub fn icon(&self, icon: Icon, size: f32, colour: Color) -> impl Bundle + use<> {
        let font =
            TextFont { font: self.0.clone().into(), font_size: FontSize::Px(size), ..default() };
        (Text::new(icon.unicode()), font, TextColor(colour), Decorative, Pickable::IGNORE)
    }
}

pub(super) fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() }
}

pub(super) fn row(gap: f32) -> Node {
    Node { column_gap: px(gap), align_items: AlignItems::Center, ..default() }
}

/// Keeps text readable over the world.
pub(super) fn shadow() -> TextShadow {
    TextShadow { offset: Vec2::splat(1.2), color: Color::BLACK.with_alpha(0.9) }
}

/// The backing of a name that floats over the world or a map.
pub(super) fn name_backing(style: &Style) -> impl Bundle + use<> {
    let (padding, border_radius) = (UiRect::horizontal(px(5)), BorderRadius::all(px(5)));
    (
        Node { padding, border_radius, flex_shrink: 0.0, ..default() },
        BackgroundColor(style.panel.with_alpha(0.8)),
    )
}

/// The name of the key that does this. A phone shows none.
pub(super) fn key_cap(style: &Style, control: Control, size: f32) -> impl Bundle + use<> {
    (KeyCap(control), DesktopOnly, style.bold("", size, style.highlight))
}

/// The word under a tab's icon on a phone, where nothing can be hovered over. Give it a `Caption`.
pub(super) fn tab_caption(style: &Style) -> impl Bundle + use<> {
    (PhoneOnly, Decorative, style.text("", 10.0, style.faint))
}

/// What a button does.
pub(super) trait Action: Fn(&mut World) + Clone + Send + Sync + 'static {}

impl<F: Fn(&mut World) + Clone + Send + Sync + 'static> Action for F {}

/// Makes a button run this when it is activated.
pub(super) fn on_activate(action: impl Action) -> impl Bundle {
    observe(move |_: On<Activate>, mut commands: Commands| commands.queue(action.clone()))
}

/// A button that Tab can reach.
pub(super) fn menu_button<A: Action>(style: &Style, text: &str, action: A) -> impl Bundle + use<A> {
    (style.text_button(text), TabIndex(0), on_activate(action))
}

/// A button for a tight spot.
pub(super) fn small_button<A: Action>(
    style: &Style,
    text: &str,
    action: A,
) -> impl Bundle + use<A> {
    let layout = Node {
        padding: UiRect::axes(px(10), px(3)),
        justify_content: JustifyContent::Center,
        flex_shrink: 0.0,
        ..default()
    };
    (
        style.button(layout),
        on_activate(action),
        children![style.bold(text.to_owned(), 13.0, style.text)],
    )
}

/// The cross that closes something on a phone, which has no Esc key.
pub(super) fn close_button<A: Action>(
    style: &Style,
    glyphs: &Glyphs,
    action: A,
) -> impl Bundle + use<A> {
    let layout = Node { justify_content: JustifyContent::Center, flex_shrink: 0.0, ..default() };
    (
        (
            style.button(layout),
            PhoneOnly,
            AccessibleLabel::new(tr!("hud-close")),
            on_activate(action),
        ),
        children![glyphs.icon(Icon::X, 20.0, style.text)],
    )
}

pub(super) fn text_field(style: &Style, label: &str, value: &str) -> impl Bundle + use<> {
    (
        Node {
            flex_grow: 1.0,
            padding: UiRect::axes(px(10), px(7)),
            border: px(1.5).all(),
            border_radius: BorderRadius::all(px(7)),
            ..default()
        },
        // It has no limit, since Bevy would drop what is over one without a word. Its reader refuses it.
        (EditableText::new(value), TextLayout::no_wrap()),
        TextFont { font: style.font.clone().into(), font_size: FontSize::Px(15.0), ..default() },
        (TextColor(style.text), TextCursorStyle { color: style.highlight, ..default() }),
        (BackgroundColor(Color::BLACK.with_alpha(0.6)), BorderColor::all(style.border)),
        (TabIndex(0), AccessibleLabel::new(label)),
        // Bevy would add the padding to a least height.
        OnPhone(|node, _| Node {
            height: px(TOUCH_TARGET),
            padding: UiRect::axes(px(10), px(12)),
            ..node
        }),
    )
}

/// A bar's trough. Give it a [`filling`].
pub(super) fn trough(width: Val, height: f32) -> impl Bundle {
    let node = Node {
        width,
        height: px(height),
        border_radius: BorderRadius::all(px(height / 2.0)),
        ..default()
    };
    (node, BackgroundColor(Color::BLACK.with_alpha(0.8)), Pickable::IGNORE)
}

pub(super) fn filling(share: f32, colour: Color) -> impl Bundle {
    let node = Node {
        width: percent(100.0 * share),
        height: percent(100),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    (node, BackgroundColor(colour), Pickable::IGNORE)
}

/// Sets a [`filling`]'s share of its trough. It moves in steps, since Bevy lays the HUD out again at each.
pub(super) fn fill_to(filling: Mut<Node>, share: f32) {
    let width = percent((200.0 * share).round() / 2.0);
    filling.map_unchanged(|node| &mut node.width).set_if_neq(width);
}

/// Where a pointer is on a node, from −0.5 at its left and top to 0.5.
pub(super) fn pointed_at(
    pointer: Vec2,
    (node, middle): (&ComputedNode, &UiGlobalTransform),
    scale: &UiScale,
) -> Vec2 {
    let physical = pointer / (scale.0 * node.inverse_scale_factor);
    node.normalize_point(*middle, physical).unwrap_or_default()
}

fn reduce_motion(preferences: Res<Preferences>, style: ResMut<Style>) {
    style.map_unchanged(|style| &mut style.reduced_motion).set_if_neq(preferences.reduced_motion);
}

fn scale(
    window: Single<&Window, With<PrimaryWindow>>,
    preferences: Res<Preferences>,
    form: Res<FormFactor>,
    mut scale: ResMut<UiScale>,
) {
    // In steps, since every new scale draws every glyph again.
    let steps = |ratio: Vec2| (ratio.min_element() * 10.0).floor() / 10.0;
    let size = window.size();
    let fit = match form.is_phone() {
        true => steps(Vec2::new(size.max_element(), size.min_element()) / LARGEST_PHONE).max(1.0),
        false => steps(size / DESIGN_SIZE).max(0.4) * preferences.ui_scale.factor(),
    };
    if scale.0 != fit {
        scale.0 = fit;
    }
}

fn ring_focus(
    mut commands: Commands,
    focus: Res<InputFocus>,
    visible: Res<InputFocusVisible>,
    style: Res<Style>,
    stops: Query<Entity, With<TabIndex>>,
) {
    for stop in stops.iter().filter(|_| focus.is_changed() || visible.is_changed()) {
        let colour =
            if visible.0 && focus.get() == Some(stop) { style.highlight } else { Color::NONE };
        commands.entity(stop).try_insert(Outline::new(px(2), px(1), colour));
    }
}

//! The pieces that the widgets are made of, for a HUD of your own that matches them.
//!
//! [`TeleportStyle`] builds the texts, panels and buttons. Any widget's plugin adds the systems that work
//! them.

use bevy::{
    picking::hover::Hovered,
    prelude::*,
    ui::{InteractionDisabled, Pressed},
    ui_widgets::{
        ActivateOnPress, Button, ControlOrientation, ScrollArea, Scrollbar, ScrollbarThumb,
    },
};

use super::{
    icons, key_labels, phrase::Phrase, sets::TeleportClientSystems, style::TeleportStyle,
    wording::TeleportWording,
};

/// Adds what all widgets share. Each widget's plugin calls it, so that any widget can be used alone.
pub(super) fn require(app: &mut App) {
    if !app.is_plugin_added::<WidgetPlugin>() {
        app.add_plugins(WidgetPlugin);
    }
}

struct WidgetPlugin;

impl Plugin for WidgetPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<TeleportStyle>()
            .init_resource::<TeleportWording>()
            .add_plugins((icons::plugin, key_labels::plugin))
            .add_observer(spring_back)
            .add_systems(
                Update,
                (reword, shade_buttons, hide_idle_scrollbars).after(TeleportClientSystems::Draw),
            );
    }
}

/// Keeps a node's text in the current wording, or its accessible label if the node has no text.
#[derive(Component)]
pub(super) struct Worded(pub Phrase<'static>);

fn reword(
    mut commands: Commands,
    wording: Res<TeleportWording>,
    nodes: Query<(Entity, Ref<Worded>, Option<&mut Text>)>,
) {
    for (entity, worded, text) in nodes {
        if wording.is_changed() || worded.is_changed() {
            let words = wording.say(worded.0);
            match text {
                Some(mut text) => text.0 = words,
                None => _ = commands.entity(entity).try_insert(AccessibleLabel(words)),
            }
        }
    }
}

/// A button that acts on every press. It does not wait for the release, since at a few frames a second
/// a whole click can fit inside one frame.
#[derive(Component, Default)]
#[require(Button, ActivateOnPress)]
pub struct PushButton;

/// Releases a [`PushButton`] at once. Bevy ignores a press on a button that is still `Pressed`, and misses
/// the release if the button was disabled meanwhile, or if the pointer reached it in the same frame.
fn spring_back(
    add: On<Add, Pressed>,
    mut commands: Commands,
    buttons: Query<(), With<PushButton>>,
) {
    if buttons.contains(add.entity) {
        commands.entity(add.entity).try_remove::<Pressed>();
    }
}

impl TeleportStyle {
    /// Running text.
    pub fn text<T: Into<String>>(&self, text: T, size: f32, colour: Color) -> impl Bundle + use<T> {
        lettering(text.into(), &self.font, size, colour)
    }

    /// Bold text.
    pub fn bold<T: Into<String>>(&self, text: T, size: f32, colour: Color) -> impl Bundle + use<T> {
        lettering(text.into(), &self.bold_font, size, colour)
    }

    /// A framed panel with this layout.
    pub fn panel(&self, layout: Node) -> impl Bundle + use<> {
        let node =
            Node { border: px(1.5).all(), border_radius: BorderRadius::all(px(10)), ..layout };
        (node, BackgroundColor(self.panel), BorderColor::all(self.border))
    }

    /// A button with this layout, which lights up under the pointer and dims when disabled.
    pub fn button(&self, layout: Node) -> impl Bundle + use<> {
        let node = Node {
            border: px(1.5).all(),
            border_radius: BorderRadius::all(px(7)),
            align_items: AlignItems::Center,
            ..layout
        };
        let behaviour = (PushButton, Hovered::default(), Shaded);
        (node, behaviour, BackgroundColor(self.button), BorderColor::all(self.border))
    }

    /// A button that holds a few words.
    pub fn text_button(&self, text: &str) -> impl Bundle + use<> {
        let layout = Node {
            padding: UiRect::axes(px(16), px(7)),
            min_width: px(84),
            justify_content: JustifyContent::Center,
            ..default()
        };
        (self.button(layout), children![self.bold(text.to_owned(), 15.0, self.text)])
    }

    /// Spawns an empty column that scrolls once `parent` has no more room for it, and returns it. Its
    /// scrollbar stands just to its right, so leave 10 px of padding there.
    pub fn spawn_scroll_area(
        &self,
        commands: &mut Commands,
        parent: Entity,
        row_gap: f32,
    ) -> Entity {
        let column = Node { flex_direction: FlexDirection::Column, min_height: px(0), ..default() };
        let frame = commands.spawn((column.clone(), ChildOf(parent))).id();
        let rows = Node { overflow: Overflow::scroll_y(), row_gap: px(row_gap), ..column };
        let list = commands.spawn((ScrollArea, rows, ChildOf(frame))).id();
        let track = Node {
            position_type: PositionType::Absolute,
            right: px(-8),
            width: px(6),
            height: percent(100),
            border_radius: BorderRadius::all(px(3)),
            ..default()
        };
        let thumb = ScrollbarThumb { border_radius: track.border_radius, ..default() };
        commands.spawn((
            (Scrollbar::new(list, ControlOrientation::Vertical, 24.0), HiddenWhenIdle),
            (track, BackgroundColor(self.button), Visibility::Hidden, ChildOf(frame)),
            children![(thumb, BackgroundColor(self.highlight))],
        ));
        list
    }
}

#[derive(Component)]
struct HiddenWhenIdle;

fn hide_idle_scrollbars(
    bars: Query<(&Scrollbar, &mut Visibility), With<HiddenWhenIdle>>,
    lists: Query<&ComputedNode>,
) {
    for (bar, mut visibility) in bars {
        // A list that is not laid out yet has nothing to scroll.
        let overflows =
            lists.get(bar.target).is_ok_and(|list| list.content_size().y > list.size().y + 1.0);
        visibility.set_if_neq(if overflows { Visibility::Inherited } else { Visibility::Hidden });
    }
}

fn lettering(
    text: String,
    font: &Handle<Font>,
    size: f32,
    colour: Color,
) -> (Text, TextFont, TextColor, Pickable) {
    let font = TextFont { font: font.clone().into(), font_size: FontSize::Px(size), ..default() };
    (Text(text), font, TextColor(colour), Pickable::IGNORE)
}

#[derive(Component)]
struct Shaded;

fn shade_buttons(
    style: Res<TeleportStyle>,
    buttons: Query<(&mut BackgroundColor, &Hovered, Has<InteractionDisabled>), With<Shaded>>,
) {
    for (mut background, hovered, disabled) in buttons {
        background.set_if_neq(BackgroundColor(match (disabled, hovered.get()) {
            (true, _) => style.button.mix(&style.panel, 0.7),
            (false, true) => style.button.mix(&style.magic, 0.25),
            (false, false) => style.button,
        }));
    }
}

/// Shows or hides a node. Layout is redone only if that is a change.
pub fn show(node: Mut<Node>, shown: bool) {
    node.map_unchanged(|node| &mut node.display).set_if_neq(if shown {
        Display::Flex
    } else {
        Display::None
    });
}

/// Inserts or removes a button's `InteractionDisabled`, if `is_disabled` differs from `should_be`.
pub fn set_disabled(mut button: EntityCommands, is_disabled: bool, should_be: bool) {
    match (is_disabled, should_be) {
        (false, true) => _ = button.insert(InteractionDisabled),
        (true, false) => _ = button.remove::<InteractionDisabled>(),
        _ => (),
    }
}

/// A node that fills the screen, and centres its children in a column.
pub fn whole_screen() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        row_gap: px(12),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        ..default()
    }
}

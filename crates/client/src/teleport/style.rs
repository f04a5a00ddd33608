//! What the teleport widgets share: their look, and the server's pictures.

use std::collections::BTreeMap;

use bevy::{
    asset::RenderAssetUsages,
    image::{CompressedImageFormats, ImageSampler, ImageType},
    picking::hover::Hovered,
    prelude::*,
    ui::InteractionDisabled,
    ui_widgets::{ActivateOnPress, Button},
};
use farstep_shared::teleport::{IconId, Registry};

use super::TeleportClientSystems;

/// Added by each widget's plugin, so that any of them can be used alone.
pub(super) fn require(app: &mut App) {
    if !app.world().contains_resource::<Icons>() {
        app.init_resource::<Icons>().init_resource::<TeleportStyle>().add_systems(
            Update,
            (
                decode_icons
                    .run_if(resource_changed::<Registry>)
                    .after(TeleportClientSystems::Receive)
                    .before(TeleportClientSystems::Warm),
                shade_buttons.after(TeleportClientSystems::Draw),
            ),
        );
    }
}

/// The colours and fonts of the teleport widgets. Insert your own before they are spawned.
#[derive(Resource, Clone, Debug)]
pub struct TeleportStyle {
    /// Running text.
    pub font: Handle<Font>,
    /// Titles and buttons.
    pub bold_font: Handle<Font>,
    /// Behind menus and bars.
    pub panel: Color,
    /// Around them.
    pub border: Color,
    /// A button at rest.
    pub button: Color,
    /// Text.
    pub text: Color,
    /// Lesser and disabled text.
    pub faint: Color,
    /// Titles and selections.
    pub highlight: Color,
    /// The cast bar and the orb's ring.
    pub magic: Color,
    /// A requirement that is met.
    pub met: Color,
    /// One that is not.
    pub unmet: Color,
}

impl Default for TeleportStyle {
    fn default() -> Self {
        Self {
            font: default(),
            bold_font: default(),
            panel: Color::srgb_u8(22, 26, 41),
            border: Color::srgb_u8(112, 100, 76),
            button: Color::srgb_u8(44, 53, 80),
            text: Color::srgb_u8(240, 236, 224),
            faint: Color::srgb_u8(158, 164, 182),
            highlight: Color::srgb_u8(244, 203, 110),
            magic: Color::srgb_u8(88, 156, 255),
            met: Color::srgb_u8(134, 220, 140),
            unmet: Color::srgb_u8(255, 136, 120),
        }
    }
}

/// Pieces for widgets of your own that should match the plugin's.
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
        // On the press, since at a few frames a second a whole click can fit inside one frame.
        let behaviour = (Button, ActivateOnPress, Hovered::default(), Shaded);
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
pub(crate) fn show(node: Mut<Node>, shown: bool) {
    node.map_unchanged(|node| &mut node.display).set_if_neq(if shown {
        Display::Flex
    } else {
        Display::None
    });
}

/// Inserts or removes `InteractionDisabled`, if that would change anything.
pub(super) fn set_disabled(mut button: EntityCommands, is_disabled: bool, should_be: bool) {
    match (is_disabled, should_be) {
        (false, true) => _ = button.insert(InteractionDisabled),
        (true, false) => _ = button.remove::<InteractionDisabled>(),
        _ => (),
    }
}

/// The pictures of the server's atlas, as images.
#[derive(Resource, Default)]
pub struct Icons(BTreeMap<IconId, Handle<Image>>);

impl Icons {
    /// A square node that shows this picture, or nothing if there is no such picture.
    pub fn node(&self, id: &IconId, size: f32) -> (ImageNode, Node, Pickable) {
        let image =
            self.0.get(id).map_or_else(ImageNode::default, |image| ImageNode::new(image.clone()));
        (
            image,
            Node { width: px(size), height: px(size), flex_shrink: 0.0, ..default() },
            Pickable::IGNORE,
        )
    }
}

fn decode_icons(
    registry: Res<Registry>,
    mut icons: ResMut<Icons>,
    mut images: ResMut<Assets<Image>>,
) {
    let decode = |(id, png): (&IconId, &Vec<u8>)| {
        let (format, usage) = (ImageType::Extension("png"), RenderAssetUsages::default());
        let image = Image::from_buffer(
            png,
            format,
            CompressedImageFormats::NONE,
            true,
            ImageSampler::linear(),
            usage,
        );
        let image = image
            .inspect_err(|why| warn!("cannot decode the icon {:?}: {why}", id.as_str()))
            .ok()?;
        Some((id.clone(), images.add(image)))
    };
    icons.0 = registry.atlas().icons.iter().filter_map(decode).collect();
}

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::teleport::RouteId;

/// The colours and fonts of the widgets, the portal and the cover. Insert your own before the `App`
/// runs.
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
    /// The portal takes its hue from this.
    pub portal: Color,
    /// What the view fades to.
    pub cover: Color,
    /// Holds portals still, and leaves out their particles. It can change at any time.
    pub reduced_motion: bool,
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
            portal: Color::srgb_u8(0x44, 0x88, 0xff),
            cover: Color::BLACK,
            reduced_motion: false,
        }
    }
}

/// Gives routes portals of their own hue, in place of [`TeleportStyle::portal`]. Insert it before the
/// `App` runs.
#[derive(Resource, Clone, Debug, Default)]
pub struct PortalColours(pub(super) BTreeMap<RouteId, Color>);

impl FromIterator<(RouteId, Color)> for PortalColours {
    fn from_iter<I: IntoIterator<Item = (RouteId, Color)>>(colours: I) -> Self {
        Self(colours.into_iter().collect())
    }
}

use bevy::prelude::*;

/// The colours and fonts of the widgets, the portal and the cover. Insert your own before the `App`
/// runs.
#[derive(Resource, Clone, Debug)]
pub struct TeleportStyle {
    /// The font of running text.
    #[cfg(feature = "widgets")]
    pub font: Handle<Font>,
    /// The font of titles and buttons.
    #[cfg(feature = "widgets")]
    pub bold_font: Handle<Font>,
    /// The background of menus and bars.
    pub panel: Color,
    /// The border of menus, bars and buttons.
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
    /// A requirement that is not met.
    pub unmet: Color,
    /// The colour whose hue the portal takes.
    pub portal: Color,
    /// What the view fades to.
    pub cover: Color,
    /// Holds portals still, and leaves out their particles. It can change at any time.
    pub reduced_motion: bool,
    /// The player is on a touch screen: the widgets name no key or mouse button, and the Home button
    /// keeps its short caption during a cast. It can change at any time.
    pub touch: bool,
}

impl Default for TeleportStyle {
    fn default() -> Self {
        Self {
            #[cfg(feature = "widgets")]
            font: default(),
            #[cfg(feature = "widgets")]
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
            touch: false,
        }
    }
}

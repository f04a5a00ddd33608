//! The HUD's icons, which are glyphs of a font.

macro_rules! icons {
    ($($name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Icon {
            $($name,)*
        }

        impl Icon {
            pub fn unicode(self) -> char {
                match self {
                    $(Self::$name => lucide_icons::Icon::$name.unicode(),)*
                }
            }
        }
    };
}

include!("icon/names.rs");

impl Icon {
    pub const FONT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/icons.ttf"));
}

use bevy::prelude::*;
use farstep_shared::{
    game::{appearance::Appearance, catalogue::Catalogue, marks::MarkLimit, sheet::Sheet},
    teleport::Registry,
};

use crate::{
    game::view::theme::{Glyphs, Style},
    teleport::Icons,
};

/// What a panel is drawn from.
pub(super) struct Page<'a> {
    pub sheet: &'a Sheet,
    pub appearance: Appearance,
    pub catalogue: &'a Catalogue,
    pub registry: &'a Registry,
    pub icons: &'a Icons,
    pub glyphs: &'a Glyphs,
    pub style: &'a Style,
    pub casting: Casting,
    pub is_in_party: bool,
    pub mark_limit: MarkLimit,
}

/// What a click on a spell does.
#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Casting {
    #[default]
    Teleport,
    Gate,
    /// For the party.
    Lead,
}

//! What is open over the game. The HUD, the maps and the screens draw it, and the controls change it.

use bevy::prelude::*;
use farstep_shared::game::{catalogue::QuestId, language::tr};

use super::keys::Control;
use crate::game::view::icon::Icon;

/// What has the keyboard during play, if the character does not.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Overlay {
    #[default]
    None,
    Menu,
    Chat,
    PlayerMenu,
    #[cfg(debug_assertions)]
    DebugConsole,
}

impl Overlay {
    pub fn close(world: &mut World) {
        world.resource_mut::<NextState<Self>>().set(Self::None);
    }
}

/// The panel that is open.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panel {
    #[default]
    None,
    Spellbook,
    Inventory,
    Skills,
    Map,
}

impl Panel {
    pub const ALL: [Self; 4] = [Self::Spellbook, Self::Inventory, Self::Skills, Self::Map];

    pub fn control(self) -> Control {
        match self {
            Self::None => Control::Escape,
            Self::Spellbook => Control::Spellbook,
            Self::Inventory => Control::Inventory,
            Self::Skills => Control::Skills,
            Self::Map => Control::Map,
        }
    }

    pub fn title(self) -> (String, Icon) {
        match self {
            Self::None => (tr!("tab-menu"), Icon::Menu),
            Self::Spellbook => (tr!("tab-spellbook"), Icon::BookOpen),
            Self::Inventory => (tr!("tab-inventory"), Icon::Backpack),
            Self::Skills => (tr!("tab-skills"), Icon::ScrollText),
            Self::Map => (tr!("tab-map"), Icon::Map),
        }
    }

    /// Fits under its tab's icon.
    pub fn short_title(self) -> String {
        match self {
            Self::Spellbook => tr!("tab-spellbook-short"),
            Self::Inventory => tr!("tab-inventory-short"),
            Self::Map => tr!("tab-map-short"),
            Self::Skills => tr!("tab-skills-short"),
            Self::None => self.title().0,
        }
    }

    pub fn toggle(&mut self, panel: Self) {
        *self = if *self == panel { Self::None } else { panel };
    }
}

/// The quest whose giver the player is talking to.
#[derive(Resource, Default)]
pub struct Dialogue(pub Option<QuestId>);

/// Opens the chat line, with this in it.
#[derive(Event)]
pub struct OpenChat(pub String);

/// Puts words in a bubble over this figure's head.
#[derive(EntityEvent)]
pub struct Say {
    pub entity: Entity,
    pub words: String,
}

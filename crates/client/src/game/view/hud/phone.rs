//! The HUD's layouts for a phone. What is read stands at the top left, and what is tapped lies under the
//! thumbs. There is room for one card and one panel at a time.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    hints::HintView,
    parts::{Parts, frame, wrapping_row},
};
use crate::{
    game::{
        play::offers::Offers,
        view::{
            open::{Dialogue, Overlay, Panel},
            theme::{column, row},
        },
    },
    teleport::StationMenu,
};

const MARGIN: f32 = 8.0;
const GAP: f32 = 6.0;
/// The widths of the cards and of the controls, on the narrowest phone on its side.
const CARDS_WIDTH: f32 = 216.0;
const CONTROLS_WIDTH: f32 = 352.0;
/// On a tablet, nothing is stretched wider than this.
const WIDEST: f32 = 520.0;

/// What a phone's HUD has to show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scene {
    Play(Card, Middle),
    Chat,
    /// A menu or the world map has the screen.
    Covered,
}

/// What stands under the player's health.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Card {
    Offer,
    Hint,
    Tracker,
}

/// What stands over the hotbar.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Middle {
    Prompts,
    Dialogue,
    Drawer,
}

#[derive(SystemParam)]
pub(super) struct Shown<'w, 's> {
    overlay: Res<'w, State<Overlay>>,
    panel: Res<'w, Panel>,
    dialogue: Res<'w, Dialogue>,
    station_menu: Res<'w, StationMenu>,
    offers: Res<'w, Offers>,
    hints: Query<'w, 's, (), (With<HintView>, With<Children>)>,
}

impl Shown<'_, '_> {
    pub fn scene(&self) -> Scene {
        let card = match (self.offers.is_empty(), self.hints.is_empty()) {
            (false, _) => Card::Offer,
            (true, false) => Card::Hint,
            (true, true) => Card::Tracker,
        };
        match (**self.overlay, *self.panel) {
            (Overlay::Chat, _) => Scene::Chat,
            (Overlay::None, Panel::Map) => Scene::Covered,
            (Overlay::None, _) if self.station_menu.is_open() => Scene::Covered,
            (Overlay::None, Panel::None) if self.dialogue.0.is_some() => {
                Scene::Play(card, Middle::Dialogue)
            }
            (Overlay::None, Panel::None) => Scene::Play(card, Middle::Prompts),
            (Overlay::None, _) => Scene::Play(card, Middle::Drawer),
            _ => Scene::Covered,
        }
    }
}

/// Returns the outermost frame.
pub(super) fn lay_out(
    commands: &mut Commands,
    parts: &Parts,
    scene: Scene,
    is_upright: bool,
) -> Entity {
    match scene {
        Scene::Play(card, middle) if is_upright => upright(commands, parts, card, middle),
        Scene::Play(card, middle) => sideways(commands, parts, card, middle),
        // The keyboard covers the lower half of the screen.
        Scene::Chat => {
            let layout = Node { height: percent(50), max_width: px(2.0 * WIDEST), ..screen() };
            frame(commands, layout, &[parts.chat, parts.log])
        }
        Scene::Covered => frame(commands, screen(), &[]),
    }
}

fn upright(commands: &mut Commands, parts: &Parts, card: Card, middle: Middle) -> Entity {
    let card = Some(card).filter(|&card| card != Card::Tracker || middle == Middle::Prompts);
    let width = Node { flex_grow: 1.0, flex_basis: px(0), max_width: px(300), ..default() };
    let corners = [cards(commands, parts, card, width), parts.minimap];
    let top = Node {
        align_items: AlignItems::Start,
        justify_content: JustifyContent::SpaceBetween,
        flex_shrink: 0.0,
        ..row(GAP)
    };
    let tabs = Node { flex_shrink: 0.0, ..row(4.0) };
    let rows = [
        parts.log,
        controls(commands, parts, middle),
        frame(commands, tabs, &[parts.chat, parts.tabs]),
    ];
    let bottom = Node {
        width: percent(100),
        max_width: px(WIDEST),
        align_self: AlignSelf::Center,
        ..stack()
    };
    let ends = [frame(commands, top, &corners), frame(commands, bottom, &rows)];
    frame(commands, Node { justify_content: JustifyContent::SpaceBetween, ..screen() }, &ends)
}

fn sideways(commands: &mut Commands, parts: &Parts, card: Card, middle: Middle) -> Entity {
    let strip = |width, max_width| Node {
        width: px(width),
        max_width: px(max_width),
        min_width: px(0),
        flex_grow: 1.0,
        justify_content: JustifyContent::SpaceBetween,
        ..stack()
    };
    let ends = [
        cards(commands, parts, Some(card), Node { flex_shrink: 0.0, ..default() }),
        frame(commands, stack(), &[parts.log, parts.chat]),
    ];
    let left = frame(commands, strip(CARDS_WIDTH, 270.0), &ends);

    let corner = Node { position_type: PositionType::Absolute, right: px(0), ..default() };
    let minimap: &[_] = if middle == Middle::Prompts { &[parts.minimap] } else { &[] };
    let ends = [
        frame(commands, Node { top: px(0), ..corner }, minimap),
        controls(commands, parts, middle),
    ];
    let layout = Node {
        margin: UiRect::left(auto()),
        justify_content: JustifyContent::End,
        ..strip(CONTROLS_WIDTH, 380.0)
    };
    let right = frame(commands, layout, &ends);
    let layout = Node { flex_direction: FlexDirection::Row, column_gap: px(GAP), ..screen() };
    frame(commands, layout, &[left, right, parts.tabs])
}

fn cards(commands: &mut Commands, parts: &Parts, card: Option<Card>, size: Node) -> Entity {
    let card = card.map(|card| match card {
        Card::Offer => parts.offers,
        Card::Hint => parts.hint,
        Card::Tracker => parts.tracker,
    });
    let cards: Vec<_> = [parts.vitals, parts.party, parts.warnings, parts.hosting]
        .into_iter()
        .chain(card)
        .collect();
    let layout =
        Node { flex_direction: FlexDirection::Column, row_gap: px(4), min_width: px(0), ..size };
    frame(commands, layout, &cards)
}

/// The hotbar, Home and Return, and what stands over them.
fn controls(commands: &mut Commands, parts: &Parts, middle: Middle) -> Entity {
    let line = |gap| Node { justify_content: JustifyContent::Center, flex_shrink: 0.0, ..row(gap) };
    let middle = match middle {
        Middle::Prompts => frame(commands, wrapping_row(), &[parts.station_prompt, parts.prompt]),
        Middle::Dialogue => parts.dialogue,
        Middle::Drawer => parts.drawer,
    };
    let rows = [
        middle,
        frame(commands, line(GAP), &[parts.cast_bar, parts.stop]),
        frame(commands, line(4.0), &[parts.hotbar, parts.home, parts.go_back]),
    ];
    frame(commands, Node { row_gap: px(GAP / 2.0), ..stack() }, &rows)
}

fn screen() -> Node {
    Node { width: percent(100), height: percent(100), padding: px(MARGIN).all(), ..stack() }
}

/// A column whose panels scroll when it runs out of room.
fn stack() -> Node {
    Node { min_height: px(0), ..column(GAP) }
}

//! The HUD's layout for a mouse and a keyboard: three strips, side by side.

use bevy::prelude::*;

use super::{
    parts::{Parts, frame, wrapping_row},
    vitals,
};
use crate::game::view::{
    theme::{column, row},
    tooltip::KeptClear,
};

const MARGIN: f32 = 14.0;

/// Returns the outermost frame.
pub(super) fn lay_out(commands: &mut Commands, parts: &Parts) -> Entity {
    let grid = Node {
        display: Display::Grid,
        width: percent(100),
        height: percent(100),
        padding: px(MARGIN).all(),
        column_gap: px(10),
        // The middle gives way to the cards on the left and to the drawer on the right.
        grid_template_columns: vec![
            GridTrack::minmax(
                MinTrackSizingFunction::Px(vitals::WIDTH),
                MaxTrackSizingFunction::Fraction(1.0),
            ),
            GridTrack::minmax(MinTrackSizingFunction::Px(0.0), MaxTrackSizingFunction::Px(572.0)),
            GridTrack::fr(1.0),
        ],
        grid_template_rows: vec![GridTrack::flex(1.0)],
        ..default()
    };
    let strips = [left(commands, parts), middle(commands, parts), right(commands, parts)];
    frame(commands, grid, &strips)
}

fn left(commands: &mut Commands, parts: &Parts) -> Entity {
    let cards = Node { flex_shrink: 0.0, ..stack(AlignItems::Start, 5.0) };
    let state =
        [parts.vitals, parts.party, parts.warnings, parts.hosting, parts.offers, parts.tracker];
    let talk = Node { width: percent(100), max_width: px(340), min_height: px(0), ..column(5.0) };
    let ends = [frame(commands, cards, &state), frame(commands, talk, &[parts.log, parts.chat])];
    frame(commands, strip(AlignItems::Start), &ends)
}

/// Its rows wrap only at the largest UI scale, in the narrowest windows or beside the drawer.
fn middle(commands: &mut Commands, parts: &Parts) -> Entity {
    let travel = frame(commands, row(6.0), &[parts.home, parts.go_back]);
    let rows = [
        parts.dialogue,
        frame(commands, wrapping_row(), &[parts.station_prompt, parts.prompt]),
        parts.cast_bar,
        frame(commands, wrapping_row(), &[parts.hotbar, travel]),
    ];
    let layout = Node { width: percent(100), ..stack(AlignItems::Center, 6.0) };
    let actions = frame(commands, layout, &rows);
    commands.entity(actions).insert(KeptClear::Above);
    frame(commands, strip(AlignItems::Center), &[parts.hint, actions])
}

fn right(commands: &mut Commands, parts: &Parts) -> Entity {
    let corner =
        Node { position_type: PositionType::Absolute, top: px(0), right: px(0), ..default() };
    let panels = Node { margin: UiRect::top(auto()), ..stack(AlignItems::End, 8.0) };
    let ends = [
        frame(commands, corner, &[parts.minimap]),
        frame(commands, panels, &[parts.drawer, parts.tabs]),
    ];
    frame(commands, strip(AlignItems::End), &ends)
}

/// Has something at the top and something at the bottom. They cannot overlap, whatever the scale.
fn strip(align_items: AlignItems) -> Node {
    Node { justify_content: JustifyContent::SpaceBetween, ..stack(align_items, 8.0) }
}

fn stack(align_items: AlignItems, gap: f32) -> Node {
    Node { align_items, min_height: px(0), ..column(gap) }
}
